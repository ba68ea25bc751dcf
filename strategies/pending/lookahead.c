// An *errand* is a task that evaluates one value to a given extent. Each frame of a stuck evaluation is an errand of
// its own, which waits for the one beneath it. So carrying on costs the same however deep the evaluation is.
#include "strategies/pending/lookahead.h"

#include "rules/passes/passes.h"

enum {
    ALLOWANCE = 16 << 20, // steps between one call's start and the next
    SLICE = 64 << 10,     // steps before another task has its turn
    NODE_COST = 16,       // steps that visiting a node counts for, since it stays in memory
    MOST_MARKS = 1 << 18,
};

typedef struct {
    Task task;
    Extent extent;
    Tasks callers; // the errands that go on once this one's value is in weak head normal form
} Errand;

// A root of the heap.
struct Lookahead {
    Machine *machine;
    Extents *extents;
    Tasks ready;
    GHashTable *marks; // from a node to the errand that evaluates it
    Values marked;     // keeps those nodes and errands alive
    int64_t allowance;
    bool stepping;
    bool postponed; // some errand has met a postponement since the program last waited
    bool doomed;    // something that the run needs has failed, so further calls would be wasted
};

Lookahead *lookahead_new(Machine *machine)
{
    Lookahead *lookahead = heap_allocate_root(sizeof(Lookahead));
    lookahead->machine = machine;
    lookahead->extents = extents_new(machine_program(machine));
    lookahead->marks = g_hash_table_new(NULL, NULL);
    return lookahead;
}

void lookahead_free(Lookahead *lookahead)
{
    extents_free(lookahead->extents);
    g_hash_table_unref(lookahead->marks);
    heap_free_root(lookahead);
}

static void forget_marks(Lookahead *lookahead)
{
    g_hash_table_remove_all(lookahead->marks);
    lookahead->marked = (Values){0};
}

static Errand *owner_of(const Lookahead *lookahead, Value value)
{
    return value_is_node(value) ? g_hash_table_lookup(lookahead->marks, value_node(value)) : NULL;
}

static bool is_seen_to(const Lookahead *lookahead, Value value, Extent extent)
{
    if (!value_is_node(value) || extent <= (value_is_evaluated(value) ? EXTENT_HEAD : EXTENT_NONE))
        return true;
    const Errand *owner = owner_of(lookahead, value);
    return owner && owner->extent >= extent;
}

static void mark(Lookahead *lookahead, Errand *errand)
{
    Value value = errand->task.value;
    if (lookahead->marked.count >= MOST_MARKS)
        forget_marks(lookahead);
    if (is_seen_to(lookahead, value, errand->extent))
        return;
    g_hash_table_insert(lookahead->marks, value_node(value), errand);
    values_push(&lookahead->marked, value);
    values_push(&lookahead->marked, value_of_record(errand));
}

static Errand *errand_new(Lookahead *lookahead, Value value, Extent extent)
{
    Errand *errand = record_new(sizeof(Errand));
    errand->task.value = value;
    errand->extent = extent;
    mark(lookahead, errand);
    lookahead->allowance -= NODE_COST;
    return errand;
}

static void move_callers(Errand *errand, Tasks *to)
{
    for (Task *caller; (caller = tasks_next(&errand->callers));)
        tasks_add(to, caller);
}

void lookahead_add(Lookahead *lookahead, Value value, Extent extent)
{
    value = value_resolve(value);
    if (!is_seen_to(lookahead, value, extent))
        tasks_add(&lookahead->ready, &errand_new(lookahead, value, extent)->task);
}

static const Function *function_of(const Lookahead *lookahead, Value value)
{
    const Symbols *symbols = machine_program(lookahead->machine)->symbols;
    return value_is(value, NODE_THUNK) ? value_symbol(symbols, value)->function : NULL;
}

static bool is_continuation(const Function *function)
{
    return function && function->lowered && function->lowered->continued;
}

// Whether a thunk was a frame of an evaluation that got stuck. A host function's frame is its call over again.
static bool is_suspended(const Lookahead *lookahead, Value value)
{
    const Function *function = function_of(lookahead, value);
    if (!function || function->host_strict == 0)
        return is_continuation(function);
    Value argument = value_resolve(value_node(value)->fields[0]);
    return value_is(argument, NODE_PENDING) || is_continuation(function_of(lookahead, argument));
}

// Returns an errand for the frame beneath a stuck one, or NULL. Pushes what else it needs, each value and its extent.
static Errand *split_frame(Lookahead *lookahead, Errand *frame, Values *needs)
{
    const Function *function = function_of(lookahead, frame->task.value);
    if (!function)
        return NULL;
    const Node *node = value_node(frame->task.value);
    const Extent *extents = extents_of_thunk(lookahead->extents, node, frame->extent);
    Errand *beneath = NULL;
    for (uint32_t i = function->arity; i-- > 0;) {
        Value argument = value_resolve(node->fields[i]);
        if (is_seen_to(lookahead, argument, extents[i]))
            continue;
        if (!beneath && is_suspended(lookahead, argument)) {
            beneath = errand_new(lookahead, argument, extents[i]);
            tasks_add(&beneath->callers, &frame->task);
        } else {
            values_push(needs, argument);
            values_push(needs, value_of_small(extents[i]));
        }
    }
    return beneath;
}

