#include "strategies/trace/equivalence.h"

#define NO_CALL UINT32_MAX

typedef struct {
    const Trace *traces[2];
    uint32_t *partners[2]; // for each call, the index of its equal in the other trace, or NO_CALL
} CallMatching;

static bool same_text(const char *left, const char *right)
{
    return g_strcmp0(left, right) == 0;
}

static bool same_request(const TraceRecord *a, const TraceRecord *b)
{
    return same_text(a->arguments, b->arguments) && same_text(a->function, b->function) &&
           a->annotation == b->annotation && same_text(a->resource, b->resource);
}

static gboolean equal_calls(const void *left, const void *right)
{
    const TraceRecord *a = left, *b = right;
    return same_request(a, b) && same_text(a->result, b->result) && same_text(a->error, b->error);
}

static gboolean equal_on_one_thread(const void *left, const void *right)
{
    return equal_calls(left, right) &&
           same_text(((const TraceRecord *)left)->thread, ((const TraceRecord *)right)->thread);
}

// FNV-1a. GLib's hash of strings collides all the time on texts that differ in a few digits.
static uint64_t mix(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = (hash ^ (guchar)*text) * 0x100000001B3;
    return (hash ^ 0xFF) * 0x100000001B3;
}

static guint hash_call(const void *key)
{
    const TraceRecord *call = key;
    uint64_t hash = mix(mix(mix(0xCBF29CE484222325, call->function), call->resource), call->arguments);
    hash = mix(mix(hash, call->result), call->error);
    return (guint)(hash ^ hash >> 32);
}

static guint hash_on_one_thread(const void *key)
{
    return hash_call(key) ^ (guint)mix(0, ((const TraceRecord *)key)->thread);
}

static bool is_unmatched(const CallMatching *matching, int side, size_t index)
{
    return matching->partners[side][index] == NO_CALL && !matching->traces[side]->records[index]->wasted;
}

// Pairs the nth of some equal calls in one trace with the nth in the other. All equal pure calls pair with the first.
static void match(CallMatching *matching, GHashFunc hash, GEqualFunc equal)
{
    const Trace *first = matching->traces[0], *second = matching->traces[1];
    g_autoptr(GHashTable) heads = g_hash_table_new(hash, equal); // to an index + 1 in the second trace
    g_autofree uint32_t *next = g_new(uint32_t, second->count);
    for (size_t j = second->count; j-- > 0;) {
        if (!is_unmatched(matching, 1, j))
            continue;
        next[j] = GPOINTER_TO_UINT(g_hash_table_lookup(heads, second->records[j])) - 1;
        g_hash_table_insert(heads, second->records[j], GUINT_TO_POINTER(j + 1));
    }

    for (uint32_t i = 0; i < first->count; i++) {
        TraceRecord *call = first->records[i];
        uint32_t j = is_unmatched(matching, 0, i) ? GPOINTER_TO_UINT(g_hash_table_lookup(heads, call)) - 1 : NO_CALL;
        if (j == NO_CALL)
            continue;
        matching->partners[0][i] = j;
        if (call->annotation != ANNOTATION_PURE) {
            matching->partners[1][j] = i;
            g_hash_table_insert(heads, call, GUINT_TO_POINTER(next[j] + 1));
            continue;
        }
        for (; j != NO_CALL && matching->partners[1][j] == NO_CALL; j = next[j])
            matching->partners[1][j] = i;
    }
}

// A pure call may be left over because its equals on other threads have paired with one another.
static void match_leftover_pure_calls(CallMatching *matching, int side)
{
    const Trace *own = matching->traces[side], *other = matching->traces[1 - side];
    g_autoptr(GHashTable) known = g_hash_table_new(hash_call, equal_calls);
    for (size_t j = 0; j < other->count; j++)
        if (other->records[j]->annotation == ANNOTATION_PURE && !other->records[j]->wasted)
            g_hash_table_insert(known, other->records[j], GUINT_TO_POINTER(j + 1));
    for (size_t i = 0; i < own->count; i++)
        if (own->records[i]->annotation == ANNOTATION_PURE && is_unmatched(matching, side, i))
            matching->partners[side][i] = GPOINTER_TO_UINT(g_hash_table_lookup(known, own->records[i])) - 1;
}

static bool same_function(const TraceRecord *a, const TraceRecord *b)
{
    return same_text(a->function, b->function);
}

// The first call without a partner; if `alike` is given, the first that is like `model`.
static const TraceRecord *first_unmatched(const CallMatching *matching, int side, const TraceRecord *model,
                                          bool (*alike)(const TraceRecord *, const TraceRecord *))
{
    const Trace *trace = matching->traces[side];
    for (size_t i = 0; i < trace->count; i++)
        if (is_unmatched(matching, side, i) && (!alike || alike(trace->records[i], model)))
            return trace->records[i];
    return NULL;
}

