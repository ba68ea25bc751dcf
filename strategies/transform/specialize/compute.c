#include "strategies/transform/specialize/compute.h"

#include "rules/effects.h"

enum {
    NEW_NODES = 5000, // that a result may have beyond those of its arguments
    LARGEST_CLOSED = 500 * 1000,
    FEW_STEPS = 20 * 1000,
    // Once the machine has spent this many step limits in all, each further question gets only a few steps.
    FULL_BUDGETS = 10,
    MOST_CUTS = 8,
    DEEPEST_WITH_FUNCTIONS = 2000, // such a value is written as an expression, and not as a constant
    MEMORY_BYTES = 128 << 20,
};

struct Computer {
    Terms *terms;
    Machine *machine;
    GHashTable *answers; // a function and closed arguments, as bytes, to a Computed
    // Each timeout quarters the budget of the calls that follow, since those are likely to time out too.
    unsigned timeouts;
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
    limits_allow_steps(limits, spent, steps);
    limits->memory = MIN(given->memory, heap_size() + MEMORY_BYTES);
    g_clear_error(&computer->error);
}

// A node whose fields are being read. Their terms stand in `ValueReader.terms` from `first` on.
typedef struct {
    Value value;
    guint first;
} OpenNode;

typedef struct {
    Computer *computer;
    GHashTable *read; // a node to its term, or to NULL while it is open
    GArray *open;     // of OpenNode, the innermost last
    GPtrArray *terms;
    uint32_t room;
} ValueReader;

// Evaluates `value`, and adds its term or opens its node. Returns COMPUTED_ALL unless that gives no closed term.
static ComputedKind start_reading(ValueReader *reading, Value value)
{
    Computer *computer = reading->computer;
    value = value_resolve(value);
    if (!value_is_evaluated(value) &&
        machine_reduce(computer->machine, value, &value, &computer->error) != REDUCTION_DONE)
        return g_error_matches(computer->error, ATONCE_ERROR, ERROR_LIMIT) ? COMPUTED_TOO_SLOW : COMPUTED_PART;
    gpointer term = term_find(computer->terms, value);
    if (!term && !value_is_node(value))
        term = term_leaf(computer->terms, value, 0, NULL);
    if (term || g_hash_table_lookup_extended(reading->read, GSIZE_TO_POINTER(value), NULL, &term)) {
        g_ptr_array_add(reading->terms, term);
        return term ? COMPUTED_ALL : COMPUTED_CYCLE;
    }
    if (reading->room == 0)
        return COMPUTED_TOO_LARGE;
    reading->room--;
    g_hash_table_insert(reading->read, GSIZE_TO_POINTER(value), NULL);
    OpenNode node = {value, reading->terms->len};
    g_array_append_val(reading->open, node);
    return COMPUTED_ALL;
}

// Starts on the next field of the innermost open node, or if it has no more puts its term in the place of theirs.
static ComputedKind go_on_reading(ValueReader *reading)
{
    Terms *terms = reading->computer->terms;
    OpenNode node = g_array_index(reading->open, OpenNode, reading->open->len - 1);
    uint32_t count = reading->terms->len - node.first;
    if (count < node_size(terms->program->symbols, value_node(node.value)))
        return start_reading(reading, value_node(node.value)->fields[count]);
    const Symbol *symbol = value_symbol(terms->program->symbols, node.value);
    Term **fields = (Term **)reading->terms->pdata + node.first;
    Term *term = symbol ? term_build(terms, symbol, fields) : term_leaf(terms, node.value, count, fields);
    g_hash_table_insert(reading->read, GSIZE_TO_POINTER(node.value), term);
    g_array_set_size(reading->open, reading->open->len - 1);
    g_ptr_array_set_size(reading->terms, (gint)node.first);
    g_ptr_array_add(reading->terms, term);
    return COMPUTED_ALL;
}

static Computed read_whole(Computer *computer, Value value, uint32_t room)
{
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(OpenNode));
    g_autoptr(GPtrArray) terms = g_ptr_array_sized_new(1);
    ValueReader reading = {computer, read, open, terms, room};
    // This keeps the value alive, so that no address in the table is used for another node.
    Values root = {0};
    values_push(&root, value);
    ComputedKind kind = start_reading(&reading, value);
    while (kind == COMPUTED_ALL && open->len > 0)
        kind = go_on_reading(&reading);
    values_truncate(&root, 0);
    if (kind != COMPUTED_ALL)
        return (Computed){.kind = kind};
    Term *term = terms->pdata[0];
    if (term->size / 3 > room || (term->has_function && term->depth > DEEPEST_WITH_FUNCTIONS))
        return (Computed){.kind = COMPUTED_TOO_LARGE};
    return (Computed){term->is_private ? COMPUTED_PART : COMPUTED_ALL, term, NULL};
}

Term *compute_constant(Computer *computer, Value constant)
{
    Term *term = term_find(computer->terms, constant);
    if (!term && (term = read_whole(computer, constant, LARGEST_CLOSED).term))
        term_remember(computer->terms, constant, term);
    return term;
}

// A variable's number is its unknown's place in `unknowns`. A call term is a variable without one.
static Value graph_of(const Symbol *symbol, Term *const *fields, GPtrArray *unknowns)
{
    if (symbol->arity == 0)
        return value_build(symbol, NULL);
    Node *node = node_new(symbol->role == ROLE_FUNCTION ? NODE_THUNK : NODE_CONSTRUCTOR, symbol->id, symbol->arity);
    for (uint32_t i = 0; i < symbol->arity; i++) {
        const Term *field = fields[i];
        if (field->unknown || term_is_call(field)) {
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
