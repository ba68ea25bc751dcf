#include "frontends/prolog/transform/choices.h"

#include "frontends/prolog/transform/builtins.h"

enum { MAX_GOALS = 1000 }; // in one decision, which recurses once for each

// The goals that are still to be run. Calls are numbered from 1, and `call` is the one that a cut in `goal` cuts.
typedef struct Next {
    PlTerm *goal;
    unsigned call;
    const struct Next *next;
} Next;

typedef struct {
    const ClProgram *program;
    ClBindings *bindings;
    unsigned goals, calls;
    unsigned cutting; // the call that failure goes back to without trying any choice, or 0
} Decision;

ClVerdict cl_resolve(ClBindings *bindings, PlTerm *goal, const ClClause *clause, PlTerm **body)
{
    if (!cl_spend(bindings, 1 + goal->arity))
        return CL_MAYBE;
    for (uint32_t i = 0; i < goal->arity; i++) {
        const PlTerm *given = cl_follow(bindings, goal->arguments[i]), *wanted = clause->head->arguments[i];
        if (given->kind != PL_VARIABLE && wanted->kind != PL_VARIABLE && !cl_same_top(given, wanted))
            return CL_NO;
    }
    g_autofree PlTerm **variables = g_new0(PlTerm *, clause->variable_count + 1);
    ClVerdict verdict = cl_unify(bindings, goal, cl_instance(bindings, clause->head, variables));
    if (verdict == CL_YES)
        *body = cl_instance(bindings, clause->body, variables);
    return verdict;
}

static ClVerdict solve(Decision *decision, const Next *goals);

static ClVerdict solve_once(Decision *decision, PlTerm *goal)
{
    ClMark mark = cl_mark(decision->bindings);
    ClVerdict verdict = solve(decision, &(Next){goal, ++decision->calls, NULL});
    decision->cutting = 0;
    if (verdict != CL_YES)
        cl_undo(decision->bindings, mark);
    return verdict;
}

static ClVerdict solve_call(Decision *decision, const ClPredicate *callee, const Next *goals)
{
    ClBindings *bindings = decision->bindings;
    ClMark mark = cl_mark(bindings);
    unsigned call = ++decision->calls;
    for (unsigned i = 0; i < callee->clauses->len && !decision->cutting; i++) {
        PlTerm *body = NULL;
        ClVerdict verdict = cl_resolve(bindings, goals->goal, &g_array_index(callee->clauses, ClClause, i), &body);
        if (verdict == CL_YES)
            verdict = cl_bound_unknown(bindings, mark) ? CL_MAYBE : solve(decision, &(Next){body, call, goals->next});
        if (verdict != CL_NO)
            return verdict;
        cl_undo(bindings, mark);
    }
    if (decision->cutting == call)
        decision->cutting = 0;
    return CL_NO;
}

static ClVerdict solve_instead(Decision *decision, const Next *goals, PlTerm *goal)
{
    return solve(decision, &(Next){goal, goals->call, goals->next});
}

static ClVerdict solve(Decision *decision, const Next *goals)
{
    ClBindings *bindings = decision->bindings;
    if (!goals)
        return CL_YES;
    if (++decision->goals > MAX_GOALS || !cl_spend(bindings, 10))
        return CL_MAYBE;
    PlTerm *goal = goals->goal, **parts = goal->arguments;
    ClMark mark = cl_mark(bindings);
    ClVerdict verdict = CL_MAYBE;
    const ClPredicate *callee = cl_callee(decision->program, goal);
    if (callee)
        return callee->sealed ? CL_MAYBE : solve_call(decision, callee, goals);
    if (pl_is(goal, ",", 2))
        return solve(decision, &(Next){parts[0], goals->call, &(Next){parts[1], goals->call, goals->next}});
    if (pl_is(goal, "!", 0)) {
        verdict = solve(decision, goals->next);
        if (verdict == CL_NO && (!decision->cutting || goals->call < decision->cutting))
            decision->cutting = goals->call;
        return verdict;
    }
    if (pl_is(goal, ";", 2) && pl_is(parts[0], "->", 2)) {
        verdict = solve_once(decision, parts[0]->arguments[0]);
        PlTerm *branch = verdict == CL_YES ? parts[0]->arguments[1] : parts[1];
        return verdict == CL_MAYBE ? CL_MAYBE : solve_instead(decision, goals, branch);
    }
    if (pl_is(goal, ";", 2)) {
        verdict = solve_instead(decision, goals, parts[0]);
        if (verdict != CL_NO || decision->cutting)
            return verdict;
        cl_undo(bindings, mark);
        return solve_instead(decision, goals, parts[1]);
    }
    if (pl_is(goal, "\\+", 1)) {
        verdict = solve_once(decision, parts[0]);
        return verdict == CL_NO ? solve(decision, goals->next) : verdict == CL_YES ? CL_NO : CL_MAYBE;
    }
    PlTerm *called = cl_open_call(bindings, goal);
    if (called)
        return solve_instead(decision, goals, called);
    verdict = cl_evaluate(bindings, goal);
    return verdict != CL_YES ? verdict : cl_bound_unknown(bindings, mark) ? CL_MAYBE : solve(decision, goals->next);
}

