// Builds a right-hand side as a graph, and evaluates nothing.
#include <string.h>

#include "strategies/machine/snapshot.h"
#include "strategies/steps/state.h"

enum { MOST_HINTS = 4096, LONGEST_ALIAS = 16 };

const Bound *scope_with(const Bound *scope, Bound entry)
{
    Bound *bound = heap_allocate(sizeof *bound);
    *bound = entry;
    bound->next = scope;
    return bound;
}

const Bound *scope_find(const Bound *scope, const Variable *variable)
{
    while (scope && scope->variable != variable)
        scope = scope->next;
    return scope;
}

static void add_hint(Stepper *stepper, Value value, const char *name)
{
    Values *hints = &stepper->hints;
    if (stepper->seal || !value_is_node(value) || !name || !g_unichar_isalpha(g_utf8_get_char(name)))
        return;
    if (hints->count == (size_t)2 * MOST_HINTS) {
        memcpy(hints->items, hints->items + MOST_HINTS, MOST_HINTS * sizeof(Value));
        values_truncate(hints, MOST_HINTS);
    }
    values_push(hints, value);
    values_push(hints, (Value)name);
}

// A library constant such as `otherwise` or `fmap` may only name a function or a value. Returns what it names, and any
// other expression as it is.
static Expr *unaliased(Expr *expr)
{
    for (int i = 0; i < LONGEST_ALIAS && expr->kind == EXPR_FUNCTION; i++) {
        const Function *function = expr->function;
        if (function->arity > 0 || function->origin != ORIGIN_LIBRARY || !function->body ||
            !expr_is_atom(function->body))
            break;
        expr = function->body;
    }
    return expr;
}

static Value used(const Stepper *stepper, Value value)
{
    return stepper->program->by_name ? machine_copy(stepper->machine, value) : value;
}

static Value function_value(Stepper *stepper, Function *function)
{
    stepper_watch_host(stepper, function);
    if (function->arity > 0)
        return VALUE_ATOM(program_partial(stepper->program, function, 0)->id);
    Value node = (Value)g_hash_table_lookup(stepper->constants, function);
    if (!node) {
        node = value_build(function->symbol, NULL);
        value_node(node)->closed = true;
        values_push(&stepper->kept, node);
        g_hash_table_insert(stepper->constants, function, value_node(node));
    }
    add_hint(stepper, node, function->name);
    return used(stepper, node);
}

static bool is_identity_call(const Expr *expr)
{
    const Expr *head = expr->kind == EXPR_APPLY && expr->count == 1 ? unaliased(expr->apply.head) : NULL;
    return head && head->kind == EXPR_FUNCTION &&
           (function_is_library(head->function, "id") || function_is_library(head->function, "_coerce"));
}

static Value construction(Stepper *stepper, const Expr *expr, const Bound *scope)
{
    Value *fields = heap_allocate(expr->count * sizeof(Value));
    for (uint32_t i = 0; i < expr->count; i++) {
        Expr *field = expr->construct.fields[i];
        // An action's fields are passed through `id` only to change their types.
        bool is_cast = is_action(expr->construct.symbol) && is_identity_call(field);
        fields[i] = instantiate(stepper, is_cast ? field->apply.arguments[0] : field, scope);
    }
    return value_build(expr->construct.symbol, fields);
}

static Value application(Stepper *stepper, const Expr *call, const Bound *scope)
{
    Program *program = stepper->program;
    Expr *head = unaliased(call->apply.head);
    uint32_t taken = head->kind == EXPR_FUNCTION ? head->function->arity : 0;
    Value *values = g_newa(Value, call->count + 1); // the first is for a function that an applier takes
    for (uint32_t i = 0; i < call->count; i++)
        values[i + 1] = instantiate(stepper, call->apply.arguments[i], scope);
    Value result = instantiate(stepper, head, scope);
    if (taken > call->count)
        result = value_build(program_partial(program, head->function, call->count), values + 1);
    else if (taken > 0)
        result = stepper_call(stepper, head->function, values + 1);
    if (taken < call->count) {
        values[taken] = result;
        result = value_build(program_applier(program, call->count - taken)->symbol, values + taken);
    }
    return result;
}

