// Structural comparison, as lazy as derived Eq and Ord instances are. It walks what is already evaluated in a loop,
// and at anything else returns a call of itself that evaluates that first; the pairs still to compare are a list.
#include "graph/real.h"
#include "strategies/machine/state.h"

enum {
    PAIRS_AT_A_TIME = 512, // limits are checked after so many pairs, since the data may be cyclic
    MOST_NEAR_PAIRS = 8,
};

typedef struct {
    Primitive primitive;
    Function *rest; // compares one pair, and then a list that holds both sides of each further pair
} Comparer;

static inline Value verdict(Primitive primitive, int order)
{
    switch (primitive) {
    case PRIMITIVE_EQUAL:
        return value_of_bool(order == 0);
    case PRIMITIVE_NOT_EQUAL:
        return value_of_bool(order != 0);
    case PRIMITIVE_LESS:
        return value_of_bool(order < 0);
    case PRIMITIVE_LESS_EQUAL:
        return value_of_bool(order <= 0);
    case PRIMITIVE_GREATER:
        return value_of_bool(order > 0);
    case PRIMITIVE_GREATER_EQUAL:
        return value_of_bool(order >= 0);
    default:
        return VALUE_ATOM(SYMBOL_EQ + (order > 0) - (order < 0));
    }
}

// Constructors are in the order of their symbols. Values of different types are in some fixed order.
static intptr_t rank_of(Value value)
{
    if (!value_is_node(value))
        return (intptr_t)value;
    return value_is(value, NODE_CONSTRUCTOR) ? (intptr_t)VALUE_ATOM(node_number(value_node(value)))
                                             : value_node(value)->head;
}

static inline int compare_heads(Value left, Value right)
{
    if (!value_is_node(left) && !value_is_node(right))
        return ((intptr_t)left > (intptr_t)right) - ((intptr_t)left < (intptr_t)right);
    if (value_is_real(left) && value_is_real(right)) // with a NaN the first is the greater, as `compare` has it
        return real_of(left) < real_of(right) ? -1 : real_of(left) != real_of(right);
    if (value_is(left, NODE_BIGNUM) ? value_is_integer(right) : value_is(right, NODE_BIGNUM) && value_is_integer(left))
        return integer_compare(left, right);
    return (rank_of(left) > rank_of(right)) - (rank_of(left) < rank_of(right));
}

// The pairs that are still to be compared. The next few are near at hand, so that most comparisons allocate nothing.
typedef struct {
    Value list; // the two sides of each pair in turn
    uint32_t count;
    Value near[MOST_NEAR_PAIRS][2]; // they come before the list, the last one first
} Agenda;

static void put_in_list(Agenda *agenda)
{
    for (uint32_t i = 0; i < agenda->count; i++)
        agenda->list = value_cons(agenda->near[i][0], value_cons(agenda->near[i][1], agenda->list));
    agenda->count = 0;
}

static inline void postpone(Agenda *agenda, Value left, Value right)
{
    if (agenda->count == MOST_NEAR_PAIRS)
        put_in_list(agenda);
    agenda->near[agenda->count][0] = left;
    agenda->near[agenda->count++][1] = right;
}

static inline bool take_next(Agenda *agenda, Value *left, Value *right)
{
    if (agenda->count > 0) {
        *left = agenda->near[--agenda->count][0];
        *right = agenda->near[agenda->count][1];
        return true;
    }
    if (agenda->list == VALUE_NIL)
        return false;
    const Value *first = value_node(agenda->list)->fields;
    *left = first[0];
    *right = value_node(first[1])->fields[0];
    agenda->list = value_node(first[1])->fields[1];
    return true;
}

static inline bool same_atom(Value left, Value right)
{
    left = value_resolve(left);
    return !value_is_node(left) && left == value_resolve(right);
}

// Moves on to the first fields of two like nodes that may differ, and postpones the others.
static inline void descend(Agenda *agenda, Value *left, Value *right, uint32_t size, bool reversed)
{
    const Value *lefts = value_node(reversed ? *right : *left)->fields;
    const Value *rights = value_node(reversed ? *left : *right)->fields;
    uint32_t first = 0;
    while (first + 1 < size && same_atom(lefts[first], rights[first]))
        first++;
    for (uint32_t i = size - 1; i > first; i--)
        postpone(agenda, lefts[i], rights[i]);
    *left = lefts[first];
    *right = rights[first];
}

// Returns the symbol of an evaluated value, or NULL.
static inline const Symbol *symbol_of(const Symbols *symbols, Value value)
{
    if (value_is_atom(value))
        return symbols_get(symbols, (uint32_t)(value >> TAG_BITS));
    return value_is(value, NODE_CONSTRUCTOR) ? symbols_get(symbols, node_number(value_node(value))) : NULL;
}

