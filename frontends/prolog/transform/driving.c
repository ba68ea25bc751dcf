#include "frontends/prolog/transform/driving.h"

#include "frontends/prolog/transform/builtins.h"
#include "frontends/prolog/transform/choices.h"

enum {
    MAX_KEPT = 200,  // goals in one conjunction of a derived clause
    MAX_NESTING = 6, // of the branches in which calls are still unfolded
    MAX_JOINED = 3,  // calls that one version stands for
};

// A call that was unfolded, and the one whose clause it came from.
typedef struct UnfoldedCall {
    const PlTerm *call; // plain and renumbered
    guint hash;
    const struct UnfoldedCall *from;
} UnfoldedCall;

// The goals that are still to be done. A NULL goal marks the arrow of an if-then-else.
typedef struct Goals {
    PlTerm *goal;
    const UnfoldedCall *from;
    const struct Goals *next;
} Goals;

typedef struct {
    const ClDriving *driving;
    const ClProgram *program;
    ClBindings *bindings;
    Arena *arena;
    ClVersion *version;
    const UnfoldedCall *latest; // the latest unfolding, which is blamed if the work runs out
} Driver;

// A conjunction of a derived clause.
typedef struct {
    GPtrArray *kept;  // of plain goals
    PlTerm *head;     // of the clause; plain once `is_closed`
    bool is_closed;   // bindings no longer reach the head, because a goal stands between
    unsigned nesting; // how many branches lie around it
    unsigned arrow;   // how many of the goals come before the arrow
} Output;

static const Goals *advance(Driver *driver, Output *output, const Goals *goals, bool may_split);

static const Goals *before(Driver *driver, PlTerm *body, const UnfoldedCall *from, const Goals *next)
{
    if (body && pl_is(body, ",", 2))
        return before(driver, body->arguments[0], from, before(driver, body->arguments[1], from, next));
    if (body && pl_is(body, "true", 0))
        return next;
    cl_spend(driver->bindings, 5);
    return arena_copy(driver->arena, &(Goals){body, from, next}, sizeof(Goals));
}

static void close_head(Driver *driver, Output *output)
{
    if (!output->is_closed)
        output->head = cl_snapshot(driver->bindings, output->head);
    output->is_closed = true;
}

static void keep_plain(Driver *driver, Output *output, PlTerm *goal)
{
    close_head(driver, output);
    g_ptr_array_add(output->kept, goal);
    if (cl_builtin(goal) != CL_TEST && !pl_is(goal, "!", 0) && !pl_is(goal, "\\+", 1))
        driver->bindings->distinct = NULL;
}

static void keep(Driver *driver, Output *output, PlTerm *goal)
{
    PlTerm *plain = cl_snapshot(driver->bindings, goal);
    keep_plain(driver, output, plain);
    cl_expose(driver->bindings, plain);
    cl_assume(driver->bindings, plain, true);
}

static void keep_bindings(Driver *driver, Output *output, ClMark since)
{
    if (output->is_closed)
        cl_add_equations(driver->bindings, since, output->kept);
}

// Returns the variables of the plain `term` that are unknown or occur in `rest`.
static GPtrArray *visible_variables(Driver *driver, PlTerm *term, const Goals *rest)
{
    ClBindings *bindings = driver->bindings;
    GPtrArray *variables = g_ptr_array_new();
    cl_collect_variables(variables, term);
    ClMark mark = cl_mark(bindings);
    for (; rest && cl_spend(bindings, 1); rest = rest->next)
        if (rest->goal)
            cl_expose(bindings, rest->goal);
    for (unsigned i = variables->len; i-- > 0;)
        if (!cl_is_unknown(bindings, variables->pdata[i]))
            g_ptr_array_remove_index(variables, i);
    cl_undo(bindings, mark);
    return variables;
}

// Derives one branch, whose bindings do not outlast it. With a condition, the result is `Condition -> Body`.
static PlTerm *derive_branch(Driver *driver, const Output *around, const UnfoldedCall *from, PlTerm *condition,
                             PlTerm *body)
{
    ClBindings *bindings = driver->bindings;
    ClMark mark = cl_mark(bindings);
    // A local variable gets a new name in each branch, so that one which is used only once there is written as _.
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    cl_collect_variables(variables, cl_snapshot(bindings, body));
    for (unsigned i = 0; i < variables->len; i++) {
        PlTerm *variable = variables->pdata[i];
        if (!cl_is_unknown(bindings, variable))
            cl_rename(bindings, variable);
    }

    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    Output output = {.kept = kept, .is_closed = true, .nesting = around->nesting + 1, .arrow = G_MAXUINT};
    const Goals *goals = before(driver, body, from, NULL);
    advance(driver, &output, condition ? before(driver, condition, from, before(driver, NULL, from, goals)) : goals,
            false);
    cl_undo(bindings, mark);
    unsigned arrow = condition ? MIN(output.arrow, kept->len) : 0;
    PlTerm *result = cl_conjoin(driver->arena, kept, arrow, kept->len);
    return condition ? pl_make(driver->arena, body->at, "->", 2, cl_conjoin(driver->arena, kept, 0, arrow), result)
                     : result;
}

