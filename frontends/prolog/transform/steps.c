#include "frontends/prolog/transform/steps.h"

#include "frontends/prolog/transform/builtins.h"
#include "frontends/prolog/transform/choices.h"

enum { STEP_WORK = 20 * 1000 * 1000 };

// A copy of a rule whose variables can be bound.
typedef struct {
    ClBindings bindings;
    PlTerm *head;
    GPtrArray *goals;
} RuleDraft;

static RuleDraft draft_of(Arena *arena, const ClClause *clause)
{
    RuleDraft draft = {.bindings = cl_bindings(arena, STEP_WORK), .goals = g_ptr_array_new()};
    g_autofree PlTerm **variables = g_new0(PlTerm *, clause->variable_count + 1);
    draft.head = cl_instance(&draft.bindings, clause->head, variables);
    cl_flatten(draft.goals, cl_instance(&draft.bindings, clause->body, variables));
    return draft;
}

static void draft_clear(RuleDraft *draft)
{
    cl_bindings_clear(&draft->bindings);
    g_ptr_array_unref(draft->goals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RuleDraft, draft_clear)

static ClClause clause_of(Arena *arena, PlTerm *head, const GPtrArray *goals)
{
    ClClause clause = {0};
    PlTerm *whole = pl_make(arena, head->at, ":-", 2, head, cl_conjoin(arena, goals, 0, goals->len));
    whole = cl_renumber(arena, whole, &clause.variable_count);
    clause.head = whole->arguments[0];
    clause.body = whole->arguments[1];
    return clause;
}

typedef struct {
    unsigned count;
    bool has_cut, is_cyclic;
} Fitting;

static Fitting find_fitting(const ClProgram *program, RuleDraft *draft, PlTerm *goal)
{
    const GArray *clauses = cl_callee(program, goal)->clauses;
    Fitting fitting = {0};
    ClMark mark = cl_mark(&draft->bindings);
    for (unsigned i = 0; i < clauses->len; i++) {
        PlTerm *body = NULL;
        ClVerdict verdict = cl_resolve(&draft->bindings, goal, &g_array_index(clauses, ClClause, i), &body);
        cl_undo(&draft->bindings, mark);
        fitting.count += verdict != CL_NO;
        fitting.has_cut |= verdict == CL_YES && cl_has_cut(body);
        fitting.is_cyclic |= verdict == CL_MAYBE;
    }
    return fitting;
}

unsigned cl_count_fitting(ClProgram *program, const ClRule *rule, unsigned place)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(RuleDraft) draft = draft_of(arena, &rule->clause);
    return find_fitting(program, &draft, draft.goals->pdata[place]).count;
}

static const char *check_unfolding(const ClProgram *program, const RuleDraft *draft, unsigned place, bool is_last,
                                   Fitting fitting)
{
    if (fitting.is_cyclic && !draft->bindings.exhausted)
        return "it would make a term that contains itself";
    if (fitting.has_cut && (place > 0 || !is_last))
        return "its cut would also remove this rule's other choices, and answers would be lost. A predicate with a cut "
               "can be unfolded only as the first goal of the last rule";
    for (unsigned i = 0; fitting.count > 1 && i < place; i++) {
        const PlTerm *goal = draft->goals->pdata[i];
        if (cl_builtin(goal) != CL_TEST && cl_builtin(goal) != CL_COMPUTE)
            return arena_printf(
                program->arena,
                "%u of its clauses fit, and each would repeat the call of '%s' before it, which changes "
                "the order of answers or effects and may lose some. Unfold the calls before it first",
                fitting.count, goal->name);
    }
    return NULL;
}

// Adds the rule in which `body` replaces the goal at `place`. The first `fixed` goals, and the head if there are any,
// do not see the bindings made since `mark`, which follow them as equations.
static void add_resolvent(RuleDraft *draft, unsigned fixed, unsigned place, PlTerm *body, ClMark mark, ClRule rule,
                          GArray *results)
{
    ClBindings *bindings = &draft->bindings;
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    for (unsigned i = fixed; i < draft->goals->len; i++)
        cl_flatten(rest, i == place ? body : draft->goals->pdata[i]);
    unsigned done = 0;
    if (fixed > 0) {
        for (unsigned i = 0; i < fixed; i++)
            g_ptr_array_add(goals, draft->goals->pdata[i]);
        cl_add_equations(bindings, mark, goals);
    } else {
        for (ClVerdict verdict; done < rest->len && (verdict = cl_evaluate(bindings, rest->pdata[done])) != CL_MAYBE;
             done++)
            if (verdict == CL_NO)
                return;
    }
    for (unsigned i = done; i < rest->len; i++)
        g_ptr_array_add(goals, cl_snapshot(bindings, rest->pdata[i]));
    rule.clause = clause_of(bindings->arena, fixed > 0 ? draft->head : cl_snapshot(bindings, draft->head), goals);
    bindings->exhausted |= cl_size(rule.clause.head) + cl_size(rule.clause.body) > CL_MAX_NODES;
    g_array_append_val(results, rule);
}

