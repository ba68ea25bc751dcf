// A REC term has no conditional, so a call stays in the term, under a seal, while the conditions of its rules are
// tested. The seal must end when a rule has been chosen and not when the call has its value. So each right-hand side of
// such a function is put in a pair, a *verdict*, together with its own expression.
#include "strategies/steps/state.h"

static bool has_conditions(const Expr *expr)
{
    if (expr->kind == EXPR_CASE && expr->select.subject->kind != EXPR_VARIABLE)
        return true;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (has_conditions(expr_child(expr, i)))
            return true;
    }
    return false;
}

static bool ends_in_test(const Expr *expr)
{
    while (expr->kind == EXPR_LET)
        expr = expr->let.body;
    return expr->kind > EXPR_LET;
}

static Expr *add_verdicts(Program *program, Expr *expr)
{
    if (!ends_in_test(expr)) {
        Expr *fields[] = {expr, expr_constant(program, value_of_handle((size_t)expr))};
        return expr_construct(program, symbols_tuple(program->symbols, 2), fields);
    }
    uint32_t count = expr_child_count(expr);
    for (uint32_t i = expr->kind == EXPR_TRY ? 0 : expr->kind == EXPR_CASE ? 1 : count - 1; i < count; i++)
        expr = expr_with_child(program, expr, i, add_verdicts(program, expr_child(expr, i)));
    return expr;
}

Expr *with_verdicts(Program *program, Expr *body)
{
    return program->syntax == SYNTAX_REC && has_conditions(body) ? add_verdicts(program, body) : body;
}

Expr *verdict_rule(Value verdict)
{
    return (Expr *)value_handle(value_node(verdict)->fields[1]);
}

Expr *verdict_result(Expr *verdict)
{
    if (verdict->kind == EXPR_CONSTANT)
        return verdict_rule(verdict->constant);
    return verdict->kind == EXPR_CONSTRUCT ? verdict->construct.fields[0] : NULL;
}
