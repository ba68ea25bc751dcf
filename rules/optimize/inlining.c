// Decides which functions the optimizer inlines: the library's small ones that do not recur, and those lambdas of the
// user's that do little work of their own.
#include "rules/optimize/optimize.h"

enum {
    LARGEST_INLINED = 36,
    LARGEST_LAMBDA = 80,
    LARGEST_SOURCE = 250, // a larger function is not even lowered to see whether it becomes small
    DEEPEST_SEARCH = 3,   // how many levels of callees a question about a function follows
};

Expr *small_body(Program *program, Function *function, uint32_t largest)
{
    if (!function->body || function->primitive || function->arity == 0 || function->origin == ORIGIN_INTERNAL ||
        lowered_of(program, function)->recipe || expr_size(function->body, LARGEST_SOURCE) > LARGEST_SOURCE)
        return NULL;
    Expr *body = lower_simplified(program, function);
    return expr_size(body, largest) <= largest ? body : NULL;
}

static bool leads_to(Program *program, const Expr *expr, const Function *function, uint32_t depth)
{
    if (expr->kind == EXPR_FUNCTION) {
        const Expr *body = depth > 0 && expr->function->origin == ORIGIN_LIBRARY
                               ? small_body(program, expr->function, LARGEST_INLINED)
                               : NULL;
        return expr->function == function || (body && leads_to(program, body, function, depth - 1));
    }
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (leads_to(program, expr_child(expr, i), function, depth))
            return true;
    }
    return false;
}

// Whether `expr` does little work of its own, outside calls of the user's named functions and of functions that it is
// given. Inlined code cannot be shared, and for such an expression that loses nothing.
static bool is_light(Program *program, const Expr *expr, uint32_t depth)
{
    if (expr_fails(expr))
        return true;
    Function *function = expr->kind == EXPR_FUNCTION ? expr->function : NULL;
    if (function && function->body && !function->primitive && function->arity > 0 &&
        (function->origin == ORIGIN_LIBRARY || function->form != FORM_NAMED)) {
        const Expr *body = depth > 0 ? small_body(program, function, LARGEST_LAMBDA) : NULL;
        return body && is_light(program, body, depth - 1);
    }
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (!is_light(program, expr_child(expr, i), depth))
            return false;
    }
    return true;
}

// A version of a lambda is judged by its reduced body, which may be a few instructions once its argument is known.
static Expr *body_of_lambda(Program *program, Function *function)
{
    if (!lowered_of(program, function)->recipe)
        return small_body(program, function, LARGEST_LAMBDA);
    Expr *body = lower_reduced(program, function);
    return expr_size(body, LARGEST_INLINED) <= LARGEST_INLINED ? body : NULL;
}

Expr *inlined_body(Program *program, Function *function)
{
    Lowered *lowered = lowered_of(program, function);
    if (!lowered->is_judged) {
        bool is_library = function->origin == ORIGIN_LIBRARY;
        Expr *body = NULL;
        if (is_library)
            body = small_body(program, function, LARGEST_INLINED);
        else if (function->form == FORM_LAMBDA || function->form == FORM_SECTION)
            body = body_of_lambda(program, function);
        if (body && !leads_to(program, body, function, DEEPEST_SEARCH) &&
            (is_library || is_light(program, body, DEEPEST_SEARCH)))
            lowered->inlined = body;
        lowered->is_judged = true;
    }
    return lowered->inlined;
}

// Whether nothing is evaluated in building it, so that a copy repeats no work.
static bool is_built_at_once(const Expr *expr)
{
    bool is_built = expr_is_atom(expr) || partial_of(expr);
    for (uint32_t i = 0; is_built && expr->kind == EXPR_APPLY && i < expr->count; i++)
        is_built = is_built_at_once(expr->apply.arguments[i]);
    return is_built;
}

Expr *inlined_constant(Program *program, Function *constant)
{
    if (!constant->body || constant->origin == ORIGIN_INTERNAL ||
        expr_size(constant->body, LARGEST_LAMBDA) > LARGEST_LAMBDA)
        return NULL;
    Expr *body = lower_simplified(program, constant);
    return partial_of(body) && is_built_at_once(body) ? body : NULL;
}
