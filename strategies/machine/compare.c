// Structural comparison, as lazy as derived Eq and Ord instances are. It walks what is already evaluated in a loop,
// and at anything else returns a call of itself that evaluates that first; the pairs still to compare are a list.
#include "graph/real.h"
#include "strategies/machine/state.h"

enum { PAIRS_AT_A_TIME = 512 }; // then limits are checked: the data may be cyclic

typedef struct {
    Primitive primitive;
    Function *rest; // of a pair, and a list that holds the two sides of each further pair in turn
} Comparison;

static Value verdict(Primitive primitive, int order)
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

static int compare_heads(Value left, Value right)
{
    if (!value_is_node(left) && !value_is_node(right))
        return ((intptr_t)left > (intptr_t)right) - ((intptr_t)left < (intptr_t)right);
    if (value_is_real(left) && value_is_real(right)) // with a NaN the first is the greater, as `compare` has it
        return real_of(left) < real_of(right) ? -1 : real_of(left) != real_of(right);
    if (value_is(left, NODE_BIGNUM) ? value_is_integer(right) : value_is(right, NODE_BIGNUM) && value_is_integer(left))
        return integer_compare(left, right);
    return (rank_of(left) > rank_of(right)) - (rank_of(left) < rank_of(right));
}

// Of an evaluated value, or NULL.
static const Symbol *symbol_of(const Symbols *symbols, Value value)
{
    if (value_is_atom(value))
        return symbols_get(symbols, (uint32_t)(value >> TAG_BITS));
    return value_is(value, NODE_CONSTRUCTOR) ? symbols_get(symbols, node_number(value_node(value))) : NULL;
}

static bool same_atom(Value left, Value right)
{
    left = value_resolve(left);
    return !value_is_node(left) && left == value_resolve(right);
}

// Moves on to the first fields of two equal constructors that may differ, and puts the others on the list.
static void descend(Value *state, uint32_t size, bool reversed)
{
    const Value *left = value_node(state[reversed])->fields;
    const Value *right = value_node(state[!reversed])->fields;
    uint32_t first = 0;
    while (first + 1 < size && same_atom(left[first], right[first]))
        first++;
    for (uint32_t i = size - 1; i > first; i--)
        state[2] = value_cons(left[i], value_cons(right[i], state[2]));
    state[0] = left[first];
    state[1] = right[first];
}

static bool is_word(Value value)
{
    return value_is_small(value) || value_is_character(value);
}

// The commonest case, without allocating: constructors of two fields whose first are numbers or characters, as in
// strings, and those of one field, as in numerals. Counts the pairs that it passes, and returns an order if it finds
// one.
static int walk_chains(const Program *program, Value *state, unsigned *pairs)
{
    Value left = value_resolve(state[0]);
    Value right = value_resolve(state[1]);
    uint32_t known = 0; // the head that `arity` is of
    uint32_t arity = 0;
    unsigned count = *pairs;
    int order = 0;
    while (count + 2 < PAIRS_AT_A_TIME && value_is_node(left | right) && left != right &&
           value_node(left)->head == value_node(right)->head) {
        if (value_node(left)->head != known) {
            const Symbol *symbol = symbol_of(program->symbols, left);
            if (!symbol || symbol->role != ROLE_CONSTRUCTOR || symbol->reversed || symbol->arity > 2)
                break;
            known = value_node(left)->head;
            arity = symbol->arity;
        }
        Value first = value_resolve(value_node(left)->fields[0]);
        Value other = value_resolve(value_node(right)->fields[0]);
        if (arity == 2 && !(is_word(first) && is_word(other)))
            break;
        count++;
        if (arity == 2 && first != other) {
            order = (intptr_t)first < (intptr_t)other ? -1 : 1;
            count++;
            break;
        }
        left = arity == 2 ? value_resolve(value_node(left)->fields[1]) : first;
        right = arity == 2 ? value_resolve(value_node(right)->fields[1]) : other;
    }
    state[0] = left;
    state[1] = right;
    *pairs = count;
    return order;
}

static Value compare_rest(Machine *machine, void *data, const Value *arguments)
{
    const Comparison *comparison = data;
    const Program *program = machine->program;
    Value state[] = {arguments[0], arguments[1], arguments[2]};
    for (unsigned pairs = 0; pairs < PAIRS_AT_A_TIME; pairs++) {
        unsigned before = MAX(pairs, 1); // the first pair's step is the call's own
        int order = walk_chains(program, state, &pairs);
        machine->fuel -= MAX(pairs, 1) - before;
        if (order != 0)
            return verdict(comparison->primitive, order);

        Value left = state[0];
        Value right = state[1];
        bool identical = program->total && left == right;
        if (!identical && (!value_is_evaluated(left) || !value_is_evaluated(right)))
            break;
        machine->fuel -= pairs > 0;
        const Symbol *symbol = identical ? NULL : symbol_of(program->symbols, left);
        if (symbol && symbol->role == ROLE_PARTIAL)
            return machine_fail(machine, ERROR_PROGRAM, "functions cannot be compared, and '%s' is one", symbol->name);
        bool is_alike = symbol && value_is_node(left | right) && value_node(left)->head == value_node(right)->head;
        order = identical || is_alike ? 0 : compare_heads(left, right);
        if (order != 0)
            return verdict(comparison->primitive, order);

        uint32_t size = is_alike ? symbol->arity : 0;
        if (!is_alike && !identical && value_is_node(left | right))
            size = node_size(program->symbols, value_node(left));
        if (size > 0) {
            descend(state, size, symbol && symbol->reversed);
        } else if (state[2] == VALUE_NIL) {
            return verdict(comparison->primitive, 0);
        } else {
            for (unsigned side = 0; side < 2; side++) {
                state[side] = value_node(state[2])->fields[0];
                state[2] = value_node(state[2])->fields[1];
            }
        }
    }
    return value_build(comparison->rest->symbol, state);
}

static Value compare_first(Machine *machine, void *data, const Value *arguments)
{
    return compare_rest(machine, data, (Value[]){arguments[0], arguments[1], VALUE_NIL});
}

void program_add_comparisons(Program *program)
{
    for (Primitive primitive = PRIMITIVE_EQUAL; primitive <= PRIMITIVE_COMPARE && !program->comparisons[primitive];
         primitive++) {
        const char *name = program->primitives[primitive]->name;
        Comparison *comparison = ARENA_NEW(program->arena, Comparison, 1);
        comparison->primitive = primitive;
        comparison->rest =
            program_add_host(program, arena_printf(program->arena, "%s, then", name), 3, 2, compare_rest, comparison);
        program->comparisons[primitive] = program_add_host(program, name, 2, 2, compare_first, comparison);
        comparison->rest->harmless = program->comparisons[primitive]->harmless = true;
    }
}
