#include "strategies/transform/specialize/compute.h"

#include "rules/effects.h"

enum {
    NEW_NODES = 5000, // that a result may have beyond those of its arguments
    LARGEST_CLOSED = 500 * 1000,
    FEW_STEPS = 20 * 1000,
    FULL_BUDGETS = 10, // after that many in all, each question gets a few steps
    MOST_CUTS = 8,
    MEMORY_BYTES = 128 << 20,
};

struct Computer {
    Terms *terms;
    Machine *machine;
    GHashTable *answers; // a function and closed arguments, as bytes, to a Computed
    unsigned timeouts;   // each quarters the budget of those that follow, which are likely to be of its kind
    GError *error;
};

Computer *computer_new(Terms *terms)
{
    Computer *computer = g_new0(Computer, 1);
    computer->terms = terms;
    computer->machine = machine_new(terms->program, &terms->how->limits);
    computer->answers = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    return computer;
}

void computer_free(Computer *computer)
{
    g_clear_error(&computer->error);
    g_hash_table_unref(computer->answers);
    machine_free(computer->machine);
    g_free(computer);
}

static void allow(Computer *computer, uint64_t steps)
{
    const Limits *given = &computer->terms->how->limits;
    uint64_t spent = machine_counters(computer->machine)->steps;
    if (spent / FULL_BUDGETS > given->steps)
        steps = MIN(steps, FEW_STEPS / FULL_BUDGETS);
    Limits *limits = machine_limits(computer->machine);
    limits->steps = spent + MIN(steps, UNLIMITED - spent);
    limits->memory = MIN(given->memory, heap_size() + MEMORY_BYTES);
    g_clear_error(&computer->error);
}

typedef struct {
    Computer *computer;
    GHashTable *read; // a node to its term
    uint32_t room;
    ComputedKind trouble;
} Reading;

// Evaluates all of `value`. Returns NULL, having said why, if that gives no closed term.
static Term *read_term(Reading *reading, Value value)
{
    Computer *computer = reading->computer;
    value = value_resolve(value);
    if (!value_is_evaluated(value) &&
        machine_reduce(computer->machine, value, &value, &computer->error) != REDUCTION_DONE) {
        reading->trouble =
            g_error_matches(computer->error, ATONCE_ERROR, ERROR_LIMIT) ? COMPUTED_TOO_SLOW : COMPUTED_PART;
        return NULL;
    }
    Term *term = term_find(computer->terms, value);
    if (term || (term = g_hash_table_lookup(reading->read, GSIZE_TO_POINTER(value))))
        return term;
    if (!value_is_node(value))
        return term_leaf(computer->terms, value, 0, NULL);
    if (reading->room == 0) {
        reading->trouble = COMPUTED_TOO_LARGE;
        return NULL;
    }
    reading->room--;

    const Symbols *symbols = computer->terms->program->symbols;
    uint32_t count = node_size(symbols, value_node(value));
    g_autofree Term **fields = g_new(Term *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!(fields[i] = read_term(reading, value_node(value)->fields[i])))
            return NULL;
    }
    const Symbol *symbol = value_symbol(symbols, value);
    term = symbol ? term_build(computer->terms, symbol, fields) : term_leaf(computer->terms, value, count, fields);
    g_hash_table_insert(reading->read, GSIZE_TO_POINTER(value), term);
    return term;
}

static Computed read_whole(Computer *computer, Value value, uint32_t room)
{
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    Reading reading = {computer, read, room, COMPUTED_ALL};
    Values root = {0}; // so that no address in the table is used again
    values_push(&root, value);
    Term *term = read_term(&reading, value);
    values_truncate(&root, 0);
    if (term && term->size / 3 > room)
        return (Computed){.kind = COMPUTED_TOO_LARGE};
    return (Computed){term && term->is_private ? COMPUTED_PART : reading.trouble, term, NULL};
}

Term *compute_constant(Computer *computer, Value constant)
{
    Term *term = term_find(computer->terms, constant);
    if (!term && (term = read_whole(computer, constant, LARGEST_CLOSED).term))
        term_remember(computer->terms, constant, term);
    return term;
}

// A variable's number is its unknown's place in `unknowns`.
static Value graph_of(const Symbol *symbol, Term *const *fields, GPtrArray *unknowns)
{
    if (symbol->arity == 0)
        return value_build(symbol, NULL);
    Node *node = node_new(symbol->role == ROLE_FUNCTION ? NODE_THUNK : NODE_CONSTRUCTOR, symbol->id, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const Term *field = fields[i];
        if (field->unknown) {
            node->fields[i] = value_of_node(node_new(NODE_VARIABLE, unknowns->len, 1));
            g_ptr_array_add(unknowns, field->unknown);
        } else {
            node->fields[i] = field->value ? field->value : graph_of(field->symbol, field->fields, unknowns);
        }
    }
    return value_of_node(node);
}

static Computed evaluate(Computer *computer, Function *function, Term *const *arguments)
{
    if (effects_possible(computer->terms->program, function))
        return (Computed){.kind = COMPUTED_PART};
    uint64_t steps = computer->terms->how->limits.steps;
    allow(computer, MAX(steps >> 2 * MIN(computer->timeouts, MOST_CUTS), MIN(steps, FEW_STEPS)));
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
    Value value;
    Reduction reduction =
        machine_reduce(computer->machine, graph_of(function->symbol, arguments, unknowns), &value, &computer->error);
    if (reduction == REDUCTION_STUCK)
        return (Computed){.kind = COMPUTED_PART};
    if (reduction == REDUCTION_FAILED && computer->error->code != ERROR_PROGRAM)
        return (Computed){.kind = COMPUTED_TOO_SLOW};
    if (reduction == REDUCTION_FAILED && machine_take_fault(computer->machine).kind == FAULT_THROWN)
        return (Computed){.kind = COMPUTED_PART};
    if (reduction == REDUCTION_FAILED)
        return (Computed){COMPUTED_FAILURE, NULL, arena_string(computer->terms->lasting, computer->error->message)};

    uint32_t room = NEW_NODES;
    for (uint32_t i = 0; i < function->arity; i++)
        room = MIN(room + arguments[i]->size, LARGEST_CLOSED / 3);
    return read_whole(computer, value, room);
}

Computed compute_call(Computer *computer, Function *function, Term *const *arguments)
{
    g_autofree const void **words = g_new(const void *, function->arity + 1);
    words[0] = function;
    for (uint32_t i = 0; i < function->arity; i++) {
        if (!arguments[i]->value)
            return evaluate(computer, function, arguments);
        words[i + 1] = arguments[i];
    }
    g_autoptr(GBytes) question = g_bytes_new(words, (function->arity + 1) * sizeof *words);
    const Computed *answer = g_hash_table_lookup(computer->answers, question);
    if (answer)
        return *answer;
    Computed computed = evaluate(computer, function, arguments);
    computer->timeouts += computed.kind == COMPUTED_TOO_SLOW;
    g_hash_table_insert(computer->answers, g_steal_pointer(&question),
                        arena_copy(computer->terms->lasting, &computed, sizeof computed));
    return computed;
}

Unknown *compute_first_need(Computer *computer, Function *function, Term *const *arguments)
{
    if (effects_possible(computer->terms->program, function))
        return NULL;
    allow(computer, FEW_STEPS);
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
    Value needed;
    Reduction reduction =
        machine_reduce(computer->machine, graph_of(function->symbol, arguments, unknowns), &needed, &computer->error);
    return reduction == REDUCTION_STUCK ? unknowns->pdata[node_number(value_node(needed))] : NULL;
}
