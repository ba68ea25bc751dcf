// From a graph to an expression, breadth first and only as far as the view goes, so a graph may be cyclic or huge.
//
// Each node is first a variable. One that is used once then has its expression put in its place, and any other gets a
// name, which it keeps from one view to the next. Under call by name nothing is shared, so only a cycle gets a name.
#include "rules/readback.h"
#include "strategies/steps/state.h"

enum { LONGEST_DETOUR = 1 << 16, SMALL_DATA = 40, LARGEST_DATA = 4096, MOST_AROUND = 8 };

typedef struct Sight {
    Value node;
    struct Sight *parent;
    uint32_t uses;
    Expr *place; // stands wherever it is used
    Expr *expr;  // NULL until it is read
} Sight;

typedef struct {
    TermViewer *viewer;
    Stepper *stepper;
    GHashTable *stand_ins, *seen;
    GPtrArray *sights; // in the order in which they are met
    Sight *current;
    Expr *body;
} ViewReader;

// Returns the node to read for `value`. It follows stand-ins, and internal thunks that only return one of their fields.
static Value settle(const ViewReader *reading, Value value)
{
    for (int i = 0; i < LONGEST_DETOUR && value_is_node(value = value_resolve(value)); i++) {
        Value next = (Value)g_hash_table_lookup(reading->stand_ins, value_node(value));
        const Function *function =
            value_is(value, NODE_THUNK) ? value_symbol(reading->stepper->program->symbols, value)->function : NULL;
        bool only_passes_on =
            function && function->origin == ORIGIN_INTERNAL && function->body && function->body->kind == EXPR_VARIABLE;
        for (uint32_t j = 0; only_passes_on && j < function->arity; j++)
            next = function->parameters[j] == function->body->variable ? value_node(value)->fields[j] : next;
        if (!next)
            break;
        value = next;
    }
    return value_resolve(value);
}

// Whether a value is fully evaluated, and too large to be worth reading node by node. The answer is no beyond
// LARGEST_DATA nodes, since the value may then be cyclic.
static bool is_large_data(const Symbols *symbols, Value value)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Value));
    g_array_append_val(queue, value);
    for (guint next = 0; next < queue->len; next++) {
        Value node = g_array_index(queue, Value, next);
        if (!value_is_evaluated(node) || queue->len > LARGEST_DATA)
            return false;
        for (uint32_t i = 0; value_is(node, NODE_CONSTRUCTOR) && i < node_size(symbols, value_node(node)); i++) {
            Value field = value_resolve(value_node(node)->fields[i]);
            if (value_is_node(field))
                g_array_append_val(queue, field);
        }
    }
    return queue->len > SMALL_DATA;
}

static Sight *sight_of(ViewReader *reading, Value node)
{
    Program *program = reading->stepper->program;
    Sight *sight = g_hash_table_lookup(reading->seen, value_node(node));
    if (program->by_name) {
        for (sight = reading->current; sight && sight->node != node;)
            sight = sight->parent;
    }
    if (!sight) {
        sight = g_new(Sight, 1);
        *sight = (Sight){node, reading->current, .place = expr_variable(program, variable_new(program, NULL))};
        g_hash_table_insert(reading->seen, value_node(node), sight);
        g_ptr_array_add(reading->sights, sight);
    }
    return sight;
}

static Expr *meet(void *data, Value value)
{
    ViewReader *reading = data;
    Program *program = reading->stepper->program;
    value = settle(reading, value);
    // The rest of a text that the library is making is left out, or at the root shown as the call that makes it.
    const Seal *seal = stepper_seal_of(reading->stepper, value);
    if (seal && seal->lasts && reading->sights->len > 0)
        return present_elision(reading->viewer->presenter);
    value = seal && seal->lasts ? seal->call : value;
    if (value_is_atom(value) && value_symbol(program->symbols, value)->function)
        return present_node(reading->viewer->presenter, value);
    bool is_open = value_is(value, NODE_CONSTRUCTOR) ? !is_literal(value) && !is_large_data(program->symbols, value)
                                                     : !value_is_evaluated(value);
    if (!is_open)
        return readback_constant(program, value);
    Sight *sight = sight_of(reading, value);
    sight->uses++;
    return sight->place;
}

static void read_from(ViewReader *reading, guint first, guint most)
{
    Presenter *presenter = reading->viewer->presenter;
    for (guint i = first; i < reading->sights->len && i < first + most; i++) {
        Sight *sight = reading->current = reading->sights->pdata[i];
        if (value_is(sight->node, NODE_CONSTRUCTOR) || value_is(sight->node, NODE_THUNK))
            sight->expr = present_node(presenter, sight->node);
    }
    reading->current = NULL;
}

// Reads a redex that the term does not show, because it lies too deep or within a sealed call, with a few of the nodes
// that wait for it.
static void read_around(ViewReader *reading, Value redex, const Values *stand_ins)
{
    guint first = reading->sights->len;
    size_t levels = MIN(reading->viewer->most_nodes / 8, MOST_AROUND);
    Value top = redex;
    for (size_t i = 1; i < MIN(stand_ins->count, 2 * levels); i += 2) {
        Value waiting = settle(reading, stand_ins->items[i]);
        if (waiting != redex && (!value_is(waiting, NODE_THUNK) || stepper_seal_of(reading->stepper, waiting) ||
                                 g_hash_table_contains(reading->seen, value_node(waiting))))
            break;
        top = waiting;
    }
    g_hash_table_remove(reading->seen, value_node(redex));
    Sight *sight = sight_of(reading, top);
    sight->uses = 2;
    sight->place->variable->name = "needed";
    read_from(reading, first, MAX(reading->viewer->most_nodes / 2, 1));
}

