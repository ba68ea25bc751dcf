// Host functions for immutable arrays. An array's elements lie in a *store*: a NODE_ARRAY, indexed by offsets from 0. A
// store is never changed; an update makes a new one. Updates come as a list in which offsets and values alternate, with
// the latest first.
#include "frontends/haskell/runtime/hosts.h"
#include "graph/integer.h"

enum { WIDEST_INDEX = 5 }; // components of a tuple

static Value fail_without_store(Machine *machine)
{
    return machine_fail(machine, ERROR_PROGRAM, "a function on arrays is given something else");
}

static bool is_offset(Value store, Value offset)
{
    return value_is(store, NODE_ARRAY) && value_is_small(offset) &&
           (uintptr_t)value_small(offset) < node_number(value_node(store));
}

Node *hs_store_new(Machine *machine, Value size)
{
    if (!value_is_small(size) || (uintptr_t)value_small(size) > NODE_NUMBER_MAX) {
        machine_fail(machine, ERROR_LIMIT, "an array may have at most %u elements", NODE_NUMBER_MAX);
        return NULL;
    }
    size_t count = (size_t)value_small(size);
    return machine_has_room(machine, count * sizeof(Value)) ? node_new(NODE_ARRAY, (uint32_t)count, count) : NULL;
}

// Takes a size, the first elements in reverse, and a value for the others. Returns the store.
static Value make_store(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Node *store = hs_store_new(machine, arguments[0]);
    if (!store)
        return NO_VALUE;
    uint32_t given = 0;
    for (Value cell = arguments[1]; value_is_cons(cell) && given < node_number(store); cell = hs_field(cell, 1))
        given++;
    for (uint32_t i = given; i < node_number(store); i++)
        store->fields[i] = arguments[2];
    for (Value cell = arguments[1]; given > 0; cell = hs_field(cell, 1))
        store->fields[--given] = hs_field(cell, 0);
    return value_of_node(store);
}

// Takes a size and a list. Returns the store of the list's first elements if that many of its cells are evaluated
// already, and otherwise (). It counts a step for each element, so that a function that makes an array does not seem
// cheap.
static Value store_at_once(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    intptr_t missing = value_is_small(arguments[0]) ? value_small(arguments[0]) : -1;
    for (Value cell = value_resolve(arguments[1]); missing > 0 && value_is_cons(cell); cell = hs_field(cell, 1))
        missing--;
    if (missing != 0)
        return VALUE_UNIT;
    Node *store = hs_store_new(machine, arguments[0]);
    if (!store)
        return NO_VALUE;
    Value cell = value_resolve(arguments[1]);
    for (uint32_t i = 0; i < node_number(store); i++, cell = hs_field(cell, 1))
        store->fields[i] = hs_field(cell, 0);
    machine_spend(machine, node_number(store));
    return value_of_node(store);
}

static Value size(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is(arguments[0], NODE_ARRAY))
        return fail_without_store(machine);
    return value_of_small(node_number(value_node(arguments[0])));
}

static Value element(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is(arguments[0], NODE_ARRAY))
        return fail_without_store(machine);
    if (!is_offset(arguments[0], arguments[1]))
        return machine_fail(machine, ERROR_PROGRAM, "Error in array index");
    return hs_field(arguments[0], (uint32_t)value_small(arguments[1]));
}

// The list of a store's elements from an offset on, which it makes a part at a time.
static Value elements_from(Machine *machine, void *data, const Value *arguments)
{
    enum { PART = 64 };
    if (!is_offset(arguments[0], arguments[1]))
        return VALUE_NIL;
    uint32_t first = (uint32_t)value_small(arguments[1]);
    uint32_t end = MIN(first + PART, node_number(value_node(arguments[0])));
    Value rest[] = {arguments[0], value_of_small(end)};
    Value list =
        is_offset(rest[0], rest[1]) ? value_build(hs_primitive(data, "_elementsFrom")->symbol, rest) : VALUE_NIL;
    for (uint32_t i = end; i-- > first;)
        list = value_cons(hs_field(arguments[0], i), list);
    machine_spend(machine, end - first);
    return list;
}

