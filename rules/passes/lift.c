// Lambda lifting, after Johnsson: a local function becomes a function of the program that takes its free variables
// first, and each use of it passes them. No closure is built for a function that is only ever called.
//
// Local functions that would pass on too many variables stay ordinary values instead, each a closure of only what it
// names itself. Otherwise n functions beside n values would take n * n parameters.
#include "rules/passes/passes.h"

enum { MOST_CAPTURED = 250 };

typedef struct {
    Program *program;
    Function *parent, *within;
    GHashTable *locals; // the variable of a local function to the Function that it became
} LambdaLifter;

static Expr *lift(void *context, Expr *expr);

// The function applied to the variables that it captured.
static Expr *closure_of(Program *program, Function *function)
{
    return expr_apply(program, expr_function(program, function), function->captured,
                      expr_variables(program, function->captured, function->parameters));
}

// Adds what a user of the variables `used` must capture: for a local function, what that captures.
static void add_captured(const LambdaLifter *lifter, const VariableSet *used, const VariableSet *own,
                         VariableSet *captured)
{
    for (guint i = 0; i < used->order->len; i++) {
        Variable *variable = g_ptr_array_index(used->order, i);
        const Function *local = g_hash_table_lookup(lifter->locals, variable);
        if (!local && !(own && variable_set_has(own, variable)))
            variable_set_add(captured, variable);
        for (uint32_t j = 0; local && j < local->captured; j++)
            variable_set_add(captured, local->parameters[j]);
    }
}

static Function *declare(LambdaLifter *lifter, const char *name, const Expr *lambda, const VariableSet *captured)
{
    g_autoptr(GPtrArray) parameters = g_ptr_array_copy(captured->order, NULL, NULL);
    for (uint32_t i = 0; i < lambda->count; i++)
        g_ptr_array_add(parameters, lambda->lambda.parameters[i]);
    bool is_library = lifter->parent->origin == ORIGIN_LIBRARY && !lifter->within->joins_functions;
    Origin origin = is_library ? ORIGIN_LIBRARY : ORIGIN_PROGRAM;
    Function *function = add_lifted(lifter->program, lifter->parent, name ? name : "lambda", origin, parameters);
    function->captured = captured->order->len;
    function->within = lifter->within;
    if (origin == ORIGIN_PROGRAM && lambda->lambda.span.source)
        function->span = lambda->lambda.span;
    function->form =
        name && lambda->lambda.form != FORM_COMPREHENSION ? FORM_NAMED : MAX(lambda->lambda.form, FORM_LAMBDA);
    return function;
}

static void define(LambdaLifter *lifter, Function *function, const Expr *lambda)
{
    Function *outer = lifter->within;
    lifter->within = function;
    function->body = lift(lifter, lambda->lambda.body);
    lifter->within = outer;
}

static Expr *lift_lambda(LambdaLifter *lifter, const char *name, const Expr *lambda)
{
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) captured = variable_set_new();
    expr_add_free(lambda, used, NULL);
    add_captured(lifter, used, NULL, captured);
    Function *function = declare(lifter, name, lambda, captured);
    define(lifter, function, lambda);
    return closure_of(lifter->program, function);
}

// The functions of one LET may call each other, so all of them capture the same variables.
static void declare_local_functions(LambdaLifter *lifter, const Expr *let)
{
    g_autoptr(VariableSet) own = variable_set_new();
    g_autoptr(VariableSet) used = variable_set_new();
    g_autoptr(VariableSet) captured = variable_set_new();
    const Binding *end = let->let.bindings + let->count;
    for (const Binding *binding = let->let.bindings; binding < end; binding++) {
        if (binding->value->kind == EXPR_LAMBDA) {
            variable_set_add(own, binding->variable);
            expr_add_free(binding->value, used, NULL);
        }
    }
    add_captured(lifter, used, own, captured);
    if (captured->order->len > MOST_CAPTURED)
        return;
    for (const Binding *binding = let->let.bindings; binding < end; binding++) {
        if (binding->value->kind == EXPR_LAMBDA)
            g_hash_table_insert(lifter->locals, binding->variable,
                                declare(lifter, binding->variable->name, binding->value, captured));
    }
}

static Expr *lift_let(LambdaLifter *lifter, const Expr *let)
{
    declare_local_functions(lifter, let);
    g_autofree Binding *values = g_new(Binding, let->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < let->count; i++) {
        const Binding *binding = &let->let.bindings[i];
        Function *local = g_hash_table_lookup(lifter->locals, binding->variable);
        if (local)
            define(lifter, local, binding->value);
        else if (binding->value->kind == EXPR_LAMBDA)
            values[count++] =
                (Binding){binding->variable, lift_lambda(lifter, binding->variable->name, binding->value)};
        else
            values[count++] = (Binding){binding->variable, lift(lifter, binding->value)};
    }
    return expr_let(lifter->program, count, values, lift(lifter, let->let.body));
}

static Expr *lift(void *context, Expr *expr)
{
    LambdaLifter *lifter = context;
    if (expr->kind == EXPR_LAMBDA)
        return lift_lambda(lifter, NULL, expr);
    if (expr->kind == EXPR_LET)
        return lift_let(lifter, expr);
    Function *local = expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(lifter->locals, expr->variable) : NULL;
    return local ? closure_of(lifter->program, local) : expr_map(lifter->program, expr, lift, lifter);
}

Expr *pass_lift(Program *program, Function *function, Expr *body)
{
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    return lift(&(LambdaLifter){program, function, function, locals}, body);
}
