#include "strategies/trace/timing.h"

#include "strategies/trace/evidence.h"

enum { MOST_CANDIDATES = 256 }; // for the call that another waited for
enum { HOLDUPS_WEIGHED = 64, STEPS_WEIGHED = 8 };

static bool was_made(const TraceRecord *call)
{
    return !call->shared && !call->replayed;
}

static int compare_times(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_end(const void *left, const void *right)
{
    return compare_times((*(TraceRecord *const *)left)->resolved, (*(TraceRecord *const *)right)->resolved);
}

static void count_calls(Timing *timing, const Trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        const TraceRecord *call = trace->records[i];
        timing->wasted += call->wasted;
        if (call->wasted)
            continue;
        timing->made += was_made(call);
        timing->replayed += call->replayed;
        timing->shared += call->shared && !call->replayed;
        timing->failed += call->error != NULL;
        if (was_made(call) && timing->in_order < INT64_MAX / 2)
            timing->in_order += call->resolved - call->started;
    }
}

static int64_t time_without_calls(const GPtrArray *ended, int64_t duration)
{
    int64_t idle = 0, busy_from = duration;
    for (guint i = ended->len; i-- > 0;) {
        const TraceRecord *call = ended->pdata[i];
        idle += MAX(busy_from - call->resolved, 0);
        busy_from = MIN(busy_from, call->queued);
    }
    return idle + busy_from;
}

static bool stood_in_queue(const TraceRecord *call)
{
    return call->wait.cause == WAIT_LIMIT;
}

// How many of the first `count` calls had ended by `time`.
static guint count_ended(const GPtrArray *ended, guint count, int64_t time)
{
    guint low = 0;
    while (low < count) {
        guint middle = low + (count - low) / 2;
        if (((const TraceRecord *)ended->pdata[middle])->resolved <= time)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

// Returns 1 + the index of the call that the one at `index` waited for, or 0. Unless it stood in a queue, that call
// comes before it in the program.
static guint find_cause(const GPtrArray *ended, guint index)
{
    const TraceRecord *call = ended->pdata[index];
    guint count = count_ended(ended, index, call->started);
    for (guint i = count; i > 0 && count - i < MOST_CANDIDATES && !stood_in_queue(call); i--) {
        const TraceRecord *candidate = ended->pdata[i - 1];
        if (!candidate->wasted && candidate->place < call->place)
            return i;
    }
    return count;
}

static void find_path(Timing *timing, const GPtrArray *ended)
{
    guint at = ended->len;
    while (at > 0 && ((const TraceRecord *)ended->pdata[at - 1])->wasted)
        at--;
    while (at > 0) {
        const TraceRecord *call = ended->pdata[at - 1];
        at = find_cause(ended, at - 1);
        int64_t free_at = at > 0 ? ((const TraceRecord *)ended->pdata[at - 1])->resolved : 0;
        PathStep step = {call, call->resolved - MAX(free_at, call->queued)};
        g_array_append_val(timing->path, step);
        timing->critical += step.cost;
    }
    PathStep *steps = (PathStep *)timing->path->data;
    for (guint i = 0, last = timing->path->len - 1; i < timing->path->len / 2; i++) {
        PathStep step = steps[i];
        steps[i] = steps[last - i];
        steps[last - i] = step;
    }
}

Wait timing_wait_of(const TraceRecord *call)
{
    Wait wait = call->wait;
    if (wait.cause == WAIT_NONE && call->annotation == ANNOTATION_SEQUENTIAL)
        wait = (Wait){WAIT_EFFECT, call->at, call->function};
    if (!wait.at.file)
        wait.at = call->at;
    return wait;
}

static guint hash_wait(const void *key)
{
    const Wait *wait = key;
    return (g_direct_hash(wait->at.file) * 31 + wait->at.line) * WAIT_COUNT + wait->cause;
}

static gboolean equal_waits(const void *left, const void *right)
{
    const Wait *a = left, *b = right;
    return a->cause == b->cause && a->at.file == b->at.file && a->at.line == b->at.line;
}

static void add_to_holdup(Timing *timing, GHashTable *places, const TraceRecord *call, int64_t cost)
{
    Wait wait = timing_wait_of(call);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(places, &wait));
    if (number == 0) {
        g_array_append_vals(timing->holdups, &(Holdup){.wait = wait, .call = call}, 1);
        number = timing->holdups->len;
        g_hash_table_insert(places, g_memdup2(&wait, sizeof wait), GUINT_TO_POINTER(number));
    }
    Holdup *holdup = &g_array_index(timing->holdups, Holdup, number - 1);
    holdup->calls++;
    holdup->cost += cost;
}

static int costliest_first(const void *left, const void *right)
{
    const Holdup *a = left, *b = right;
    return a->cost != b->cost ? compare_times(b->cost, a->cost) : compare_times((int64_t)b->calls, (int64_t)a->calls);
}

// A call was held back if it stood in a queue, or if it started after another had ended and the trace says why. On the
// critical path it was held back whether or not the trace says why.
static void find_holdups(Timing *timing, const Trace *trace, int64_t first_end)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(hash_wait, equal_waits, g_free, NULL);
    // A sequential call and the reads behind it wait at one place, and have different cures.
    g_autoptr(GHashTable) writes = g_hash_table_new_full(hash_wait, equal_waits, g_free, NULL);
    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < timing->path->len; i++) {
        PathStep *step = &g_array_index(timing->path, PathStep, i);
        g_hash_table_insert(steps, (void *)step->call, step);
    }
    for (size_t i = 0; i < trace->count; i++) {
        const TraceRecord *call = trace->records[i];
        const PathStep *step = g_hash_table_lookup(steps, call);
        bool came_late = call->started >= first_end && call->resolved > first_end;
        bool waited = stood_in_queue(call) || (came_late && (step || timing_wait_of(call).cause != WAIT_NONE));
        if (waited && was_made(call) && !call->wasted)
            add_to_holdup(timing, call->annotation == ANNOTATION_SEQUENTIAL ? writes : places, call,
                          step ? step->cost : 0);
    }
    g_array_sort(timing->holdups, costliest_first);
}