static inline bool is_word(Value value)
{
    return value_is_small(value) || value_is_character(value);
}

// Passes the equal starts of two strings or lists of numbers, which is the commonest case, up to `most` cells.
static inline int64_t pass_equal_cells(Value *left, Value *right, int64_t most)
{
    int64_t count = 0;
    for (; count < most && value_is_cons(*left) && value_is_cons(*right) && *left != *right; count++) {
        Value first = value_node(*left)->fields[0];
        if (value_is_node(first) || first != value_node(*right)->fields[0])
            break;
        *left = value_resolve(value_node(*left)->fields[1]);
        *right = value_resolve(value_node(*right)->fields[1]);
    }
    return count;
}

// Each pair is a step, and the first is the call's own.
static Value compare(Machine *machine, const Comparer *comparison, Value left, Value right, Value further)
{
    const Program *program = machine->program;
    Agenda agenda;
    agenda.list = further;
    agenda.count = 0;
    int64_t pairs = 0;
    int order = 0;
    for (bool goes_on = true; goes_on;) {
        left = value_resolve(left);
        right = value_resolve(right);
        pairs += pass_equal_cells(&left, &right, PAIRS_AT_A_TIME - pairs);
        bool identical = program->total && left == right;
        if (pairs == PAIRS_AT_A_TIME || (!identical && (!value_is_evaluated(left) || !value_is_evaluated(right)))) {
            machine->fuel -= pairs - 1;
            put_in_list(&agenda);
            return value_build(comparison->rest->symbol, (Value[]){left, right, agenda.list});
        }
        pairs++;
        const Symbol *symbol = identical || is_word(left) ? NULL : symbol_of(program->symbols, left);
        if (symbol && symbol->role == ROLE_PARTIAL) {
            machine->fuel -= pairs - 1;
            return machine_fail(machine, ERROR_PROGRAM, "functions cannot be compared, and '%s' is one", symbol->name);
        }
        bool is_alike = !identical && value_is_node(left | right) && value_node(left)->head == value_node(right)->head;
        uint32_t size = !is_alike ? 0 : symbol ? symbol->arity : node_size(program->symbols, value_node(left));
        if (size > 0) {
            descend(&agenda, &left, &right, size, symbol && symbol->reversed);
        } else {
            order = identical ? 0 : compare_heads(left, right);
            goes_on = order == 0 && take_next(&agenda, &left, &right);
        }
    }
    machine->fuel -= pairs - 1;
    return verdict(comparison->primitive, order);
}

static Value compare_rest(Machine *machine, void *data, const Value *arguments)
{
    return compare(machine, data, arguments[0], arguments[1], arguments[2]);
}

// Moves two like constructors on to the fields that decide, if those and all before them are numbers or characters, as
// in a pair of coordinates.
static inline bool finds_deciding_words(const Symbols *symbols, Value *left, Value *right)
{
    if (!value_is_node(*left | *right) || *left == *right || value_node(*left)->head != value_node(*right)->head)
        return false;
    const Symbol *symbol = symbol_of(symbols, *left);
    if (!symbol || symbol->role != ROLE_CONSTRUCTOR || symbol->reversed)
        return false;
    for (uint32_t i = 0;; i++) {
        Value first = value_resolve(value_node(*left)->fields[i]);
        Value second = value_resolve(value_node(*right)->fields[i]);
        if (!is_word(first) || !is_word(second))
            return false;
        if (first != second || i + 1 == symbol->arity) {
            *left = first;
            *right = second;
            return true;
        }
    }
}

static Value compare_first(Machine *machine, void *data, const Value *arguments)
{
    const Comparer *comparison = data;
    Value left = arguments[0];
    Value right = arguments[1];
    if (finds_deciding_words(machine->program->symbols, &left, &right))
        machine->fuel--;
    else if (!is_word(left) || !is_word(right))
        return compare(machine, comparison, left, right, VALUE_NIL);
    return verdict(comparison->primitive, ((intptr_t)left > (intptr_t)right) - ((intptr_t)left < (intptr_t)right));
}

void program_add_comparisons(Program *program)
{
    for (Primitive primitive = PRIMITIVE_EQUAL; primitive <= PRIMITIVE_COMPARE && !program->comparisons[primitive];
         primitive++) {
        const char *name = program->primitives[primitive]->name;
        Comparer *comparison = ARENA_NEW(program->arena, Comparer, 1);
        comparison->primitive = primitive;
        comparison->rest =
            program_add_host(program, arena_printf(program->arena, "%s, then", name), 3, 2, compare_rest, comparison);
        program->comparisons[primitive] = program_add_host(program, name, 2, 2, compare_first, comparison);
        comparison->rest->harmless = program->comparisons[primitive]->harmless = true;
    }
}