static void keep_branches(Driver *driver, Output *output, const Goals *goals)
{
    ClBindings *bindings = driver->bindings;
    close_head(driver, output);
    g_autoptr(GPtrArray) visible = visible_variables(driver, cl_snapshot(bindings, goals->goal), goals->next);
    for (unsigned i = 0; i < visible->len; i++)
        cl_expose(bindings, visible->pdata[i]);

    PlTerm *result = cl_copy_top(driver->arena, goals->goal), *first = result->arguments[0];
    PlTerm *condition = pl_is(first, "->", 2) ? first->arguments[0] : NULL;
    first = derive_branch(driver, output, goals->from, condition, condition ? first->arguments[1] : first);
    ClMark mark = cl_mark(bindings);
    if (condition) {
        cl_expose(bindings, first->arguments[0]);
        cl_assume(bindings, first->arguments[0], false);
    }
    result->arguments[0] = first;
    result->arguments[1] = derive_branch(driver, output, goals->from, NULL, result->arguments[1]);
    cl_undo(bindings, mark);
    keep_plain(driver, output, result);
}

// Returns a bit for each argument of `goal` that is itself a goal, if those can be derived apart.
static unsigned goal_arguments(const PlTerm *goal)
{
    if (pl_is(goal, "\\+", 1) || pl_is(goal, "call", 1))
        return 1;
    return pl_is(goal, "findall", 3) ? 2 : pl_is(goal, "forall", 2) ? 3 : pl_is(goal, "catch", 3) ? 5 : 0;
}

static void keep_meta_call(Driver *driver, Output *output, const Goals *goals)
{
    ClBindings *bindings = driver->bindings;
    close_head(driver, output);
    PlTerm *plain = cl_snapshot(bindings, goals->goal), *result = cl_copy_top(driver->arena, plain);
    cl_expose(bindings, plain);
    if (plain->arity > 1)
        bindings->distinct = NULL;
    for (uint32_t i = 0; i < plain->arity; i++) {
        PlTerm *body =
            goal_arguments(plain) >> i & 1 ? cl_normal_body(driver->arena, plain->arguments[i], false) : NULL;
        if (body && output->nesting < 2 * MAX_NESTING)
            result->arguments[i] = derive_branch(driver, output, goals->from, NULL, body);
    }
    keep_plain(driver, output, result);
    cl_assume(bindings, result, true);
}

// Returns the predicate that `goal` calls, if it may be unfolded.
static const ClPredicate *open_callee(const Driver *driver, const PlTerm *goal)
{
    const ClPredicate *callee = goal ? cl_callee(driver->program, goal) : NULL;
    return callee && !callee->sealed && driver->driving->cautions[callee->number] != CL_LEFT ? callee : NULL;
}

static bool is_wary(const Driver *driver, const PlTerm *call)
{
    return driver->driving->cautions[cl_callee(driver->program, call)->number] == CL_WARY;
}

// Records the first goal as unfolded. Returns NULL if it repeats a call that it came from, or with `wary` has grown.
static const UnfoldedCall *note_unfolding(Driver *driver, const Goals *goals, bool wary)
{
    ClBindings *bindings = driver->bindings;
    uint32_t variables = 0;
    PlTerm *call = cl_renumber(driver->arena, cl_snapshot(bindings, goals->goal), &variables);
    UnfoldedCall unfolded = {call, cl_hash(call), goals->from};
    if (!cl_spend(bindings, 10 + (variables ? 10 : 1) * (int64_t)cl_size(call)))
        return NULL;
    for (const UnfoldedCall *earlier = goals->from; earlier && cl_spend(bindings, 1); earlier = earlier->from)
        if ((earlier->hash == unfolded.hash && cl_equal(earlier->call, call)) ||
            (wary && cl_has_grown(bindings, earlier->call, call)))
            return NULL;
    return arena_copy(driver->arena, &unfolded, sizeof unfolded);
}