// Makes a table from each node of `pairs`, after `settle`, to its name. If a node has several names, the first counts.
static GHashTable *names_of(const ViewReader *reading, const Values *pairs)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    for (size_t i = pairs->count; i > 0; i -= 2)
        g_hash_table_insert(names, (gpointer)settle(reading, pairs->items[i - 2]), (gpointer)pairs->items[i - 1]);
    return names;
}

static const char *fresh_name(Program *program, GHashTable *taken, const char *stem)
{
    stem = stem ? stem : program->syntax == SYNTAX_REC ? "X" : "x";
    const char *name = stem;
    for (unsigned number = 1; g_hash_table_contains(taken, name); number++)
        name = arena_printf(program->arena, "%s%u", stem, number);
    return name;
}

static void give_names(const ViewReader *reading, const GPtrArray *shared)
{
    Values *names = &reading->viewer->names;
    g_autoptr(GHashTable) earlier = names_of(reading, names);
    g_autoptr(GHashTable) hints = names_of(reading, &reading->stepper->hints);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    values_truncate(names, 0);
    for (int is_new = 0; is_new < 2; is_new++) {
        for (guint i = 0; i < shared->len; i++) {
            const Sight *sight = shared->pdata[i];
            Variable *variable = sight->place->variable;
            const char *name = g_hash_table_lookup(is_new ? hints : earlier, value_node(sight->node));
            if (variable->name || (!name && !is_new))
                continue;
            variable->name = fresh_name(reading->stepper->program, taken, name);
            g_hash_table_add(taken, (gpointer)variable->name);
        }
    }
}

// A node that is being evaluated is read through a graph that lasts for one view, so its name goes to the black hole.
static void remember_names(const ViewReader *reading, const GPtrArray *shared, const Values *stand_ins)
{
    g_autoptr(GHashTable) holes = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < stand_ins->count; i += 2) {
        if (value_is(stand_ins->items[i], NODE_BLACKHOLE))
            g_hash_table_insert(holes, (gpointer)settle(reading, stand_ins->items[i]), (gpointer)stand_ins->items[i]);
    }
    for (guint i = 0; i < shared->len; i++) {
        const Sight *sight = shared->pdata[i];
        Value hole = (Value)g_hash_table_lookup(holes, value_node(sight->node));
        if (!sight->parent && sight->place != reading->body)
            continue; // it is named only for being needed
        values_push(&reading->viewer->names, hole ? hole : sight->node);
        values_push(&reading->viewer->names, (Value)sight->place->variable->name);
    }
}

static bool is_only_name(const Expr *expr)
{
    return expr->kind == EXPR_FUNCTION || expr->kind == EXPR_CONSTANT;
}

TermView view_of(TermViewer *viewer, Value root, Value redex, const Values *stand_ins)
{
    Presenter *presenter = viewer->presenter;
    g_autoptr(GHashTable) replaced = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) sights = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < stand_ins->count; i += 2)
        g_hash_table_insert(replaced, (gpointer)stand_ins->items[i], (gpointer)stand_ins->items[i + 1]);
    ViewReader reading = {viewer, presenter->stepper, replaced, seen, sights, NULL, NULL};
    presenter->read = meet;
    presenter->data = &reading;

    reading.body = meet(&reading, root);
    TermView view = {reading.body, g_array_new(FALSE, FALSE, sizeof(Binding)), NULL};
    read_from(&reading, 0, viewer->most_nodes);
    const Sight *focus = redex ? g_hash_table_lookup(seen, value_node(redex)) : NULL;
    if (redex && (!focus || !focus->expr)) {
        read_around(&reading, redex, stand_ins);
        focus = g_hash_table_lookup(seen, value_node(redex));
    }

    // The nodes are filled in from the last to the first, since a node's expression may be just the variable of a later
    // one.
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    for (guint i = sights->len; i-- > 0;) {
        Sight *sight = sights->pdata[i];
        if (!sight->expr && !value_is(sight->node, NODE_VARIABLE))
            *sight->place = *present_elision(presenter);
        else if (sight->expr && (sight->uses == 1 || is_only_name(sight->expr)))
            *sight->place = *sight->expr;
        else if (sight->expr)
            g_ptr_array_insert(shared, 0, sight);
    }
    give_names(&reading, shared);
    remember_names(&reading, shared, stand_ins);
    view.redex = focus && focus->expr ? focus->place : NULL;
    for (guint i = 0; i < shared->len; i++) {
        const Sight *sight = shared->pdata[i];
        Binding binding = {sight->place->variable, sight->expr};
        g_array_append_val(view.bindings, binding);
        view.redex = sight == focus ? sight->expr : view.redex;
    }
    presenter->data = NULL;
    return view;
}