static bool is_postponement(Value pending)
{
    return value_is(value_node(pending)->fields[0], NODE_THUNK);
}

// The needs of the innermost frame are added first, as the program would come to them.
static void park(Lookahead *lookahead, Errand *errand, Value pending)
{
    Values needs = {0};
    for (Errand *beneath; (beneath = split_frame(lookahead, errand, &needs));)
        errand = beneath;
    task_park(&errand->task, pending);
    lookahead->postponed |= is_postponement(pending);
    while (needs.count > 0) {
        Extent extent = value_small(values_pop(&needs));
        lookahead_add(lookahead, values_pop(&needs), extent);
    }
}

// Evaluates an errand's value for a slice at most. Returns whether it is evaluated; if not, the errand is disposed of.
static bool reduce(Lookahead *lookahead, Errand *errand, GError **error)
{
    Machine *machine = lookahead->machine;
    Limits *limits = machine_limits(machine);
    uint64_t before = machine_counters(machine)->steps;
    uint64_t limit = limits->steps;
    limits->steps = MIN(limit, before + SLICE);
    Value result = NO_VALUE;
    g_autoptr(GError) failure = NULL;
    Reduction reduction = machine_reduce(machine, errand->task.value, &result, &failure);
    limits->steps = limit;

    uint64_t after = machine_counters(machine)->steps;
    bool limited = g_error_matches(failure, ATONCE_ERROR, ERROR_LIMIT);
    lookahead->allowance -= (int64_t)(after - before);
    errand->task.value = reduction == REDUCTION_DONE ? result : value_resolve(errand->task.value);
    if (reduction == REDUCTION_DONE) {
        move_callers(errand, &lookahead->ready);
        return true;
    }

    mark(lookahead, errand);
    if (limited && after >= before + SLICE) {
        tasks_add(&lookahead->ready, &errand->task);
    } else if (reduction == REDUCTION_STUCK && value_is(result, NODE_PENDING)) {
        park(lookahead, errand, result);
    } else if (limited || g_error_matches(failure, ATONCE_ERROR, ERROR_PROGRAM)) {
        lookahead->doomed = true;
    } else if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return false;
}

// Adds the fields of an errand's value but the last, to which the errand itself moves on. False if it is finished.
static bool descend(Lookahead *lookahead, Errand *errand)
{
    if (!value_is(errand->task.value, NODE_CONSTRUCTOR))
        return false;
    const Node *node = value_node(errand->task.value);
    const Symbol *symbol = symbols_get(machine_program(lookahead->machine)->symbols, node_number(node));
    uint32_t last = symbol->arity - 1;
    for (uint32_t i = 0; i < last; i++)
        lookahead_add(lookahead, node->fields[i], extent_of_field(errand->extent, symbol, i));
    errand->task.value = value_resolve(node->fields[last]);
    errand->extent = extent_of_field(errand->extent, symbol, last);
    lookahead->allowance -= NODE_COST;
    return !is_seen_to(lookahead, errand->task.value, errand->extent);
}

bool lookahead_has_work(const Lookahead *lookahead)
{
    return lookahead->ready.first && lookahead->allowance > 0 && !lookahead->doomed;
}

bool lookahead_is_unhindered(const Lookahead *lookahead)
{
    return lookahead->allowance > 0 && !lookahead->doomed && !lookahead->postponed;
}

bool lookahead_step(Lookahead *lookahead, GError **error)
{
    Errand *errand = (Errand *)tasks_next(&lookahead->ready);
    Value value = value_resolve(errand->task.value);
    if (value != errand->task.value && is_seen_to(lookahead, value, errand->extent)) {
        move_callers(errand, value_is_evaluated(value) ? &lookahead->ready : &owner_of(lookahead, value)->callers);
        return true;
    }

    // The errand goes on along a list until an element gives another errand something to do.
    GError *failure = NULL;
    const Task *newest = lookahead->ready.last;
    int64_t until = lookahead->allowance - SLICE;
    lookahead->stepping = true;
    while (reduce(lookahead, errand, &failure) && descend(lookahead, errand)) {
        if (lookahead->ready.last != newest || lookahead->allowance <= until) {
            mark(lookahead, errand);
            tasks_add(&lookahead->ready, &errand->task);
            break;
        }
    }
    lookahead->stepping = false;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

void lookahead_reward(Lookahead *lookahead)
{
    lookahead->allowance = ALLOWANCE;
}

void lookahead_resolve(Lookahead *lookahead, Value pending, Value result)
{
    tasks_resolve(&lookahead->ready, pending, result);
}

void lookahead_clear(Lookahead *lookahead)
{
    forget_marks(lookahead);
    lookahead->ready = (Tasks){0};
    lookahead->doomed = false;
}

bool lookahead_is_stepping(const Lookahead *lookahead)
{
    return lookahead->stepping;
}

Value lookahead_postpone(const Function *host, const Value *arguments)
{
    return pending_new(value_build(host->symbol, arguments));
}

bool lookahead_resume(Lookahead *lookahead, Value pending)
{
    lookahead->postponed = false;
    if (!is_postponement(pending))
        return false;
    lookahead_resolve(lookahead, pending, value_node(pending)->fields[0]);
    return true;
}