// Unfolds the call `later` ahead of its turn, if it is pure and only one short clause fits. The calls before it must be
// pure too, so that binding their variables early can only spare them answers that this call would reject.
static bool unfold_early(Driver *driver, Output *output, const Goals **later)
{
    ClBindings *bindings = driver->bindings;
    const Goals *goals = *later;
    const GArray *clauses = open_callee(driver, goals->goal)->clauses;
    ClMark mark = cl_mark(bindings);
    const ClClause *only = NULL;
    PlTerm *body = NULL;
    for (unsigned i = 0; i < clauses->len; i++) {
        ClVerdict verdict = cl_resolve(bindings, goals->goal, &g_array_index(clauses, ClClause, i), &body);
        cl_undo(bindings, mark);
        if (verdict == CL_MAYBE || (verdict == CL_YES && only))
            return false;
        only = verdict == CL_YES ? &g_array_index(clauses, ClClause, i) : only;
    }
    bool is_short = only && (pl_is(only->body, "true", 0) || open_callee(driver, only->body));
    const UnfoldedCall *unfolded = is_short ? note_unfolding(driver, goals, true) : NULL;
    if (!unfolded || cl_resolve(bindings, goals->goal, only, &body) != CL_YES)
        return false;
    keep_bindings(driver, output, mark);
    *later = before(driver, body, unfolded, goals->next);
    return true;
}

static bool is_pure_call(const Driver *driver, const Goals *goals)
{
    const ClPredicate *callee = goals ? open_callee(driver, goals->goal) : NULL;
    return callee && callee->is_pure;
}

// Says whether an argument of the call `taker` is a local variable that the plain call `giver` has too.
static bool is_linked(Driver *driver, const PlTerm *giver, const Goals *taker)
{
    if (!taker || !open_callee(driver, taker->goal))
        return false;
    for (uint32_t i = 0; i < taker->goal->arity; i++) {
        const PlTerm *argument = cl_follow(driver->bindings, taker->goal->arguments[i]);
        if (argument->kind == PL_VARIABLE && !cl_is_unknown(driver->bindings, argument) &&
            cl_occurrences(argument, giver))
            return true;
    }
    return false;
}

// Keeps the first call, with those that take its results, as one call of a version. Returns the goals after them.
static const Goals *keep_call(Driver *driver, Output *output, const Goals *goals)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    bool wary = false, pure = true;
    for (;;) {
        PlTerm *call = goals->goal;
        g_ptr_array_add(calls, call);
        wary |= is_wary(driver, call);
        pure &= is_pure_call(driver, goals);
        goals = goals->next;
        while (pure && is_pure_call(driver, goals) && unfold_early(driver, output, &goals))
            continue;
        if (calls->len == MAX_JOINED || !is_linked(driver, cl_snapshot(driver->bindings, call), goals))
            break;
    }
    PlTerm *joined = cl_snapshot(driver->bindings, cl_conjoin(driver->arena, calls, 0, calls->len));
    g_autoptr(GPtrArray) visible = visible_variables(driver, joined, goals);
    if (!driver->bindings->exhausted)
        keep(driver, output, cl_call_version(driver->driving->versions, driver->version, joined, visible, wary));
    return goals;
}

// Says whether an unknown has been taken apart, which is how a recursion over unknown data goes on.
static bool opens_unknown(Driver *driver, ClMark since)
{
    g_autoptr(GPtrArray) equations = g_ptr_array_new();
    cl_add_equations(driver->bindings, since, equations);
    for (unsigned i = 0; i < equations->len; i++)
        if (((PlTerm *)equations->pdata[i])->arguments[1]->arity > 0)
            return true;
    return false;
}

// Takes one step with a call of one of the program's predicates. Returns false if the call is to split the clause,
// which happens only if `may_split`.
static bool step_call(Driver *driver, Output *output, const Goals **goals, bool may_split)
{
    ClBindings *bindings = driver->bindings;
    const Goals *first = *goals;
    g_autoptr(GArray) choices = cl_choices(driver->program, bindings, first->goal);
    if (!choices) {
        keep(driver, output, first->goal);
        *goals = first->next;
        return true;
    }
    if (choices->len == 0) {
        *goals = before(driver, pl_make(driver->arena, first->goal->at, "fail", 0), NULL, NULL);
        return true;
    }
    const UnfoldedCall *unfolded =
        output->nesting < MAX_NESTING ? note_unfolding(driver, first, is_wary(driver, first->goal)) : NULL;
    if (unfolded && choices->len == 1) {
        ClMark mark = cl_mark(bindings);
        PlTerm *body = cl_choose(driver->program, bindings, first->goal, g_array_index(choices, ClChoice, 0));
        if (!cl_has_cut(body) && (output->nesting == 0 || pl_is(body, "true", 0) || !opens_unknown(driver, mark))) {
            keep_bindings(driver, output, mark);
            *goals = before(driver, body, unfolded, first->next);
            return true;
        }
        cl_undo(bindings, mark);
    }
    if (unfolded && may_split && !output->is_closed)
        return false;
    *goals = keep_call(driver, output, first);
    return true;
}