// The bindings may use each other, so each starts as a black hole, which then stands for its graph.
static const Bound *bind_all(Stepper *stepper, const Expr *let, const Bound *scope)
{
    const Binding *bindings = let->let.bindings;
    if (is_plain_let(let))
        return scope_with(scope, (Bound){.variable = bindings->variable, instantiate(stepper, bindings->value, scope)});
    for (uint32_t i = 0; i < let->count; i++) {
        Node *hole = node_new(NODE_BLACKHOLE, stepper->await->symbol->id, 1);
        scope = scope_with(scope, (Bound){.variable = bindings[i].variable, value_of_node(hole)});
    }
    for (uint32_t i = 0; i < let->count; i++) {
        Value hole = scope_find(scope, bindings[i].variable)->value;
        Value graph = instantiate(stepper, bindings[i].value, scope);
        if (value_resolve(graph) == hole) // it is defined as itself
            graph = value_build(stepper->await->symbol, (Value[]){hole, hole});
        node_redirect(value_node(hole), graph);
    }
    return scope;
}

// The part for a test or a failure. Its parameters are the subject, the free variables, and the labels that it may
// jump to.
static Function *part_for(Stepper *stepper, Expr *expr)
{
    Program *program = stepper->program;
    Function *part = g_hash_table_lookup(stepper->parts, expr);
    if (part)
        return part;
    g_autoptr(VariableSet) free = variable_set_new();
    Variable *subject = variable_new(program, NULL);
    variable_set_add(free, subject);
    Expr *body = expr->kind == EXPR_FAIL ? expr : expr_with_child(program, expr, 0, expr_variable(program, subject));
    expr_add_free(body, free, free);
    part = program_add_function(program, "case", free->order->len, ORIGIN_INTERNAL, (Span){0});
    memcpy(part->parameters, free->order->pdata, part->arity * sizeof(Variable *));
    part->body = body;
    lowered_of(program, part)->born_lifted = true;
    g_hash_table_insert(stepper->parts, expr, part);
    g_hash_table_add(stepper->is_part, part);
    return part;
}

static Value value_of_variable(Stepper *stepper, const Variable *variable, const Bound *scope)
{
    const Bound *bound = scope_find(scope, variable);
    if (!bound) // it is a label
        return instantiate(stepper, g_hash_table_lookup(stepper->fallbacks, variable), scope);
    add_hint(stepper, bound->value, variable->name);
    return used(stepper, bound->value);
}

static Value delayed_test(Stepper *stepper, Expr *expr, const Bound *scope)
{
    Function *part = part_for(stepper, expr);
    Value *fields = heap_allocate(part->arity * sizeof(Value));
    fields[0] = expr->kind == EXPR_FAIL ? VALUE_UNIT : instantiate(stepper, expr_child(expr, 0), scope);
    for (uint32_t i = 1; i < part->arity; i++)
        fields[i] = value_of_variable(stepper, part->parameters[i], scope);
    return stepper_call(stepper, part, fields);
}

Value instantiate(Stepper *stepper, Expr *expr, const Bound *scope)
{
    expr = unaliased(expr);
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_NEXT:
        return value_of_variable(stepper, expr->variable, scope);
    case EXPR_CONSTANT:
        return expr->constant;
    case EXPR_FUNCTION:
        return function_value(stepper, expr->function);
    case EXPR_APPLY:
        return application(stepper, expr, scope);
    case EXPR_CONSTRUCT:
        return construction(stepper, expr, scope);
    case EXPR_LET:
        return instantiate(stepper, expr->let.body, bind_all(stepper, expr, scope));
    case EXPR_TRY: {
        Value second = instantiate(stepper, expr->attempt.second, scope);
        return instantiate(stepper, expr->attempt.first,
                           scope_with(scope, (Bound){.variable = expr->attempt.label, second}));
    }
    default:
        return delayed_test(stepper, expr, scope);
    }
}
