// Uses of names: variables, functions and constructors, with any number of arguments.
#include <string.h>

#include "frontends/haskell/syntax/parse.h"
#include "frontends/haskell/translate/desugar.h"
#include "strategies/pending/broker.h"

// A constructor as a function, which evaluates its strict fields.
static Function *constructor_function(Program *program, const HsMeaning *meaning)
{
    const Symbol *symbol = meaning->constructor;
    Function *function = program_add_function(program, symbol->name, symbol->arity, ORIGIN_LIBRARY, meaning->span);
    g_autofree Expr **fields = g_new(Expr *, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++) {
        bool is_strict = meaning->strict_fields && meaning->strict_fields[i];
        fields[i] = expr_variable(program, is_strict ? variable_new(program, NULL) : function->parameters[i]);
    }
    function->body = expr_construct(program, symbol, fields);
    for (uint32_t i = symbol->arity; i-- > 0;) {
        Variable *parameter = function->parameters[i];
        if (fields[i]->variable != parameter)
            function->body =
                expr_strict(program, fields[i]->variable, expr_variable(program, parameter), function->body);
    }
    return function;
}

// The source that uses it may have an error, or be nested up to the limit; neither concerns the library's text.
static Function *library_function(HsScope *scope, const HsMeaning *meaning)
{
    HsContext apart = *scope->context;
    apart.error = NULL;
    apart.nesting = 0;
    HsTree *equations = hs_parse_module(&apart, scope->scratch, meaning->text)->items[0];
    g_assert_no_error(apart.error);
    g_ptr_array_add(scope->wanted, equations);
    return program_add_function(scope->program, meaning->name->text, hs_tree_arity(equations), ORIGIN_LIBRARY,
                                equations->span);
}

// Evaluates the strings that an external call takes.
static Function *external_function(HsScope *scope, Function *host)
{
    Program *program = scope->program;
    program->calls_out = true;
    Function *function = program_add_function(program, host->name, host->arity, ORIGIN_LIBRARY, host->span);
    g_autofree Expr **arguments = g_new(Expr *, host->arity);
    for (uint32_t i = 0; i < host->arity; i++)
        arguments[i] = hs_apply_library(scope, "_text", 1, (Expr *[]){expr_variable(program, function->parameters[i])});
    function->body = expr_call(program, host, arguments);
    return function;
}

static Function *function_of(HsScope *scope, HsMeaning *meaning)
{
    if (!meaning->function)
        meaning->function = meaning->constructor ? constructor_function(scope->program, meaning)
                            : meaning->external  ? external_function(scope, meaning->external)
                                                 : library_function(scope, meaning);
    return meaning->function;
}

static bool has_lazy_fields_for(const HsMeaning *constructor, uint32_t count, Expr *const *arguments)
{
    for (uint32_t i = 0; constructor->strict_fields && i < count; i++) {
        if (constructor->strict_fields[i] && arguments[i]->kind != EXPR_CONSTANT)
            return false;
    }
    return true;
}

static Expr *apply(HsScope *scope, HsMeaning *meaning, uint32_t count, Expr *const *arguments)
{
    Program *program = scope->program;
    const Symbol *constructor = meaning->constructor;
    if (constructor && count == constructor->arity && has_lazy_fields_for(meaning, count, arguments))
        return expr_construct(program, constructor, arguments);
    Expr *head = meaning->variable ? expr_variable(program, meaning->variable)
                                   : expr_function(program, function_of(scope, meaning));
    return expr_apply(program, head, count, arguments);
}

Expr *hs_apply_library(HsScope *scope, const char *name, uint32_t count, Expr *const *arguments)
{
    return apply(scope, hs_name(scope->context, name)->library, count, arguments);
}

// `error`, told where it stands.
static Expr *located_error(HsScope *scope, Span at)
{
    g_autofree char *name = g_utf8_make_valid(at.source->name, -1);
    g_autofree char *place = g_strdup_printf("%s:%u:%u: ", name, at.line, at.column);
    Expr *text = expr_constant(scope->program, value_of_text(place, strlen(place), VALUE_NIL));
    return hs_apply_library(scope, "_errorAt", 1, &text);
}

// A statement that is indented too far becomes arguments of the one above it.
static void check_action(HsScope *scope, const HsTree *name, uint32_t count)
{
    static const struct {
        const char *name;
        uint32_t arity;
    } actions[] = {{"print", 1}, {"putStr", 1}, {"putStrLn", 1}, {"interact", 1}, {"mapM_", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        if (count > actions[i].arity && hs_is_library_name(scope, name, actions[i].name))
            hs_fail(scope->context, name->span,
                    "'%s' takes %u argument%s, but is given %u; check the brackets, and the next line's indentation",
                    actions[i].name, actions[i].arity, actions[i].arity == 1 ? "" : "s", count);
    }
}

Expr *hs_apply_name(HsScope *scope, const HsTree *name, uint32_t count, Expr *const *arguments)
{
    HsMeaning *meaning = hs_resolve(scope, name);
    if (!meaning)
        return hs_stand_in_expression(scope);
    const Symbol *constructor = meaning->constructor;
    if (constructor && count > constructor->arity) {
        hs_fail_fields(scope, name, constructor, count);
        return hs_stand_in_expression(scope);
    }
    if (meaning->external && !scope->for_deriving) { // a function for this place alone, so that a trace has its line
        Function *function = external_function(scope, broker_locate(meaning->external, name->span));
        return expr_apply(scope->program, expr_function(scope->program, function), count, arguments);
    }
    if (meaning->level != HS_LIBRARY || scope->in_library)
        return apply(scope, meaning, count, arguments);
    check_action(scope, name, count);
    if (hs_is_library_name(scope, name, "undefined"))
        return hs_failure(scope, name->span, "'undefined' was evaluated");
    if (hs_is_library_name(scope, name, "error"))
        return expr_apply(scope->program, located_error(scope, name->span), count, arguments);
    return apply(scope, meaning, count, arguments);
}

void hs_fail_fields(HsScope *scope, const HsTree *name, const Symbol *constructor, uint32_t count)
{
    hs_fail(scope->context, name->span, "the constructor '%s' has %u field%s, but is given %u here", constructor->name,
            constructor->arity, constructor->arity == 1 ? "" : "s", count);
}