// Takes one step with a goal that is not a call of the program's, and returns the goals that are left.
static const Goals *step_builtin(Driver *driver, Output *output, const Goals *goals)
{
    ClBindings *bindings = driver->bindings;
    PlTerm *goal = goals->goal, **parts = goal->arguments;
    PlTerm *called = cl_open_call(bindings, goal);
    if (called)
        return before(driver, called, goals->from, goals->next);
    if (pl_is(goal, ";", 2) && !pl_is(parts[0], "*->", 2)) {
        ClVerdict verdict =
            pl_is(parts[0], "->", 2) ? cl_decide(driver->program, bindings, parts[0]->arguments[0]) : CL_MAYBE;
        if (verdict != CL_MAYBE)
            return before(driver, verdict == CL_YES ? parts[0]->arguments[1] : parts[1], goals->from, goals->next);
        keep_branches(driver, output, goals);
        return goals->next;
    }
    ClMark mark = cl_mark(bindings);
    ClVerdict verdict =
        pl_is(goal, "\\+", 1) ? cl_decide(driver->program, bindings, goal) : cl_evaluate(bindings, goal);
    if (verdict == CL_NO) {
        keep_plain(driver, output, pl_make(driver->arena, goal->at, "fail", 0));
        return NULL;
    }
    if (verdict == CL_YES)
        keep_bindings(driver, output, mark);
    else if (goal_arguments(goal))
        keep_meta_call(driver, output, goals);
    else
        keep(driver, output, goal);
    return goals->next;
}

// Works through the goals. Returns NULL when all are done. If it meets a call that is to split the clause, into one
// clause for each choice, it returns the goals from that call on.
static const Goals *advance(Driver *driver, Output *output, const Goals *goals, bool may_split)
{
    ClBindings *bindings = driver->bindings;
    bindings->exhausted |= output->nesting > CL_MAX_NODES / 8;
    while (goals && cl_spend(bindings, 10)) {
        driver->latest = goals->from;
        if (!goals->goal) {
            output->arrow = output->kept->len;
            goals = goals->next;
        } else if (open_callee(driver, goals->goal)) {
            if (!step_call(driver, output, &goals, may_split))
                return goals;
        } else if (cl_callee(driver->program, goals->goal)) {
            keep(driver, output, goals->goal);
            goals = goals->next;
        } else {
            goals = step_builtin(driver, output, goals);
        }
        bindings->exhausted |= output->kept->len > MAX_KEPT;
    }
    return NULL;
}

// A version is split only once, and before any goal is kept. So its clauses are the choices of one call, and a cut in
// one of those removes what it removed in the source.
static void derive_clauses(Driver *driver, PlTerm *head, const Goals *goals, bool may_split)
{
    ClBindings *bindings = driver->bindings;
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    Output output = {.kept = kept, .head = head};
    goals = advance(driver, &output, goals, may_split);
    if (!goals) {
        close_head(driver, &output);
        ClClause clause = {.head = output.head, .body = cl_conjoin(driver->arena, kept, 0, kept->len)};
        if (!pl_is(clause.body, "fail", 0))
            g_array_append_val(driver->version->clauses, clause);
        return;
    }
    g_autoptr(GArray) choices = cl_choices(driver->program, bindings, goals->goal);
    const UnfoldedCall *unfolded = note_unfolding(driver, goals, false);
    for (unsigned i = 0; !bindings->exhausted && i < choices->len; i++) {
        ClMark mark = cl_mark(bindings);
        PlTerm *body = cl_choose(driver->program, bindings, goals->goal, g_array_index(choices, ClChoice, i));
        derive_clauses(driver, head, before(driver, body, unfolded, goals->next), false);
        cl_undo(bindings, mark);
    }
}

static void blame(const Driver *driver, const PlTerm *calls)
{
    for (; pl_is(calls, ",", 2); calls = calls->arguments[1])
        blame(driver, calls->arguments[0]);
    const ClPredicate *callee = cl_callee(driver->program, calls);
    if (callee)
        driver->driving->blame[callee->number]++;
}

void cl_drive(const ClDriving *driving, ClVersion *version)
{
    ClBindings *bindings = driving->versions->bindings;
    Driver driver = {driving, driving->versions->program, bindings, bindings->arena, version, NULL};
    g_autofree PlTerm **variables = g_new0(PlTerm *, version->meaning.variable_count + 1);
    ClMark mark = cl_mark(bindings);
    PlTerm *head = cl_instance(bindings, version->meaning.head, variables);
    cl_expose(bindings, head);
    derive_clauses(&driver, head, before(&driver, cl_instance(bindings, version->meaning.body, variables), NULL, NULL),
                   true);
    cl_undo(bindings, mark);
    if (!bindings->exhausted)
        return;
    for (const UnfoldedCall *unfolded = driver.latest; unfolded; unfolded = unfolded->from)
        blame(&driver, unfolded->call);
    for (const ClVersion *ancestor = version; ancestor; ancestor = ancestor->parent)
        blame(&driver, ancestor->meaning.body);
}
