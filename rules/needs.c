#include "rules/needs.h"

#include "rules/passes/passes.h"

// Recursive functions take the greatest fixed point: each argument is needed until that is disproved.
typedef struct {
    Program *program;
    Function *current;
    GHashTable *callers; // of each function whose answers may still shrink
    GQueue stale;
    GHashTable *queued;
    GHashTable *answers; // for the labels and local variables in scope: whether going there needs the variable
} Solver;

static void mark_stale(Solver *solver, Function *function)
{
    if (g_hash_table_add(solver->queued, function))
        g_queue_push_tail(&solver->stale, function);
}

static const bool *assumed_needs(Solver *solver, Function *function)
{
    Lowered *lowered = lowered_of(solver->program, function);
    if (!lowered->needs) {
        lowered->needs = ARENA_NEW(solver->program->arena, bool, function->arity);
        for (uint32_t i = 0; i < function->arity; i++)
            lowered->needs[i] = !function->host || i < function->host_strict;
        if (!function->host && !function->primitive) {
            g_hash_table_insert(solver->callers, function, g_hash_table_new(NULL, NULL));
            mark_stale(solver, function);
        }
    }
    GHashTable *callers = g_hash_table_lookup(solver->callers, function);
    if (callers && solver->current)
        g_hash_table_add(callers, solver->current);
    return lowered->needs;
}

static bool needs(Solver *solver, const Expr *expr, const Variable *variable);

static bool needs_in_call(Solver *solver, const Expr *call, const Variable *variable)
{
    if (call->apply.head->kind != EXPR_FUNCTION)
        return needs(solver, call->apply.head, variable);
    Function *function = call->apply.head->function;
    if (function->arity > call->count)
        return false;
    // The function is looked into last, since that lowers it.
    for (uint32_t i = 0; i < function->arity; i++) {
        if (needs(solver, call->apply.arguments[i], variable) && assumed_needs(solver, function)[i])
            return true;
    }
    return false;
}

static bool needs_in_case(Solver *solver, const Expr *select, const Variable *variable)
{
    if (needs(solver, select->select.subject, variable))
        return true;
    uint32_t branches =
        select->count + !((solver->program->total || solver->program->optimizes) && expr_is_exhaustive(select));
    for (uint32_t i = 0; i < branches; i++) {
        if (!needs(solver, expr_child(select, i + 1), variable))
            return false;
    }
    return true;
}

static void remember(Solver *solver, Variable *name, bool answer)
{
    g_hash_table_insert(solver->answers, name, GINT_TO_POINTER(answer));
}

static bool needs(Solver *solver, const Expr *expr, const Variable *variable)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_NEXT:
        return expr->variable == variable || g_hash_table_lookup(solver->answers, expr->variable);
    case EXPR_APPLY:
        return needs_in_call(solver, expr, variable);
    case EXPR_CASE:
        return needs_in_case(solver, expr, variable);
    case EXPR_LET:
        for (uint32_t i = 0; i < expr->count; i++)
            remember(solver, expr->let.bindings[i].variable, needs(solver, expr->let.bindings[i].value, variable));
        return needs(solver, expr->let.body, variable);
    case EXPR_STRICT:
        return needs(solver, expr->strict.value, variable) || needs(solver, expr->strict.body, variable);
    case EXPR_TRY:
        remember(solver, expr->attempt.label, needs(solver, expr->attempt.second, variable));
        return needs(solver, expr->attempt.first, variable);
    default:
        // Evaluation that is moved before a failed match might never end, and so hide the failure.
        return expr->kind == EXPR_FAIL && (solver->program->total || !solver->program->optimizes);
    }
}

static bool is_too_large(const Program *program, const Expr *expr)
{
    return !program->total && program->optimizes && expr_size(expr, LARGEST_OPTIMISED) > LARGEST_OPTIMISED;
}

static bool ask(Solver *solver, const Expr *expr, const Variable *variable)
{
    g_hash_table_remove_all(solver->answers);
    return needs(solver, expr, variable);
}

static void revise(Solver *solver, Function *function)
{
    bool *needed = function->lowered->needs;
    const Expr *body = lower_optimized(solver->program, function);
    bool is_large = is_too_large(solver->program, body);
    bool changed = false;
    solver->current = function;
    for (uint32_t i = 0; i < function->arity; i++) {
        if (needed[i] && (is_large || !ask(solver, body, function->parameters[i]))) {
            needed[i] = false;
            changed = true;
        }
    }
    solver->current = NULL;

    GHashTableIter callers;
    g_hash_table_iter_init(&callers, g_hash_table_lookup(solver->callers, function));
    for (gpointer caller; changed && g_hash_table_iter_next(&callers, &caller, NULL);)
        mark_stale(solver, caller);
}

// Settles every function met so far. Returns false if there was none.
static bool settle(Solver *solver)
{
    bool any = !g_queue_is_empty(&solver->stale);
    for (Function *function; (function = g_queue_pop_head(&solver->stale));) {
        g_hash_table_remove(solver->queued, function);
        revise(solver, function);
    }
    return any;
}

static Solver solver_start(Program *program)
{
    return (Solver){
        .program = program,
        .callers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        .queued = g_hash_table_new(NULL, NULL),
        .answers = g_hash_table_new(NULL, NULL),
    };
}

static void solver_clear(Solver *solver)
{
    g_hash_table_unref(solver->callers);
    g_hash_table_unref(solver->queued);
    g_hash_table_unref(solver->answers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solver, solver_clear)

bool needs_argument(Program *program, Function *function, uint32_t position)
{
    if (!lowered_of(program, function)->needs) {
        g_auto(Solver) solver = solver_start(program);
        assumed_needs(&solver, function);
        settle(&solver);
    }
    return function->lowered->needs[position];
}

bool needs_variable(Program *program, const Expr *expr, const Variable *variable)
{
    if (is_too_large(program, expr))
        return false;
    g_auto(Solver) solver = solver_start(program);
    bool answer;
    do
        answer = ask(&solver, expr, variable);
    while (settle(&solver));
    return answer;
}