static Value fail_outside(Machine *machine, const Value *bounds, Value index)
{
    if (!value_is_small(bounds[0] & bounds[1] & index))
        return machine_fail(machine, ERROR_PROGRAM, "an index is out of range");
    return machine_fail(machine, ERROR_PROGRAM,
                        "the index %" G_GINTPTR_FORMAT " is out of range (%" G_GINTPTR_FORMAT ",%" G_GINTPTR_FORMAT ")",
                        value_small(index), value_small(bounds[0]), value_small(bounds[1]));
}

static inline Value ordinal(const Machine *machine, Value value)
{
    return value_is_small(value) ? value : hs_ordinal(machine, value);
}

// Takes an offset in the outer dimensions, the bounds of one more dimension, and an index in it. Returns the offset in
// all of them.
static Value position(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value outer = arguments[0];
    Value low = ordinal(machine, arguments[1]);
    Value high = ordinal(machine, arguments[2]);
    Value index = ordinal(machine, arguments[3]);
    if (value_is_small(outer & low & high & index)) {
        intptr_t inner = value_small(index) - value_small(low);
        intptr_t extent = value_small(high) - value_small(low);
        intptr_t offset = 0;
        if (inner >= 0 && inner <= extent && extent < SMALL_MAX &&
            !__builtin_mul_overflow(value_small(outer), extent + 1, &offset) && offset <= SMALL_MAX - inner)
            return value_of_small(offset + inner);
    }
    if (!value_is_integer(outer) || low == NO_VALUE || high == NO_VALUE || index == NO_VALUE)
        return machine_fail(machine, ERROR_PROGRAM, "an index does not have the form of its bounds");
    if (integer_compare(low, index) > 0 || integer_compare(index, high) > 0)
        return fail_outside(machine, &arguments[1], arguments[3]);
    Value extent = integer_compute(mpz_add, integer_compute(mpz_sub, high, low), value_of_small(1));
    return integer_compute(mpz_add, integer_compute(mpz_mul, outer, extent), integer_compute(mpz_sub, index, low));
}

// Adds a dimension to `offset`. Fails unless its bounds and the index are small integers or characters, and in order.
static inline bool add_dimension(Value low, Value high, Value index, uint64_t *offset)
{
    bool are_small = value_is_small(low & high & index);
    if (!are_small && !(value_is_character(low) && value_is_character(high) && value_is_character(index)))
        return false;
    if ((intptr_t)index < (intptr_t)low || (intptr_t)index > (intptr_t)high)
        return false;
    unsigned shift = are_small ? 1 : TAG_BITS;
    uint64_t extent = (high - low) >> shift;
    *offset = *offset * (extent + 1) + ((index - low) >> shift);
    return extent <= NODE_NUMBER_MAX && *offset <= NODE_NUMBER_MAX;
}

// The same for each component of a tuple.
static bool add_dimensions(const Machine *machine, Value low, Value high, Value index, uint64_t *offset)
{
    if (!value_is(low, NODE_CONSTRUCTOR) || !value_is_node(high) || !value_is_node(index) ||
        value_node(high)->head != value_node(low)->head || value_node(index)->head != value_node(low)->head)
        return false;
    const Symbol *symbol = symbols_get(machine_program(machine)->symbols, node_number(value_node(low)));
    bool fits = symbol->notation == NOTATION_TUPLE && symbol->arity <= WIDEST_INDEX;
    for (uint32_t i = 0; fits && i < symbol->arity; i++)
        fits = add_dimension(hs_field(low, i), hs_field(high, i), hs_field(index, i), offset);
    return fits;
}

