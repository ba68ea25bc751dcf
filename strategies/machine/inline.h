// The parts of instructions that are functions, which the interpreter inlines.
#pragma once
#include "graph/real.h"
#include "strategies/machine/state.h"

enum { LARGEST_BYTES_AHEAD = 256 };

static inline Routine *routine_at(const Machine *machine, uint32_t symbol)
{
    return G_LIKELY(symbol < machine->routine_count) ? machine->routines[symbol] : NULL;
}

static inline bool is_ahead(const Machine *machine)
{
    return machine->extension && machine->extension->ahead;
}

static inline bool may_be_open(const Machine *machine, Value value)
{
    Extension *extension = machine->extension;
    return extension && extension->is_closed && !extension->is_closed(extension, value);
}

static inline bool are_reals(Value left, Value right)
{
    return value_is_node(left | right) && value_is_real(left) && value_node(left)->head == value_node(right)->head;
}

// A double is so much wider than a float that rounding this result again gives the right Float.
static inline double real_compute(Primitive primitive, double left, double right)
{
    if (primitive <= PRIMITIVE_SUBTRACT)
        return primitive == PRIMITIVE_ADD ? left + right : left - right;
    return primitive == PRIMITIVE_MULTIPLY ? left * right : left / right;
}

static inline bool real_test(Primitive primitive, double left, double right)
{
    switch (primitive) {
    case PRIMITIVE_EQUAL:
        return left == right;
    case PRIMITIVE_NOT_EQUAL:
        return left != right;
    case PRIMITIVE_LESS:
        return left < right;
    case PRIMITIVE_LESS_EQUAL:
        return left <= right;
    case PRIMITIVE_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

// Whether a number is too large to compute with ahead of need. Squaring a few dozen times fills any memory, in too few
// steps for a limit on steps to notice.
static inline bool is_large(Value value)
{
    return value_is(value, NODE_BIGNUM) && integer_bytes(value) > LARGEST_BYTES_AHEAD;
}

// Whether arithmetic that is not that of small integers can be done in 64 bits, and cannot fail.
static inline bool is_wide_operation(const Function *operation, Value left, Value right)
{
    if (!primitive_is_division(operation->primitive))
        return operation->wraps && value_is_integer(left) && value_is_integer(right);
    return value_is_integer(left) && integer_fits_64_bits(left) && value_is_small(right) &&
           (uintptr_t)(value_small(right) + 1) > 1;
}

static inline Value switched_on(Value value)
{
    return value_is(value, NODE_CONSTRUCTOR) ? VALUE_ATOM(node_number(value_node(value))) : value;
}

static inline const Word *search(const Word *table, Value value, const Word *otherwise)
{
    const Word *entry = table + table->number + 1;
    for (intptr_t left = table->number; left > 1; left -= left / 2)
        entry += entry[left / 2].value <= value ? left / 2 : 0;
    return entry->value == value ? entry[-table->number].target : otherwise;
}

// Returns an array's element without a call. It returns NO_VALUE unless the bounds and the index are small integers in
// order, and the element is there and evaluated.
static inline Value element_at_once(Value array, Value low, Value high, Value index)
{
    Value offset = (index - low) >> 1;
    if (!value_is_small(low & high & index) || (intptr_t)index < (intptr_t)low || (intptr_t)index > (intptr_t)high ||
        !value_is(array, NODE_ARRAY) || offset >= node_number(value_node(array)))
        return NO_VALUE;
    Value element = value_node(array)->fields[offset];
    if (value_is(element, NODE_INDIRECTION))
        element = value_node(element)->fields[0];
    return value_is_evaluated(element) ? element : NO_VALUE;
}

// Moves a thunk's arguments to `frame`, and leaves a black hole that keeps nothing alive.
static inline void empty_thunk(Node *thunk, uint32_t arity, Value *frame)
{
    thunk->head += NODE_BLACKHOLE - NODE_THUNK;
    frame[0] = thunk->fields[0];
    thunk->fields[0] = NO_VALUE;
    if (arity <= NARROW_FIELDS)
        return;
    frame[1] = thunk->fields[1];
    frame[2] = thunk->fields[2];
    thunk->fields[1] = thunk->fields[2] = NO_VALUE;
    for (uint32_t i = WIDE_FIELDS; i < arity; i++) {
        frame[i] = thunk->fields[i];
        thunk->fields[i] = NO_VALUE;
    }
}
