#include "strategies/lookahead.h"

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
} Errand;

// A root of the heap.
struct Lookahead {
    Machine *machine;
    Extents *extents;
    Tasks ready;
    GHashTable *marks; // the extent to which some errand already sees to a node
    Values marked;     // so that no address in there is used again
    int64_t allowance;
    bool stepping;
    bool doomed; // something that the run needs has failed, so further calls would be wasted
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

static bool is_seen_to(const Lookahead *lookahead, Value value, Extent extent)
{
    if (!value_is_node(value) || extent <= (value_is_evaluated(value) ? EXTENT_HEAD : EXTENT_NONE))
        return true;
    return GPOINTER_TO_UINT(g_hash_table_lookup(lookahead->marks, value_node(value))) >= extent;
}

static void mark(Lookahead *lookahead, Value value, Extent extent)
{
    if (lookahead->marked.count == MOST_MARKS)
        forget_marks(lookahead);
    if (!is_seen_to(lookahead, value, extent) &&
        g_hash_table_insert(lookahead->marks, value_node(value), GUINT_TO_POINTER(extent)))
        values_push(&lookahead->marked, value);
}

static Task *errand_new(Lookahead *lookahead, Value value, Extent extent)
{
    Errand *errand = record_new(sizeof(Errand));
    errand->task.value = value;
    errand->extent = extent;
    mark(lookahead, value, extent);
    lookahead->allowance -= NODE_COST;
    return &errand->task;
}

void lookahead_add(Lookahead *lookahead, Value value, Extent extent)
{
    value = value_resolve(value);
    if (!is_seen_to(lookahead, value, extent))
        tasks_add(&lookahead->ready, errand_new(lookahead, value, extent));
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

// Goes down the frames of a stuck evaluation, and adds what each needs besides the frame beneath it; the innermost
// first, as the program would come to them. Evaluating the frames one by one would take quadratic time.
static void add_needs_of_frames(Lookahead *lookahead, Value top, Extent top_extent, Value pending)
{
    Values needs = {0}; // each value is followed by its extent
    Value frame = top;
    for (Extent extent = top_extent; value_is(frame, NODE_THUNK) && lookahead->allowance > 0;) {
        const Node *node = value_node(frame);
        const Extent *extents = extents_of_thunk(lookahead->extents, node, extent);
        uint32_t count = function_of(lookahead, frame)->arity;
        frame = VALUE_UNIT;
        for (uint32_t i = count; i-- > 0;) {
            Value argument = value_resolve(node->fields[i]);
            if (is_seen_to(lookahead, argument, extents[i]))
                continue;
            if (frame == VALUE_UNIT && is_suspended(lookahead, argument)) {
                frame = argument;
                extent = extents[i];
                task_park(errand_new(lookahead, frame, extent), pending);
            } else {
                values_push(&needs, argument);
                values_push(&needs, value_of_small(extents[i]));
            }
        }
    }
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

    bool paused = g_error_matches(failure, ATONCE_ERROR, ERROR_LIMIT);
    lookahead->allowance -= paused ? SLICE : (int64_t)(machine_counters(machine)->steps - before);
    errand->task.value = reduction == REDUCTION_DONE ? result : value_resolve(errand->task.value);
    if (reduction == REDUCTION_DONE)
        return true;

    mark(lookahead, errand->task.value, errand->extent);
    if (paused) {
        tasks_add(&lookahead->ready, &errand->task);
    } else if (reduction == REDUCTION_STUCK && value_is(result, NODE_PENDING)) {
        task_park(&errand->task, result);
        add_needs_of_frames(lookahead, errand->task.value, errand->extent, result);
    } else if (g_error_matches(failure, ATONCE_ERROR, ERROR_PROGRAM)) {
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

bool lookahead_step(Lookahead *lookahead, GError **error)
{
    Errand *errand = (Errand *)tasks_next(&lookahead->ready);
    Value value = value_resolve(errand->task.value);
    if (value != errand->task.value && is_seen_to(lookahead, value, errand->extent))
        return true;

    // It goes on along a list until the elements give others something to do.
    GError *failure = NULL;
    const Task *newest = lookahead->ready.last;
    int64_t until = lookahead->allowance - SLICE;
    lookahead->stepping = true;
    while (reduce(lookahead, errand, &failure) && descend(lookahead, errand)) {
        if (lookahead->ready.last != newest || lookahead->allowance <= until) {
            mark(lookahead, errand->task.value, errand->extent);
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
    Value maker = value_node(pending)->fields[0];
    if (value_is(maker, NODE_THUNK))
        lookahead_resolve(lookahead, pending, maker);
    return value_is(maker, NODE_THUNK);
}
