// Turns lifted expressions and nodes into what the source would say. A lambda or a comprehension is written as one
// again, a local function loses the variables that it captured, and the library's private functions get the names that
// users know.
#include "rules/readback.h"
#include "strategies/steps/state.h"

Expr *present_elision(Presenter *presenter)
{
    Program *program = presenter->stepper->program;
    return expr_variable(program, variable_new(program, PRINT_ELISION));
}

// The name of a function that is written without what it captured. A local one is named as a variable is, and a version
// that takes dictionaries as a further version that takes none.
static Expr *local_name(Presenter *presenter, const Function *function)
{
    Program *program = presenter->stepper->program;
    Expr *name = g_hash_table_lookup(presenter->stand_ins, function);
    if (name)
        return name;
    if (function->parent) {
        name = expr_variable(program, variable_new(program, function->name));
    } else {
        Function *version = program_add_function(program, function->name, function->arity - function->captured,
                                                 function->origin, function->span);
        version->body = expr_constant(program, VALUE_UNIT);
        name = expr_function(program, version);
    }
    g_hash_table_insert(presenter->stand_ins, (gpointer)function, name);
    return name;
}

// Returns a library function of this name that has no body. It is only printed, and never called.
static Function *library_name_for(Presenter *presenter, const char *name, uint32_t arity)
{
    name = g_intern_string(name);
    Function *function = g_hash_table_lookup(presenter->stand_ins, name);
    if (!function) {
        function = program_add_function(presenter->stepper->program, name, arity, ORIGIN_LIBRARY, (Span){0});
        g_hash_table_insert(presenter->stand_ins, (gpointer)name, function);
    }
    return function;
}

static bool is_lambda(const Function *function)
{
    return function->form == FORM_LAMBDA || function->form == FORM_SECTION;
}

// `expr` is over the variables that `function` captured. It may stand in a term many times, and within itself, so each
// copy gets variables of its own.
static Expr *copy_within(Program *program, const Function *function, Expr *const *captured, Expr *expr)
{
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; captured && i < function->captured; i++) {
        if (captured[i]->kind == EXPR_VARIABLE)
            g_hash_table_insert(renaming, function->parameters[i], captured[i]->variable);
    }
    return expr_refresh(program, expr, renaming);
}

static Expr *present_lambda(Presenter *presenter, Function *function, Expr *const *captured, const Bound *scope)
{
    Program *program = presenter->stepper->program;
    Expr *lambda = expr_lambda(program, function->arity - function->captured, function->parameters + function->captured,
                               function->body);
    return present(presenter,
                   copy_within(program, function, captured, expr_placed(lambda, function->form, function->span)),
                   scope);
}

// Returns NULL unless the call can be written as a comprehension.
static Expr *present_comprehension(Presenter *presenter, Function *function, Expr *const *arguments, const Bound *scope)
{
    Program *program = presenter->stepper->program;
    if (function->form != FORM_COMPREHENSION)
        return NULL;
    Expr *tail = NULL;
    Expr *list = comprehension_of(program, library_name_for(presenter, PRINT_COMPREHENSION, 1), function,
                                  expr_constant(program, VALUE_NIL), &tail);
    if (!list)
        return NULL;
    list = copy_within(program, function, arguments, list);
    list = expr_with_child(program, list, 1,
                           expr_with_child(program, expr_child(list, 1), 0, arguments[function->captured]));
    if (tail->kind != EXPR_CONSTANT || tail->constant != VALUE_NIL)
        list = expr_call(program, library_name_for(presenter, "++", 2),
                         (Expr *[]){list, copy_within(program, function, arguments, tail)});
    return present(presenter, list, scope);
}

// `captured` stands for the function's first parameters. If it is NULL, they stand for themselves.
static Expr *present_head(Presenter *presenter, Function *function, Expr *const *captured, const Bound *scope)
{
    Program *program = presenter->stepper->program;
    if (function->lowered && function->lowered->runs_once)
        return expr_function(program, function->parent);
    if (is_lambda(function))
        return present_lambda(presenter, function, captured, scope);
    if (is_private(function) && !function->parent && !function_is_library(function, PLACED_ERROR))
        function = library_name_for(presenter, public_name(function), function->arity);
    return function->parent || function->captured > 0 ? local_name(presenter, function)
                                                      : expr_function(program, function);
}

// How many of a call's first arguments the source does not have.
static uint32_t unwritten(const Function *function)
{
    return function->lowered && function->lowered->runs_once ? 1 : function->captured;
}

