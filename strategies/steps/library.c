// Decides how much of the library a reader sees. A library function's equation is shown if it reads like one in a
// textbook, and any other call is sealed (see state.h).
#include <string.h>

#include "strategies/steps/state.h"

enum { LONGEST_LITERAL = 1 << 16 };

bool is_literal(Value list)
{
    for (int i = 0; i < LONGEST_LITERAL && value_is_cons(list); i++) {
        Value item = value_resolve(value_node(list)->fields[0]);
        if (value_is_node(item) || (value_is_atom(item) && item > VALUE_TRUE))
            return false;
        list = value_resolve(value_node(list)->fields[1]);
    }
    return list == VALUE_NIL;
}

bool is_private(const Function *function)
{
    function = function_outermost(function);
    return function->origin == ORIGIN_LIBRARY && *function->name == '_';
}

const char *public_name(const Function *function)
{
    static const struct {
        const char *own, *called;
    } names[] = {
        {"_toInt", "fromInteger"},
        {"_toDouble", "fromInteger"},
        {"_toFloat", "fromInteger"},
        {"_wrap", "fromInteger"},
        {"_absReal", "abs"},
        {"_negateReal", "negate"},
        {"_sign", "signum"},
        {"_power", "**"},
        {"_coerce", "id"},
        {"_showsIntegral", "showsPrec"},
        {"_showsReal", "showsPrec"},
        {"_readsIntegral", "readsPrec"},
        {"_boundedFrom", "enumFrom"},
        {"_fractionsFrom", "enumFrom"},
        {"_fractionsFromTo", "enumFromTo"},
        {"_realParts", "properFraction"},
        {PLACED_ERROR, "error"},
    };
    function = function_outermost(function);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (strcmp(function->name, names[i].own) == 0)
            return names[i].called;
    }
    return function->name + is_private(function);
}

bool is_action(const Symbol *constructor)
{
    static const char *const names[] = {"putStr",    "putStrLn", "return", ">>",      ">>=",  "Put'", "Line'", "All'",
                                        "Interact'", "Write'",   "Catch'", "Effect'", "Get'", "Set'", NULL};
    return constructor->role == ROLE_CONSTRUCTOR && !constructor->span.source &&
           g_strv_contains(names, constructor->name);
}

// Whether `expr` has only calls, constructors and lambdas that the user could write. With `may_test`, it may also have
// tests and local functions.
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

// Whether sealing the call would hide steps that the user wants to see: those of a function that is passed to it, or
// under call by name those of an argument that it copies.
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

// Whether a function belongs to a type whose constructors the user cannot name, such as a map.
static bool is_of_abstract_type(const Function *function)
{
    static const char *const modules[] = {"Internal", "Map", "Set", "Sequence", "Array", "Ratio", "Printf"};
    const Source *source = function_outermost(function)->span.source;
    for (size_t i = 0; source && i < G_N_ELEMENTS(modules); i++) {
        if (strstr(source->name, modules[i]))
            return true;
    }
    return false;
}

Manner manner_of(const Stepper *stepper, const Redex *redex)
{
    const Function *function = redex->function;
    const Expr *result = redex->result;
    bool is_library = function_outermost(function)->origin == ORIGIN_LIBRARY;
    // The function for a constructor with strict fields has the constructor's name, and so reads as its own value.
    if (result->kind == EXPR_CONSTRUCT && (strcmp(function->name, result->construct.symbol->name) == 0 ||
                                           (is_library && is_action(result->construct.symbol))))
        return MANNER_SILENT;
    if (!is_library)
        return MANNER_SHOWN;
    const char *name = public_name(function);
    if (g_str_has_prefix(name, "show") && strcmp(name, "showString") != 0 && strcmp(name, "showChar") != 0)
        return MANNER_SEALED_TEXT;
    bool is_shown = !is_private(function) && !is_of_abstract_type(function) && !g_str_has_prefix(name, "read") &&
                    !g_str_has_prefix(name, "error") && is_readable(result, would_hide_steps(stepper, redex));
    return is_shown ? MANNER_SHOWN : MANNER_SEALED;
}