ClVerdict cl_decide(const ClProgram *program, ClBindings *bindings, PlTerm *body)
{
    return solve_once(&(Decision){.program = program, .bindings = bindings}, body);
}

// Returns the place of the first cut, if it is one of `goals` itself and not inside one, and otherwise their number.
static unsigned first_cut(const GPtrArray *goals)
{
    for (unsigned i = 0; i < goals->len; i++)
        if (cl_has_cut(goals->pdata[i]))
            return pl_is(goals->pdata[i], "!", 0) ? i : goals->len;
    return goals->len;
}

// Says whether a body is sure to reach its first cut (CL_YES), or to fail at once without cutting (CL_NO).
static ClVerdict look_ahead(const ClProgram *program, ClBindings *bindings, PlTerm *body)
{
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    cl_flatten(goals, body);
    unsigned cut = first_cut(goals);
    if (cut < goals->len)
        return cl_decide(program, bindings, cl_conjoin(bindings->arena, goals, 0, cut));
    ClVerdict verdict = CL_YES;
    for (unsigned i = 0; i < goals->len && verdict == CL_YES; i++) {
        PlTerm *goal = goals->pdata[i];
        verdict = pl_is(goal, "\\+", 1) ? cl_decide(program, bindings, goal) : cl_evaluate(bindings, goal);
    }
    return verdict == CL_NO ? CL_NO : CL_MAYBE;
}

GArray *cl_choices(const ClProgram *program, ClBindings *bindings, PlTerm *goal)
{
    const GArray *clauses = cl_callee(program, goal)->clauses;
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(ClChoice));
    ClMark mark = cl_mark(bindings);
    for (unsigned i = 0; i < clauses->len; i++) {
        ClChoice choice = {.clause = &g_array_index(clauses, ClClause, i)};
        PlTerm *body = NULL;
        ClVerdict verdict = cl_resolve(bindings, goal, choice.clause, &body);
        if (verdict == CL_MAYBE)
            return NULL;
        if (verdict == CL_YES)
            verdict = look_ahead(program, bindings, body);
        bool is_sure = verdict == CL_YES && !cl_bound_unknown(bindings, mark);
        cl_undo(bindings, mark);
        if (verdict == CL_NO)
            continue;
        if (choices->len > 0)
            g_array_index(choices, ClChoice, choices->len - 1).skips_cut = false;
        choice.skips_cut = verdict == CL_YES;
        g_array_append_val(choices, choice);
        if (is_sure)
            break;
    }
    return g_steal_pointer(&choices);
}

PlTerm *cl_choose(const ClProgram *program, ClBindings *bindings, PlTerm *goal, ClChoice choice)
{
    PlTerm *body = NULL;
    if (cl_resolve(bindings, goal, choice.clause, &body) != CL_YES) // which is only when the work has run out
        return pl_make(bindings->arena, goal->at, "fail", 0);
    if (!choice.skips_cut)
        return body;
    look_ahead(program, bindings, body);
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    cl_flatten(goals, body);
    return cl_conjoin(bindings->arena, goals, first_cut(goals) + 1, goals->len);
}