static Expr *present_call(Presenter *presenter, Expr *head, uint32_t count, Expr **arguments)
{
    Program *program = presenter->stepper->program;
    if (count != 2 || head->kind != EXPR_FUNCTION || !function_is_library(head->function, "onwards"))
        return expr_apply(program, head, count, arguments);
    // The library's `onwards` takes the first element of an endless range and the difference to the next.
    if (arguments[1]->kind == EXPR_CONSTANT && arguments[1]->constant == value_of_small(1))
        return expr_call(program, library_name_for(presenter, "enumFrom", 1), arguments);
    Expr *second = expr_call(program, program->primitives[PRIMITIVE_ADD], arguments);
    return expr_call(program, library_name_for(presenter, "enumFromThen", 2), (Expr *[]){arguments[0], second});
}

static Expr *present_apply(Presenter *presenter, const Expr *call, Function *function, const Bound *scope)
{
    Expr *list = expr_callee(call) ? present_comprehension(presenter, function, call->apply.arguments, scope) : NULL;
    if (list)
        return list;
    uint32_t skipped = MIN(unwritten(function), call->count);
    g_autofree Expr **arguments = g_new(Expr *, call->count);
    Expr *head = present_head(presenter, function, call->apply.arguments, scope);
    for (uint32_t i = skipped; i < call->count; i++)
        arguments[i] = present(presenter, call->apply.arguments[i], scope);
    return present_call(presenter, head, call->count - skipped, arguments + skipped);
}

typedef struct {
    Presenter *presenter;
    const Bound *scope;
} PresenterScope;

static Expr *present_child(void *data, Expr *expr)
{
    const PresenterScope *place = data;
    return present(place->presenter, expr, place->scope);
}

Expr *present(Presenter *presenter, Expr *expr, const Bound *scope)
{
    Program *program = presenter->stepper->program;
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_NEXT) {
        const Bound *bound = scope_find(scope, expr->variable);
        return bound ? presenter->read(presenter->data, bound->value) : expr;
    }
    if (expr->kind == EXPR_FUNCTION)
        return present_head(presenter, expr->function, NULL, scope);
    if (expr->kind == EXPR_APPLY && expr->apply.head->kind == EXPR_FUNCTION)
        return present_apply(presenter, expr, expr->apply.head->function, scope);
    return expr_map(program, expr, present_child, &(PresenterScope){presenter, scope});
}

// What a call of an internal function means, over its parameters; NULL if it is best left as a call.
static Expr *template_of(Presenter *presenter, Function *function)
{
    Program *program = presenter->stepper->program;
    if (g_hash_table_contains(presenter->stepper->is_part, function))
        return function->body;
    if (function->form == FORM_COMPREHENSION)
        return expr_call(program, function, expr_variables(program, function->arity, function->parameters));
    if (function->arity == 0 && function->origin == ORIGIN_INTERNAL && function->body)
        return stepper_body(presenter->stepper, function);
    if (function->arity == 0 || (function->origin != ORIGIN_INTERNAL && !function->host) || unwritten(function) > 0)
        return NULL;
    Expr *template = g_hash_table_lookup(presenter->templates, function);
    if (!template) {
        Expr **parameters = expr_variables(program, function->arity, function->parameters);
        template = readback_tidy(program, expr_call(program, function, parameters));
        g_hash_table_insert(presenter->templates, function, template);
    }
    return template;
}

Expr *present_node(Presenter *presenter, Value node)
{
    Stepper *stepper = presenter->stepper;
    const Symbol *symbol = value_symbol(stepper->program->symbols, node);
    Function *function = symbol->function ? stepper_meaning(stepper, symbol->function) : NULL;
    uint32_t count = function ? MIN(symbol->arity, function->arity) : symbol->arity;
    const Bound *scope = NULL;
    for (uint32_t i = 0; function && i < count; i++)
        scope = scope_with(scope, (Bound){.variable = function->parameters[i], value_node(node)->fields[i]});
    Expr *template = function && symbol->role == ROLE_FUNCTION ? template_of(presenter, function) : NULL;
    if (template)
        return present(presenter, expr_refresh(stepper->program, template, NULL), scope);

    uint32_t skipped = function ? MIN(unwritten(function), count) : 0;
    Expr *head = function ? present_head(presenter, function, NULL, scope) : NULL;
    g_autofree Expr **fields = g_new(Expr *, count + 1);
    for (uint32_t i = skipped; i < count; i++)
        fields[i] = presenter->read(presenter->data, value_node(node)->fields[i]);
    return function ? present_call(presenter, head, count - skipped, fields + skipped)
                    : expr_construct(stepper->program, symbol, fields);
}