static Difference difference_in_calls(const CallMatching *matching)
{
    const TraceRecord *left = first_unmatched(matching, 0, NULL, NULL);
    const TraceRecord *right = first_unmatched(matching, 1, NULL, NULL);
    if (!left || !right)
        return (Difference){left || right ? DIFFERENCE_EXTRA : DIFFERENCE_NONE, {{left}, {right}}};
    const TraceRecord *twin = first_unmatched(matching, 1, left, same_request);
    if (twin)
        return (Difference){DIFFERENCE_OUTCOME, {{left}, {twin}}};
    twin = first_unmatched(matching, 1, left, same_function);
    return (Difference){DIFFERENCE_CALL, {{left}, {twin ? twin : right}}};
}

// Of some calls, the one with the highest rank.
typedef struct {
    int64_t rank;
    uint32_t index;
    bool exists;
} Latest;

typedef struct {
    Latest write, use;
} Uses;

// What one thread has done so far to one resource; or with no resource, by the calls that name none.
typedef struct {
    const char *thread, *resource;
    Uses own;
    Uses all; // with no resource: by all the thread's calls
} History;

static guint hash_history(const void *key)
{
    const History *history = key;
    return g_direct_hash(history->thread) * 31 + g_direct_hash(history->resource);
}

static gboolean equal_histories(const void *left, const void *right)
{
    const History *a = left, *b = right;
    return a->thread == b->thread && a->resource == b->resource;
}

static History *history_of(GHashTable *histories, const char *thread, const char *resource)
{
    History key = {.thread = thread, .resource = resource};
    History *history = g_hash_table_lookup(histories, &key);
    if (!history)
        g_hash_table_add(histories, history = g_memdup2(&key, sizeof key));
    return history;
}

static Latest later(Latest a, Latest b)
{
    return !a.exists || (b.exists && b.rank > a.rank) ? b : a;
}

static void add_use(Uses *uses, Latest call, bool writes)
{
    uses->use = later(uses->use, call);
    if (writes)
        uses->write = later(uses->write, call);
}

// Adds a call, and returns the one of highest rank among those before it that conflict with it.
static Latest add_call(GHashTable *histories, const TraceRecord *call, uint32_t index, int64_t rank)
{
    History *thread = history_of(histories, call->thread, NULL);
    History *touched = history_of(histories, call->thread, call->resource);
    const Uses *others = call->resource ? &thread->own : &thread->all;
    bool writes = call->annotation == ANNOTATION_SEQUENTIAL;
    Latest rival = writes ? later(touched->own.use, others->use) : later(touched->own.write, others->write);
    add_use(&touched->own, (Latest){rank, index, true}, writes);
    add_use(&thread->all, (Latest){rank, index, true}, writes);
    return rival;
}

static bool is_ordered(const TraceRecord *call)
{
    return call->annotation <= ANNOTATION_READONLY && !call->wasted;
}

static Difference difference_in_order(const CallMatching *matching)
{
    TraceRecord *const *first = matching->traces[0]->records, *const *second = matching->traces[1]->records;
    g_autoptr(GHashTable) histories = g_hash_table_new_full(hash_history, equal_histories, g_free, NULL);
    for (uint32_t i = 0; i < matching->traces[0]->count; i++) {
        uint32_t j = matching->partners[0][i];
        if (!is_ordered(first[i]) || !same_text(first[i]->thread, second[j]->thread))
            continue;
        Latest rival = add_call(histories, first[i], i, j);
        if (rival.exists && rival.rank > j)
            return (Difference){DIFFERENCE_ORDER, {{first[rival.index], first[i]}, {second[j], second[rival.rank]}}};
    }
    return (Difference){.kind = DIFFERENCE_NONE};
}

static Difference find_overlap(const Trace *trace, int side)
{
    Difference difference = {.kind = DIFFERENCE_NONE};
    g_autoptr(GHashTable) histories = g_hash_table_new_full(hash_history, equal_histories, g_free, NULL);
    for (uint32_t i = 0; i < trace->count && difference.kind == DIFFERENCE_NONE; i++) {
        const TraceRecord *call = trace->records[i];
        Latest rival = is_ordered(call) ? add_call(histories, call, i, call->resolved) : (Latest){0};
        if (rival.exists && rival.rank > call->started) {
            difference.kind = DIFFERENCE_OVERLAP;
            difference.calls[side][0] = trace->records[rival.index];
            difference.calls[side][1] = call;
        }
    }
    return difference;
}

static uint32_t *no_partners(const Trace *trace)
{
    uint32_t *partners = g_new(uint32_t, trace->count);
    for (size_t i = 0; i < trace->count; i++)
        partners[i] = NO_CALL;
    return partners;
}

Difference trace_difference(const Trace *first, const Trace *second)
{
    g_autofree uint32_t *left = no_partners(first);
    g_autofree uint32_t *right = no_partners(second);
    CallMatching matching = {{first, second}, {left, right}};
    match(&matching, hash_on_one_thread, equal_on_one_thread);
    match(&matching, hash_call, equal_calls); // a pool gives its jobs to any of its threads
    for (int side = 0; side < 2; side++)
        match_leftover_pure_calls(&matching, side);

    Difference difference = difference_in_calls(&matching);
    if (difference.kind == DIFFERENCE_NONE)
        difference = difference_in_order(&matching);
    for (int side = 0; side < 2 && difference.kind == DIFFERENCE_NONE; side++)
        difference = find_overlap(matching.traces[side], side);
    return difference;
}