const char *cl_unfold(ClProgram *program, const ClRule *rule, unsigned place, bool is_last, bool is_source,
                      GArray *results)
{
    g_auto(RuleDraft) draft = draft_of(program->arena, &rule->clause);
    ClBindings *bindings = &draft.bindings;
    PlTerm *goal = draft.goals->pdata[place];
    Fitting fitting = find_fitting(program, &draft, goal);
    const char *refusal = check_unfolding(program, &draft, place, is_last, fitting);
    if (refusal)
        return refusal;

    // Bindings may move left over pure goals, where they only prune the search.
    unsigned fixed = place;
    while (fitting.count <= 1 && fixed > 0 && cl_is_pure(program, draft.goals->pdata[fixed - 1]))
        fixed--;
    cl_expose(bindings, draft.head);
    for (unsigned i = 0; i < fixed; i++)
        cl_expose(bindings, draft.goals->pdata[i]);

    ClRule result = {.has_progress = rule->has_progress || (place == 0 && is_source)};
    ClMark mark = cl_mark(bindings);
    const GArray *clauses = cl_callee(program, goal)->clauses;
    for (unsigned i = 0; i < clauses->len; i++) {
        PlTerm *body = NULL;
        if (cl_resolve(bindings, goal, &g_array_index(clauses, ClClause, i), &body) == CL_YES)
            add_resolvent(&draft, fixed, place, body, mark, result, results);
        cl_undo(bindings, mark);
    }
    if (fitting.count == 0 && fixed > 0) {
        g_ptr_array_set_size(draft.goals, (int)fixed + 1);
        add_resolvent(&draft, fixed, fixed, pl_make(program->arena, goal->at, "fail", 0), mark, result, results);
    }
    return bindings->exhausted
               ? "a rule would have more than " G_STRINGIFY(CL_MAX_NODES) " symbols, or there would be too many"
               : NULL;
}

static bool matches(const PlTerm *pattern, PlTerm *term, PlTerm **values)
{
    if (pattern->kind == PL_VARIABLE) {
        if (!values[pattern->number])
            values[pattern->number] = term;
        return cl_equal(values[pattern->number], term);
    }
    bool same = cl_same_top(pattern, term);
    for (uint32_t i = 0; same && i < pattern->arity; i++)
        same = matches(pattern->arguments[i], term->arguments[i], values);
    return same;
}

// A variable that the definition hides must stand for a variable that occurs just where it does.
static const PlTerm *find_obstacle(const ClClause *definition, const ClClause *clause, PlTerm **values)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    cl_collect_variables(variables, definition->body);
    for (unsigned i = 0; i < variables->len; i++) {
        const PlTerm *variable = variables->pdata[i], *value = values[variable->number];
        if (!cl_occurrences(variable, definition->head) &&
            (value->kind != PL_VARIABLE || cl_occurrences(value, clause->head) + cl_occurrences(value, clause->body) !=
                                               cl_occurrences(variable, definition->body)))
            return variable;
    }
    return NULL;
}

bool cl_fold(ClProgram *program, ClRule *rule, const ClClause *definition, const PlTerm **obstacle)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) goals = g_ptr_array_new();
    cl_flatten(wanted, definition->body);
    cl_flatten(goals, rule->clause.body);
    bool folded = false;
    for (unsigned first = 0; first + wanted->len <= goals->len; first++) {
        g_autofree PlTerm **values = g_new0(PlTerm *, definition->variable_count + 1);
        unsigned same = 0;
        while (same < wanted->len && matches(wanted->pdata[same], goals->pdata[first + same], values))
            same++;
        const PlTerm *hidden = same == wanted->len ? find_obstacle(definition, &rule->clause, values) : NULL;
        *obstacle = hidden ? hidden : *obstacle;
        if (same < wanted->len || hidden)
            continue;
        PlTerm *call = cl_copy_top(program->arena, definition->head);
        for (uint32_t i = 0; i < call->arity; i++)
            call->arguments[i] = values[call->arguments[i]->number];
        g_ptr_array_remove_range(goals, first + 1, wanted->len - 1);
        goals->pdata[first] = call;
        folded = true;
    }
    if (folded)
        rule->clause = clause_of(program->arena, rule->clause.head, goals);
    return folded;
}
