// Questions that the optimizer asks about the shape of an expression.
#include "rules/optimize/optimize.h"

// The labels in scope, each with the uses that follow a jump to it.
typedef struct LabelUses {
    const Variable *label;
    uint32_t uses;
    const struct LabelUses *outer;
} LabelUses;

static uint32_t path_uses(const Expr *expr, const Variable *variable, bool is_whole, const LabelUses *jumps)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable == variable;
    if (expr->kind == EXPR_NEXT) {
        while (jumps && jumps->label != expr->label)
            jumps = jumps->outer;
        return jumps ? jumps->uses : 0;
    }
    if (expr->kind == EXPR_TRY) {
        LabelUses jump = {expr->attempt.label, path_uses(expr->attempt.second, variable, is_whole, jumps), jumps};
        return path_uses(expr->attempt.first, variable, is_whole, &jump);
    }
    uint32_t always = 0;
    uint32_t in_branch = 0;
    bool only_opens = (expr->kind == EXPR_CASE || expr->kind == EXPR_STRICT) && expr_is_atom(expr_child(expr, 0));
    for (uint32_t i = is_whole && only_opens, count = expr_child_count(expr); i < count; i++) {
        uint32_t uses = path_uses(expr_child(expr, i), variable, is_whole, jumps);
        if (expr->kind == EXPR_CASE && i > 0)
            in_branch = MAX(in_branch, uses);
        else
            always += uses;
    }
    return always + in_branch;
}

uint32_t uses_on_a_path(const Expr *expr, const Variable *variable)
{
    return path_uses(expr, variable, false, NULL);
}

uint32_t whole_uses_on_a_path(const Expr *expr, const Variable *variable)
{
    return path_uses(expr, variable, true, NULL);
}

Expr *map_results(Program *program, Expr *expr, ExprRewrite *rewrite, void *context)
{
    if (expr->kind == EXPR_NEXT || expr_fails(expr))
        return expr;
    uint32_t count = expr_child_count(expr);
    uint32_t first = expr->kind == EXPR_CASE;
    if (expr->kind == EXPR_LET || expr->kind == EXPR_STRICT)
        first = count - 1;
    else if (expr->kind != EXPR_CASE && expr->kind != EXPR_TRY)
        return rewrite(context, expr);
    for (uint32_t i = first; i < count; i++) {
        Expr *child = map_results(program, expr_child(expr, i), rewrite, context);
        if (child != expr_child(expr, i))
            expr = expr_with_child(program, expr, i, child);
    }
    return expr;
}

static bool is_cheap_test(const Expr *subject)
{
    return expr_is_atom(subject) ||
           (primitive_is_test(expr_primitive(subject)) && expr_is_atom(subject->apply.arguments[0]) &&
            expr_is_atom(subject->apply.arguments[1]));
}

static Expr *find_opening(Expr *expr, const Variable *variable)
{
    if (expr->kind == EXPR_TRY)
        return find_opening(expr->attempt.first, variable);
    if (expr->kind == EXPR_STRICT && expr_is_atom(expr->strict.value))
        return find_opening(expr->strict.body, variable);
    if (expr_primitive(expr) == PRIMITIVE_SEQ && expr_is_atom(expr->apply.arguments[0]))
        return find_opening(expr->apply.arguments[1], variable);
    if (expr->kind != EXPR_CASE || !is_cheap_test(expr->select.subject))
        return NULL;
    if (expr->select.subject->kind == EXPR_VARIABLE && expr->select.subject->variable == variable)
        return expr;
    Expr *opening = NULL;
    for (uint32_t i = 1; !opening && i < expr_child_count(expr); i++)
        opening = find_opening(expr_child(expr, i), variable);
    return opening;
}

Expr *opening_of(Expr *body, const Variable *variable)
{
    Expr *opening = find_opening(body, variable);
    return opening && expr_uses(body, variable) == 1 ? opening : NULL;
}

bool starts_by_comparing(const Expr *body, const Variable *variable)
{
    while (body->kind == EXPR_TRY)
        body = body->attempt.first;
    if (body->kind != EXPR_CASE || expr_primitive(body->select.subject) != PRIMITIVE_EQUAL)
        return false;
    Expr *const *operands = body->select.subject->apply.arguments;
    return operands[0]->kind == EXPR_VARIABLE && operands[0]->variable == variable &&
           operands[1]->kind == EXPR_CONSTANT;
}

bool opens_list(const Expr *select)
{
    const Symbol *symbol = select->select.alternatives->symbol;
    return symbol && (symbol->id == SYMBOL_CONS || symbol->id == SYMBOL_NIL);
}

Function *partial_of(const Expr *expr)
{
    const Expr *head = expr->kind == EXPR_APPLY ? expr->apply.head : expr;
    return head->kind == EXPR_FUNCTION && head->function->arity > expr->count ? head->function : NULL;
}

Function *owner_of(Function *function)
{
    while (function->parent)
        function = function->parent;
    return function->origin == ORIGIN_LIBRARY ? NULL : function;
}

static bool may_divide_by_zero(const Expr *expr)
{
    bool may = expr_may_divide_by_zero(expr);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && !may; i++)
        may = may_divide_by_zero(expr_child(expr, i));
    return may;
}

bool may_move_to(const Function *owner, Function *function, const Expr *body)
{
    const Function *own = owner_of(function);
    return !own || own == owner || !may_divide_by_zero(body);
}
