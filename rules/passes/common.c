// In `if p x then x : filter p xs else filter p xs`, the rest of the list can be evaluated while the test waits only
// if it is a thunk before the test. One outcome of a choice is taken, so binding a call from each merges no calls.
#include "rules/passes/passes.h"

// The index of the first child that may give the expression's value. An *outcome* is an expression that has none.
static uint32_t first_tail(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_TRY:
        return 0;
    case EXPR_CASE:
    case EXPR_STRICT:
        return 1;
    case EXPR_LET:
        return expr->count;
    default:
        return expr_child_count(expr);
    }
}

static void add_outcomes(GPtrArray *outcomes, Expr *expr)
{
    uint32_t count = expr_child_count(expr);
    if (first_tail(expr) == count && expr->kind != EXPR_NEXT && expr->kind != EXPR_FAIL)
        g_ptr_array_add(outcomes, expr);
    for (uint32_t i = first_tail(expr); i < count; i++)
        add_outcomes(outcomes, expr_child(expr, i));
}

static bool is_same(const Expr *left, const Expr *right)
{
    if (left->kind != right->kind)
        return false;
    if (left->kind == EXPR_VARIABLE)
        return left->variable == right->variable;
    if (left->kind == EXPR_CONSTANT)
        return left->constant == right->constant;
    if (left->kind == EXPR_FUNCTION)
        return left->function == right->function;
    bool same = left->kind == EXPR_APPLY && left->count == right->count;
    for (uint32_t i = 0; same && i <= left->count; i++)
        same = is_same(expr_child(left, i), expr_child(right, i));
    return same;
}

static uint32_t part_count(const Expr *expr)
{
    return expr->kind == EXPR_APPLY || expr->kind == EXPR_CONSTRUCT ? expr_child_count(expr) : 0;
}

static bool holds(const Expr *outcome, const Expr *call)
{
    bool found = is_same(outcome, call);
    for (uint32_t i = 0; !found && i < part_count(outcome); i++)
        found = holds(expr_child(outcome, i), call);
    return found;
}

// A call within `part` that every outcome holds.
static Expr *common_call(const GPtrArray *outcomes, Expr *part)
{
    bool everywhere = part->kind == EXPR_APPLY;
    for (guint i = 0; everywhere && i < outcomes->len; i++)
        everywhere = holds(outcomes->pdata[i], part);
    Expr *call = everywhere ? part : NULL;
    for (uint32_t i = 0; !call && i < part_count(part); i++)
        call = common_call(outcomes, expr_child(part, i));
    return call;
}

// Replaces one occurrence in each outcome.
static Expr *replace(Program *program, Expr *expr, const Expr *call, Variable *variable)
{
    if (is_same(expr, call))
        return expr_variable(program, variable);
    for (uint32_t i = 0; i < part_count(expr); i++) {
        if (holds(expr_child(expr, i), call))
            return expr_with_child(program, expr, i, replace(program, expr_child(expr, i), call, variable));
    }
    for (uint32_t i = first_tail(expr); i < expr_child_count(expr); i++)
        expr = expr_with_child(program, expr, i, replace(program, expr_child(expr, i), call, variable));
    return expr;
}

static bool can_come_before(const Expr *call, const Expr *choice)
{
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) in_scope = variable_set_new();
    expr_add_free(call, used, NULL);
    expr_add_free(choice, in_scope, NULL);
    bool can = true;
    for (guint i = 0; can && i < used->order->len; i++)
        can = variable_set_has(in_scope, used->order->pdata[i]);
    return can;
}

static Expr *bind_common(void *program, Expr *expr)
{
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new();
    if (expr->kind == EXPR_CASE || expr->kind == EXPR_TRY)
        add_outcomes(outcomes, expr);
    Expr *call = outcomes->len > 1 ? common_call(outcomes, outcomes->pdata[0]) : NULL;
    if (!call || !can_come_before(call, expr))
        return expr_map(program, expr, bind_common, program);
    Variable *variable = variable_new(program, NULL);
    return expr_let(program, 1, &(Binding){variable, call},
                    bind_common(program, replace(program, expr, call, variable)));
}

Expr *pass_common(Program *program, Expr *body)
{
    return expr_size(body, LARGEST_OPTIMISED) <= LARGEST_OPTIMISED ? bind_common(program, body) : body;
}
