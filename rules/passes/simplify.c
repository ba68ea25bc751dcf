// Local rewrites that keep what is evaluated, how often and in which order. The user's own functions are never
// inlined: each of their calls is a step, and may be shared.
#include "rules/passes/passes.h"

enum { LARGEST_INLINED = 20 };

static Expr *simplify(void *context, Expr *expr);

static bool mentions(const Expr *expr, const Function *function)
{
    if (expr->kind == EXPR_FUNCTION)
        return expr->function == function;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (mentions(expr_child(expr, i), function))
            return true;
    }
    return false;
}

// The body that may stand for a call of `function`, or NULL.
static Expr *inline_body(Program *program, Function *function)
{
    if (function->origin != ORIGIN_LIBRARY || !function->body || function->primitive ||
        lowered_of(program, function)->simplifying || (program->optimizes && expr_fails(function->body)) ||
        expr_size(function->body, 2 * LARGEST_INLINED) > 2 * LARGEST_INLINED)
        return NULL;
    Expr *body = lower_simplified(program, function);
    if (function->arity == 0)
        return expr_is_atom(body) && !mentions(body, function) ? body : NULL;
    return expr_size(body, LARGEST_INLINED) <= LARGEST_INLINED && !mentions(body, function) ? body : NULL;
}

static Expr *bind_all(Program *program, uint32_t count, Variable *const *variables, Expr *const *values, Expr *body)
{
    for (uint32_t i = count; i-- > 0;)
        body = sink_binding(program, variables[i], values[i], body);
    return body;
}

// Applies `head` to more arguments. In `(f $! x) y`, they go to the call of `f`, so that no closure is built for it.
static Expr *apply_further(Program *program, Expr *head, uint32_t count, Expr *const *arguments)
{
    if (count == 0 || head->kind != EXPR_STRICT)
        return expr_apply(program, head, count, arguments);
    uint32_t last = expr_child_count(head) - 1;
    return expr_with_child(program, head, last, apply_further(program, expr_child(head, last), count, arguments));
}

static Expr *simplify_apply(Program *program, Expr *call)
{
    Expr **arguments = call->apply.arguments;
    Function *function = call->apply.head->kind == EXPR_FUNCTION ? call->apply.head->function : NULL;
    Expr *body = function && function->arity <= call->count ? inline_body(program, function) : NULL;
    if (!body)
        return call;

    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    g_autofree Variable **parameters = g_new(Variable *, function->arity);
    for (uint32_t i = 0; i < function->arity; i++) {
        parameters[i] = variable_new(program, NULL);
        g_hash_table_insert(renaming, function->parameters[i], parameters[i]);
    }
    body = bind_all(program, function->arity, parameters, arguments, expr_refresh(program, body, renaming));
    return apply_further(program, body, call->count - function->arity, arguments + function->arity);
}

static Expr *simplify_try(Program *program, Expr *attempt)
{
    Expr *second = attempt->attempt.second;
    if (second->kind == EXPR_NEXT || second->kind == EXPR_FAIL ||
        expr_uses(attempt->attempt.first, attempt->attempt.label) <= 1)
        return expr_substitute(program, attempt->attempt.first, attempt->attempt.label, second);
    return attempt;
}

// The branch that a CASE takes on a value without fields.
static Expr *branch_for(const Expr *select, Value value)
{
    for (uint32_t i = 0; i < select->count; i++) {
        const Alternative *alternative = &select->select.alternatives[i];
        if (value == alternative_head(alternative))
            return alternative->body;
    }
    return select->select.otherwise;
}

// Whether a CASE tests for True or False, and fails or does as for the other on anything else.
static bool is_condition(const Expr *select)
{
    for (uint32_t i = 0; i < select->count; i++) {
        const Symbol *symbol = select->select.alternatives[i].symbol;
        if (!symbol || symbol->id > SYMBOL_TRUE)
            return false;
    }
    return select->count == 1 || (select->count == 2 && select->select.otherwise->kind == EXPR_FAIL);
}

// Puts a copy of the CASE `jumps`, whose branches are small, at each place where `subject` has its value.
static Expr *push_condition(Program *program, Expr *subject, const Expr *jumps)
{
    uint32_t count = expr_child_count(subject);
    switch (subject->kind) {
    case EXPR_NEXT:
    case EXPR_FAIL:
        return subject;
    case EXPR_CONSTANT:
        return branch_for(jumps, subject->constant);
    case EXPR_LET:
    case EXPR_STRICT:
        return expr_with_child(program, subject, count - 1,
                               push_condition(program, expr_child(subject, count - 1), jumps));
    case EXPR_CASE:
    case EXPR_TRY:
        for (uint32_t i = subject->kind == EXPR_CASE; i < count; i++)
            subject = expr_with_child(program, subject, i, push_condition(program, expr_child(subject, i), jumps));
        return subject;
    default:
        return expr_with_child(program, jumps, 0, subject);
    }
}

// `if a && b then x else y` jumps straight from each test to x or y, and builds no Boolean.
static Expr *simplify_condition(Program *program, Expr *select)
{
    Variable *labels[] = {variable_new(program, NULL), variable_new(program, NULL)};
    Expr *jumps = select;
    for (uint32_t i = 0; i < 2; i++)
        jumps = expr_with_child(program, jumps, i + 1, expr_next(program, labels[i]));
    Expr *result = push_condition(program, select->select.subject, jumps);
    for (uint32_t i = 0; i < 2; i++)
        result = simplify_try(program, expr_try(program, labels[i], result, expr_child(select, i + 1)));
    return result;
}

static Expr *simplify_case(Program *program, Expr *select)
{
    const Expr *subject = select->select.subject;
    if (subject->kind == EXPR_CONSTANT && !value_is_node(subject->constant))
        return branch_for(select, subject->constant);
    if ((subject->kind == EXPR_CASE || subject->kind == EXPR_TRY) && is_condition(select))
        return simplify_condition(program, select);
    return select;
}

static bool may_move(Program *program, const Expr *let)
{
    return is_plain_let(let) && !binds_selection(program, let);
}

static Expr *simplify(void *context, Expr *expr)
{
    Program *program = context;
    // A binding with one use goes there first, so that the CASE or the call that receives it sees what it is.
    if (may_move(program, expr) && expr_uses(expr->let.body, expr->let.bindings->variable) <= 1)
        return simplify(program,
                        sink_binding(program, expr->let.bindings->variable, expr->let.bindings->value, expr->let.body));

    expr = expr_map(program, expr, simplify, program);
    switch (expr->kind) {
    case EXPR_FUNCTION: {
        Expr *body = expr->function->arity == 0 ? inline_body(program, expr->function) : NULL;
        return body ? body : expr;
    }
    case EXPR_APPLY:
        return simplify_apply(program, expr);
    case EXPR_CASE:
        return simplify_case(program, expr);
    case EXPR_TRY:
        return simplify_try(program, expr);
    default:
        if (may_move(program, expr))
            return sink_binding(program, expr->let.bindings->variable, expr->let.bindings->value, expr->let.body);
        return expr;
    }
}

// A body that is too large is simplified in parts. What is left whole is still valid input for the next pass.
static Expr *simplify_parts(void *program, Expr *expr)
{
    if (expr_size(expr, LARGEST_OPTIMISED) <= LARGEST_OPTIMISED)
        return simplify(program, expr);
    return expr_map(program, expr, simplify_parts, program);
}

Expr *pass_simplify(Program *program, Expr *body)
{
    return simplify_parts(program, body);
}