// Takes a store, its bounds, an index, and a fallback function of those four, and returns the element. The fallback is
// called for an index that is out of range, of another type, or not yet fully evaluated.
static Value element_at(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value store = arguments[0];
    Value low = arguments[1];
    Value high = arguments[2];
    Value index = arguments[3];
    uint64_t offset = 0;
    bool is_found = value_is_node(low) ? add_dimensions(machine, low, high, index, &offset)
                                       : add_dimension(low, high, index, &offset);
    if (is_found && is_offset(store, value_of_small((intptr_t)offset)))
        return hs_field(store, (uint32_t)offset);
    return value_build(program_applier(machine_program(machine), 4)->symbol,
                       (Value[]){arguments[4], store, low, high, index});
}

// As `position`, but the fifth argument is a function of the other four, which is called where `add_dimension` fails.
static Value offset_or(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    uint64_t offset = value_is_small(arguments[0]) ? (uint64_t)value_small(arguments[0]) : UINT64_MAX;
    if (offset <= NODE_NUMBER_MAX && add_dimension(arguments[1], arguments[2], arguments[3], &offset))
        return value_of_small((intptr_t)offset);
    return value_build(program_applier(machine_program(machine), 4)->symbol,
                       (Value[]){arguments[4], arguments[0], arguments[1], arguments[2], arguments[3]});
}

// Takes the earlier changes, an offset and a value, and returns the list with that change in front.
static Value add_change(G_GNUC_UNUSED Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_cons(arguments[1], value_cons(arguments[2], arguments[0]));
}

// A store as large as `old`, with the list of the values that `changes` give each offset, or with just the latest.
// An offset without a change has NO_VALUE.
static Node *scatter(Machine *machine, Value old, Value changes, bool as_lists)
{
    Value count = size(machine, NULL, &old);
    Node *store = count != NO_VALUE ? hs_store_new(machine, count) : NULL;
    for (; store && value_is_cons(changes); changes = hs_field(hs_field(changes, 1), 1)) {
        if (!is_offset(old, hs_field(changes, 0)) || !value_is_cons(hs_field(changes, 1))) {
            fail_without_store(machine);
            return NULL;
        }
        Value *slot = &store->fields[value_small(hs_field(changes, 0))];
        Value value = hs_field(hs_field(changes, 1), 0);
        if (as_lists)
            *slot = value_cons(value, *slot != NO_VALUE ? *slot : VALUE_NIL);
        else if (*slot == NO_VALUE)
            *slot = value;
    }
    return store;
}

static Value replace(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Node *store = scatter(machine, arguments[0], arguments[1], false);
    for (uint32_t i = 0; store && i < node_number(store); i++) {
        if (store->fields[i] == NO_VALUE)
            store->fields[i] = value_node(arguments[0])->fields[i];
    }
    return value_of_node(store);
}

// Returns a triple for each offset that has changes: the offset, its present element, and the new values in order.
static Value group_changes(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    const Node *lists = scatter(machine, arguments[0], arguments[1], true);
    if (!lists)
        return NO_VALUE;
    const Symbol *triple = symbols_tuple(machine_program(machine)->symbols, 3);
    Value groups = VALUE_NIL;
    for (uint32_t i = node_number(lists); i-- > 0;) {
        if (lists->fields[i] != NO_VALUE)
            groups = value_cons(
                value_build(triple, (Value[]){value_of_small(i), hs_field(arguments[0], i), lists->fields[i]}), groups);
    }
    return groups;
}

const HsHost hs_array_hosts[] = {
    {"_store", 3, 2, make_store, .harmless = false},
    {"_storeAtOnce", 2, 1, store_at_once, .harmless = false},
    {"_elementAt", 5, 4, element_at, .harmless = true, .indexes = true},
    {"_size", 1, 1, size, .harmless = true},
    {"_element", 2, 2, element, .harmless = true},
    {"_elementsFrom", 2, 2, elements_from, .harmless = true},
    {"_position", 4, 4, position, .harmless = true},
    {"_offsetOr", 5, 4, offset_or, .harmless = true},
    {"_addChange", 3, 2, add_change, .harmless = true},
    {"_replace", 2, 2, replace, .harmless = false},
    {"_groupChanges", 2, 2, group_changes, .harmless = false},
    {0},
};
