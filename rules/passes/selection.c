// Finds the functions and bindings that only take a field of a value; see graph/selectors.h.
#include "rules/passes/passes.h"

enum { LARGEST_SELECTOR = 4 };

// The alternative of `case variable of C ... field ... -> field`, with the field's place; or NULL for anything else.
static const Alternative *selection_of(const Expr *expr, uint32_t *place)
{
    if (expr->kind == EXPR_TRY) // what happens if the pattern does not match
        expr = expr->attempt.first;
    if (expr->kind != EXPR_CASE || expr->count != 1 || expr->select.subject->kind != EXPR_VARIABLE)
        return NULL;
    const Alternative *only = expr->select.alternatives;
    for (*place = 0; only->symbol && only->body->kind == EXPR_VARIABLE && *place < only->symbol->arity; ++*place) {
        if (only->fields[*place] == only->body->variable)
            return only;
    }
    return NULL;
}

// Two kinds of program have no selectors. Under call by name no value is kept, so nothing is held. In a total program,
// every use of a function must be counted as a step.
bool is_selector(Program *program, Function *function)
{
    if (program->by_name || program->total || function->arity != 1 || !function->body ||
        lowered_of(program, function)->simplifying || expr_size(function->body, LARGEST_SELECTOR) > LARGEST_SELECTOR)
        return false;
    const Alternative *only = selection_of(lower_simplified(program, function), &function->symbol->selected);
    function->symbol->selects = only ? only->symbol : NULL;
    return only;
}

bool binds_selection(Program *program, const Expr *let)
{
    const Binding *binding = let->let.bindings;
    if (program->by_name || program->total || !binding->variable->name)
        return false;
    Function *callee = expr_callee(binding->value);
    if (callee)
        return is_selector(program, callee) && binding->value->apply.arguments[0]->kind == EXPR_VARIABLE;
    uint32_t place;
    return selection_of(binding->value, &place);
}

static bool uses_one_field(const Alternative *alternative)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < alternative->symbol->arity; i++)
        used += expr_uses(alternative->body, alternative->fields[i]) > 0;
    return used == 1;
}

bool reads_selection(Program *program, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->variable->is_selection;
    if (expr->kind == EXPR_FUNCTION)
        return is_selector(program, expr->function);
    const Symbol *only = expr->kind == EXPR_CASE && expr->count == 1 ? expr->select.alternatives->symbol : NULL;
    bool reads = only && only->siblings == 1 && only->arity > 1 && uses_one_field(expr->select.alternatives);
    for (uint32_t i = 0, count = expr_child_count(expr); i < count && !reads; i++)
        reads = reads_selection(program, expr_child(expr, i));
    return reads;
}