static const TraceRecord *first_call_like(const Trace *trace, const TraceRecord *call)
{
    for (size_t i = 0;; i++) {
        const TraceRecord *other = trace->records[i];
        if (other->function == call->function && other->at.file == call->at.file && other->at.line == call->at.line)
            return other;
    }
}

// Whether a dependency seems to be false, because results do not show in the next calls. The scout reports one wherever
// it cannot rule one out. A single one costs only one round, so it is believed.
static bool is_doubtful(const Timing *timing, const Trace *trace, const Holdup *holdup)
{
    const PathStep *steps = (const PathStep *)timing->path->data;
    unsigned weighed = 0, unfounded = 0;
    for (guint i = 1; i < timing->path->len && weighed < STEPS_WEIGHED; i++) {
        const TraceRecord *call = steps[i].call;
        Wait wait = timing_wait_of(call);
        const TraceRecord *first = equal_waits(&wait, &holdup->wait) ? first_call_like(trace, call) : NULL;
        if (first && first != call) {
            weighed++;
            unfounded += !evidence_of_use(steps[i - 1].call, call, first);
        }
    }
    return unfounded >= 2 && 2 * unfounded > weighed;
}

static void weigh_dependencies(Timing *timing, const Trace *trace)
{
    for (guint i = 0; i < MIN(timing->holdups->len, HOLDUPS_WEIGHED); i++) {
        Holdup *holdup = &g_array_index(timing->holdups, Holdup, i);
        holdup->is_doubtful = holdup->wait.cause == WAIT_DEPENDENCY && is_doubtful(timing, trace, holdup);
    }
}

static guint hash_call(const void *key)
{
    const TraceRecord *call = key;
    return g_direct_hash(call->function) ^ g_str_hash(call->arguments);
}

static gboolean equal_calls(const void *left, const void *right)
{
    const TraceRecord *a = left, *b = right;
    return a->function == b->function && g_str_equal(a->arguments, b->arguments);
}

static void find_wastes(Timing *timing, const Trace *trace)
{
    g_autoptr(GHashTable) used = g_hash_table_new(hash_call, equal_calls);
    g_autoptr(GHashTable) places = g_hash_table_new_full(hash_wait, equal_waits, g_free, NULL);
    for (size_t i = trace->count; timing->wasted > 0 && i-- > 0;) // a wasted call is written before its repetition
        if (!trace->records[i]->wasted && !g_hash_table_contains(used, trace->records[i]))
            g_hash_table_insert(used, trace->records[i], GSIZE_TO_POINTER(i));
    for (size_t i = 0; i < trace->count; i++) {
        const TraceRecord *call = trace->records[i];
        if (!call->wasted)
            continue;
        Wait place = {.at = call->at};
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(places, &place));
        if (number == 0) {
            number = g_array_append_vals(timing->wastes, &(Waste){.call = call}, 1)->len;
            g_hash_table_insert(places, g_memdup2(&place, sizeof place), GUINT_TO_POINTER(number));
        }
        Waste *waste = &g_array_index(timing->wastes, Waste, number - 1);
        waste->calls++;
        waste->repeated += GPOINTER_TO_SIZE(g_hash_table_lookup(used, call)) > i;
    }
}

Timing *timing_new(const Trace *trace)
{
    Timing *timing = g_new0(Timing, 1);
    timing->path = g_array_new(FALSE, FALSE, sizeof(PathStep));
    timing->holdups = g_array_new(FALSE, FALSE, sizeof(Holdup));
    timing->wastes = g_array_new(FALSE, FALSE, sizeof(Waste));
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    for (size_t i = 0; i < trace->count; i++)
        if (was_made(trace->records[i]))
            g_ptr_array_add(ended, trace->records[i]);
    g_ptr_array_sort(ended, by_end);

    count_calls(timing, trace);
    timing->own = time_without_calls(ended, trace->duration);
    timing->in_order += timing->own;
    find_path(timing, ended);
    find_holdups(timing, trace, ended->len > 0 ? ((const TraceRecord *)ended->pdata[0])->resolved : 0);
    weigh_dependencies(timing, trace);
    find_wastes(timing, trace);
    return timing;
}

void timing_free(Timing *timing)
{
    g_array_unref(timing->path);
    g_array_unref(timing->holdups);
    g_array_unref(timing->wastes);
    g_free(timing);
}
