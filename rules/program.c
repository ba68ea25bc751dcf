#include "rules/program.h"

static const char *const primitive_names[] = {
#define X(name, text) [PRIMITIVE_##name] = (text),
    PRIMITIVES(X)
#undef X
};

// Gives a function the body `head(parameters from first on)`.
static void define_as_application(Program *program, Function *function, Expr *head, uint32_t first)
{
    uint32_t count = function->arity - first;
    function->body = expr_apply(program, head, count, expr_variables(program, count, function->parameters + first));
}

// A call of a primitive with both arguments is an instruction, so this body serves the primitive as a value.
static Function *add_primitive(Program *program, Primitive primitive)
{
    Function *function = program_add_function(program, primitive_names[primitive], 2, ORIGIN_LIBRARY, (Span){0});
    function->primitive = primitive;
    define_as_application(program, function, expr_function(program, function), 0);
    return function;
}

Program *program_new(void)
{
    Program *program = g_new0(Program, 1);
    program->arena = arena_new();
    program->symbols = symbols_new();
    program->functions = g_ptr_array_new();
    program->appliers = g_ptr_array_new();
    program->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    program->constants = heap_allocate_root(sizeof(Values));

    for (Primitive primitive = PRIMITIVE_NONE + 1; primitive < PRIMITIVE_COUNT; primitive++)
        program->primitives[primitive] = add_primitive(program, primitive);
    return program;
}

Function *program_wrapping(Program *program, Primitive primitive)
{
    if (!program->wrapping[primitive]) {
        program->wrapping[primitive] = add_primitive(program, primitive);
        program->wrapping[primitive]->wraps = true;
    }
    return program->wrapping[primitive];
}

Function *program_on_reals(Program *program, Primitive primitive)
{
    if (!program->on_reals[primitive]) {
        program->on_reals[primitive] = add_primitive(program, primitive);
        program->on_reals[primitive]->on_reals = true;
    }
    return program->on_reals[primitive];
}

void program_free(Program *program)
{
    if (!program)
        return;
    heap_free_root(program->constants);
    g_clear_pointer(&program->constant_uses, g_hash_table_unref);
    g_clear_pointer(&program->accounts, g_ptr_array_unref);
    g_ptr_array_unref(program->sources);
    g_ptr_array_unref(program->appliers);
    g_ptr_array_unref(program->functions);
    symbols_free(program->symbols);
    arena_free(program->arena);
    g_free(program);
}

Function *program_add_function(Program *program, const char *name, uint32_t arity, Origin origin, Span span)
{
    Function *function = ARENA_NEW(program->arena, Function, 1);
    function->symbol = symbols_add(program->symbols, ROLE_FUNCTION, name, arity);
    function->symbol->function = function;
    function->name = function->symbol->name;
    function->arity = arity;
    function->origin = origin;
    function->span = span;
    function->parameters = ARENA_NEW(program->arena, Variable *, arity);
    for (uint32_t i = 0; i < arity; i++)
        function->parameters[i] = variable_new(program, NULL);
    g_ptr_array_add(program->functions, function);
    return function;
}

Function *program_add_host(Program *program, const char *name, uint32_t arity, uint32_t strict, HostFunction *host,
                           void *data)
{
    Function *function = program_add_function(program, name, arity, ORIGIN_LIBRARY, (Span){0});
    function->host = host;
    function->host_data = data;
    function->host_strict = strict;
    return function;
}

Function *program_add_part(Program *program, Function *parent, const char *name, Origin origin, uint32_t arity,
                           Variable *const *parameters)
{
    Function *function = program_add_function(program, name, arity, origin, parent->span);
    function->parent = parent;
    for (uint32_t i = 0; i < arity; i++)
        function->parameters[i] = parameters[i];
    return function;
}

bool function_belongs_to(const Function *function, const char *name)
{
    while (function && !g_str_equal(function->name, name))
        function = function->parent;
    return function;
}

Function *program_applier(Program *program, uint32_t count)
{
    if (count >= program->appliers->len)
        g_ptr_array_set_size(program->appliers, (gint)count + 1);
    Function *applier = g_ptr_array_index(program->appliers, count);
    if (!applier) {
        applier = program_add_function(program, "apply", count + 1, ORIGIN_INTERNAL, (Span){0});
        define_as_application(program, applier, expr_variable(program, applier->parameters[0]), 1);
        g_ptr_array_index(program->appliers, count) = applier;
    }
    return applier;
}

Expr *expr_through_applier(Program *program, const Expr *call)
{
    g_autofree Expr **arguments = g_new(Expr *, call->count + 1);
    for (uint32_t i = 0; i <= call->count; i++)
        arguments[i] = expr_child(call, i);
    return expr_call(program, program_applier(program, call->count), arguments);
}

const Symbol *program_partial(Program *program, Function *function, uint32_t count)
{
    g_assert(count < function->arity);
    if (!function->partial) {
        for (uint32_t i = 0; i < function->arity; i++) {
            Symbol *symbol = symbols_add(program->symbols, ROLE_PARTIAL, function->name, i);
            symbol->function = function;
            if (i == 0)
                function->partial = symbol;
        }
    }
    return symbols_get(program->symbols, function->partial->id + count);
}

Primitive expr_primitive(const Expr *expr)
{
    const Function *callee = expr_callee(expr);
    return callee ? callee->primitive : PRIMITIVE_NONE;
}

bool expr_may_divide_by_zero(const Expr *expr)
{
    if (!primitive_is_division(expr_primitive(expr)))
        return false;
    const Expr *divisor = expr->apply.arguments[1];
    return divisor->kind != EXPR_CONSTANT || divisor->constant == value_of_small(0) ||
           (divisor->constant == value_of_small(-1) && expr_callee(expr)->wraps);
}

static bool fails_within(const Expr *expr, uint32_t calls)
{
    while (expr->kind == EXPR_LET || expr_primitive(expr) == PRIMITIVE_SEQ)
        expr = expr_child(expr, expr_child_count(expr) - 1);
    const Function *callee =
        expr->kind == EXPR_FUNCTION && expr->function->arity == 0 ? expr->function : expr_callee(expr);
    if (!callee || callee->origin != ORIGIN_LIBRARY || callee->primitive)
        return expr->kind == EXPR_FAIL;
    return callee->body ? calls > 0 && fails_within(callee->body, calls - 1) : callee->raises;
}

bool expr_fails(const Expr *expr)
{
    enum { LONGEST_CHAIN = 4 };
    return fails_within(expr, LONGEST_CHAIN);
}

Function *function_in_source(Function *function)
{
    while (function->origin == ORIGIN_INTERNAL && function->parent)
        function = function->parent;
    return function->origin == ORIGIN_PROGRAM || (function->origin == ORIGIN_INTERNAL && function->span.source)
               ? function
               : NULL;
}

char *function_describe(const Function *function)
{
    static const char *const forms[] = {
        [FORM_LAMBDA] = "lambda", [FORM_SECTION] = "section", [FORM_COMPREHENSION] = "list comprehension"};
    if (function->origin == ORIGIN_INTERNAL)
        return g_strdup("the expression");
    if (function->form == FORM_NAMED || !function->span.source)
        return g_strdup_printf("'%s'", function->name);
    return g_strdup_printf("the %s at %s:%u", forms[function->form], function->span.source->name, function->span.line);
}

Value program_keep(Program *program, Value value)
{
    if (value_is_node(value))
        values_push(program->constants, value);
    return value;
}

const Source *program_adopt_source(Program *program, Source *source)
{
    g_ptr_array_add(program->sources, source);
    return source;
}
