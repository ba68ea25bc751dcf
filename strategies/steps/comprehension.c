// A comprehension is translated into a local function for each generator, which passes on to the rest of its list
// whenever a qualifier fails or an element has been made. This finds the qualifiers again.
#include "rules/print/printer.h"
#include "strategies/steps/state.h"

static Expr *qualifiers_of(Program *program, Expr *expr);

// Sets `*tail` to what follows the last element.
static Expr *generator_of(Program *program, const Function *function, Expr *source, Expr **tail)
{
    Expr *body = function->body;
    while (body->kind == EXPR_TRY)
        body = body->attempt.first;
    if (body->kind != EXPR_CASE)
        return NULL;
    Alternative cell = {0};
    *tail = body->select.otherwise;
    for (uint32_t i = 0; i < body->count; i++) {
        const Alternative *alternative = &body->select.alternatives[i];
        if (alternative_head(alternative) == VALUE_NIL)
            *tail = alternative->body;
        else
            cell = *alternative;
    }
    cell.body = cell.symbol && cell.symbol->id == SYMBOL_CONS ? qualifiers_of(program, cell.body) : NULL;
    bool is_whole = cell.body && (*tail)->kind != EXPR_NEXT;
    return is_whole ? expr_case(program, source, 1, &cell, expr_constant(program, VALUE_NIL)) : NULL;
}

static Expr *qualifiers_of(Program *program, Expr *expr)
{
    Expr *nil = expr_constant(program, VALUE_NIL);
    const Function *callee = expr_callee(expr);
    Expr *rest;
    Expr *otherwise;
    if (callee && callee->form == FORM_COMPREHENSION)
        return generator_of(program, callee, expr->apply.arguments[expr->count - 1], &otherwise);
    if (expr->kind == EXPR_CONSTRUCT && expr->construct.symbol->id == SYMBOL_CONS)
        return expr_with_child(program, expr, 1, nil);
    if (expr->kind == EXPR_TRY)
        return qualifiers_of(program, expr->attempt.first);
    if (expr->kind == EXPR_LET) {
        rest = qualifiers_of(program, expr->let.body);
        return rest ? expr_with_child(program, expr, expr->count, rest) : NULL;
    }
    if (as_conditional(expr, &rest, &otherwise)) {
        rest = qualifiers_of(program, rest);
        return rest ? expr_if(program, expr->select.subject, rest, nil) : NULL;
    }
    if (expr->kind != EXPR_CASE || expr->count != 1 || expr->select.subject->kind != EXPR_VARIABLE)
        return NULL;
    Alternative only = expr->select.alternatives[0];
    only.body = qualifiers_of(program, only.body);
    return only.body ? expr_case(program, expr->select.subject, 1, &only, expr_constant(program, VALUE_UNIT)) : NULL;
}

Expr *comprehension_of(Program *program, Function *marker, const Function *function, Expr *source, Expr **tail)
{
    Expr *generator = generator_of(program, function, source, tail);
    return generator ? expr_call(program, marker, &generator) : NULL;
}
