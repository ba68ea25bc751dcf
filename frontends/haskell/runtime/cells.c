// Host functions for *cells*, the mutable store of a reference or of an array. Cells are a record, so a key or a rule
// takes them by identity and never looks inside, and no template copies them. That is right only while they hold no
// variable of a derivation. They do not, because the driver of actions runs outside all derivations, and `runST` starts
// only once its action is closed.
//
// None of these functions is `harmless` (see rules/program.h), and the library calls them only from that driver and
// from `runST`.
#include <string.h>

#include "frontends/haskell/runtime/hosts.h"

typedef struct {
    Record record;
    Node *store; // a NODE_ARRAY
} Cells;

Value *hs_cell(Machine *machine, Value cells, Value offset)
{
    const Cells *record = hs_record_of(cells, HS_RECORD_CELLS);
    if (record && value_is_small(offset) && (uintptr_t)value_small(offset) < node_number(record->store))
        return &record->store->fields[value_small(offset)];
    machine_fail(machine, ERROR_PROGRAM, "Error in array index");
    return NULL;
}

static Value cells_around(Machine *machine, const HsRuntime *runtime, Node *store)
{
    if (!store)
        return NO_VALUE;
    Cells *cells = hs_record_new(HS_RECORD_CELLS, sizeof *cells);
    cells->store = store;
    return hs_return(machine, runtime, value_of_record(cells));
}

static Node *copy_of(Machine *machine, const Node *store)
{
    Node *copy = hs_store_new(machine, value_of_small(node_number(store)));
    if (copy)
        memcpy(copy->fields, store->fields, node_number(store) * sizeof(Value));
    return copy;
}

// Takes a size and the value that each cell starts with.
static Value make(Machine *machine, void *data, const Value *arguments)
{
    Node *store = hs_store_new(machine, arguments[0]);
    for (uint32_t i = 0; store && i < node_number(store); i++)
        store->fields[i] = value_resolve(arguments[1]);
    return cells_around(machine, data, store);
}

static Value get(Machine *machine, void *data, const Value *arguments)
{
    const Value *cell = hs_cell(machine, arguments[0], arguments[1]);
    return cell ? hs_return(machine, data, value_resolve(*cell)) : NO_VALUE;
}

static Value set(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value *cell = hs_cell(machine, arguments[0], arguments[1]);
    if (cell)
        *cell = value_resolve(arguments[2]);
    return cell ? VALUE_UNIT : NO_VALUE;
}

static Value thaw(Machine *machine, void *data, const Value *arguments)
{
    if (!value_is(arguments[0], NODE_ARRAY))
        return hs_fail_on_type(machine);
    return cells_around(machine, data, copy_of(machine, value_node(arguments[0])));
}

static Value freeze(Machine *machine, void *data, const Value *arguments)
{
    const Cells *cells = hs_record_of(arguments[0], HS_RECORD_CELLS);
    return cells ? hs_return(machine, data, value_of_node(copy_of(machine, cells->store))) : hs_fail_on_type(machine);
}

// Returns the store without copying it, so nothing may change these cells afterwards.
static Value finish(Machine *machine, void *data, const Value *arguments)
{
    const Cells *cells = hs_record_of(arguments[0], HS_RECORD_CELLS);
    return cells ? hs_return(machine, data, value_of_node(cells->store)) : hs_fail_on_type(machine);
}

static Value are_same(G_GNUC_UNUSED Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_of_bool(arguments[0] == arguments[1]);
}

// Takes an action and the function that performs it.
static Value start_thread(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_build(program_applier(machine_program(machine), 1)->symbol, (Value[]){arguments[1], arguments[0]});
}

const HsHost hs_cell_hosts[] = {
    {"_newCells", 3, 1, make, .harmless = false},
    {"_get", 2, 2, get, .harmless = false},
    {"_set", 3, 2, set, .harmless = false},
    {"_thaw", 2, 1, thaw, .harmless = false},
    {"_freeze", 2, 1, freeze, .harmless = false},
    {"_finish", 2, 1, finish, .harmless = false},
    {"_sameCells", 2, 2, are_same, .harmless = false},
    {"_runST", 2, 1, start_thread, .needs_closed = true},
    {0},
};
