// A library function's equation is shown if it reads like one in a textbook. Any other call is sealed.
#include <string.h>

#include "strategies/steps/state.h"

static const Function *outermost(const Function *function)
{
    while (function->parent)
        function = function->parent;
    return function;
}

bool is_private(const Function *function)
{
    function = outermost(function);
    return function->origin == ORIGIN_LIBRARY && *function->name == '_';
}

bool is_action(const Symbol *constructor)
{
    static const char *const names[] = {"Put'",   "Line'",   "Write'", "Return'", "Then'", "Bind'",
                                        "Catch'", "Effect'", "Get'",   "Set'",    NULL};
    return constructor->role == ROLE_CONSTRUCTOR && !constructor->span.source &&
           g_strv_contains(names, constructor->name);
}

// Whether it has only calls, constructors and lambdas that the user could write; or with `may_test`, also tests and
// local functions.
static bool is_readable(const Expr *expr, bool may_test)
{
    if (expr->kind == EXPR_FUNCTION) {
        const Function *function = expr->function;
        if (function->form == FORM_LAMBDA || function->form == FORM_SECTION)
            return is_readable(function->body, may_test);
        return !is_private(function) && (may_test || (!function->parent && function->primitive != PRIMITIVE_SEQ));
    }
    if (expr->kind == EXPR_CONSTRUCT ? g_str_has_suffix(expr->construct.symbol->name, "'")
                                     : expr->kind > EXPR_LET && !may_test)
        return false;
    for (uint32_t i = 0, count = expr_child_count(expr); i < count; i++) {
        if (!is_readable(expr_child(expr, i), may_test))
            return false;
    }
    return true;
}

// The steps of a function that is passed to the call, and those of a copy under call by name, would have no place in a
// term that shows only the call.
static bool would_hide_steps(const Stepper *stepper, const Redex *redex)
{
    for (uint32_t i = 0; i < redex->function->arity; i++) {
        Value argument = value_resolve(redex->arguments[i]);
        const Symbol *symbol = value_symbol(stepper->program->symbols, argument);
        if ((symbol && symbol->role == ROLE_PARTIAL) || (stepper->program->by_name && !value_is_evaluated(argument)))
            return true;
    }
    return false;
}

static bool is_text_conversion(const Function *function)
{
    return g_str_has_prefix(function->name, "show") || g_str_has_prefix(function->name, "read") ||
           g_str_has_prefix(function->name, "error");
}

Manner manner_of(const Stepper *stepper, const Redex *redex)
{
    const Function *function = redex->function;
    const Expr *result = redex->result;
    bool is_library = outermost(function)->origin == ORIGIN_LIBRARY;
    // The function for a constructor with strict fields has the constructor's name, and so reads as its own value.
    if (result->kind == EXPR_CONSTRUCT && (strcmp(function->name, result->construct.symbol->name) == 0 ||
                                           (is_library && is_action(result->construct.symbol))))
        return MANNER_SILENT;
    if (!is_library)
        return MANNER_SHOWN;
    bool is_shown = !is_private(function) && !is_text_conversion(outermost(function)) &&
                    is_readable(result, would_hide_steps(stepper, redex));
    return is_shown ? MANNER_SHOWN : MANNER_SEALED;
}
