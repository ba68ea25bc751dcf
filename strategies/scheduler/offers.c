// A strand's table of calls that were started early.
#include "strategies/scheduler/private.h"

// The unclaimed calls of one function with equal arguments, in the order they were offered. Never empty.
typedef struct {
    CallKey key;
    GQueue calls;
    uint64_t scan;    // the scan that `last_seen` belongs to
    GList *last_seen; // NULL: none yet
} EqualCalls;

static void free_equal_calls(void *data)
{
    EqualCalls *equal = data;
    g_bytes_unref(equal->key.arguments);
    g_free(equal);
}

static EqualCalls *find_equal(const Strand *strand, const External *external, GBytes *key)
{
    return strand->offers ? g_hash_table_lookup(strand->offers, &(CallKey){external, key}) : NULL;
}

static EqualCalls *equal_calls_of(const Membership *offer)
{
    return (EqualCalls *)((char *)offer->queue - offsetof(EqualCalls, calls));
}

static void add_offer(Strand *strand, Call *call)
{
    if (!strand->offers)
        strand->offers = g_hash_table_new_full(call_key_hash, call_key_equal, free_equal_calls, NULL);
    EqualCalls *equal = find_equal(strand, call->external, call->key);
    if (!equal) {
        equal = g_new0(EqualCalls, 1);
        equal->key = (CallKey){call->external, g_bytes_ref(call->key)};
        g_hash_table_add(strand->offers, equal);
    }
    membership_begin(&call->progress->offer, &equal->calls, call);
    equal->scan = strand->scan;
    equal->last_seen = equal->calls.tail;
    if (call->external->annotation == ANNOTATION_READONLY)
        membership_begin(&call->progress->read, &strand->reads, call);
}

void offers_remove(Strand *strand, Call *call)
{
    Membership *offer = &call->progress->offer;
    if (!offer->queue)
        return;
    EqualCalls *equal = equal_calls_of(offer);
    if (equal->last_seen == &offer->link)
        equal->last_seen = offer->link.prev;
    membership_end(offer);
    membership_end(&call->progress->read);
    if (g_queue_is_empty(&equal->calls))
        g_hash_table_remove(strand->offers, equal);
}

void strand_offer(Strand *strand, Call *call)
{
    call->progress->is_offered = true;
    strand_submit(strand, call);
    monitor_enter();
    if (call->progress->pending.queue)
        add_offer(strand, call);
    monitor_leave();
}

void strand_sort_offer(Call *call, bool (*comes_later)(const Call *call, const Call *other))
{
    monitor_enter();
    Membership *offer = &call->progress->offer;
    GList *later = offer->queue ? &offer->link : NULL;
    while (later && later->prev && comes_later(call, later->prev->data))
        later = later->prev;
    if (later && later != &offer->link) {
        g_queue_unlink(offer->queue, &offer->link);
        g_queue_insert_before_link(offer->queue, later, &offer->link);
        equal_calls_of(offer)->last_seen = offer->queue->tail;
    }
    monitor_leave();
}

Call *strand_claim(Strand *strand, const External *external, GBytes *key)
{
    monitor_enter();
    EqualCalls *equal = find_equal(strand, external, key);
    Call *call = equal ? g_queue_peek_head(&equal->calls) : NULL;
    if (call)
        offers_remove(strand, call);
    monitor_leave();
    return call;
}

Call *strand_next_equal(Strand *strand, const External *external, GBytes *key)
{
    monitor_enter();
    EqualCalls *equal = find_equal(strand, external, key);
    GList *next = NULL;
    if (equal)
        next = equal->scan == strand->scan && equal->last_seen ? equal->last_seen->next : equal->calls.head;
    if (next) {
        equal->scan = strand->scan;
        equal->last_seen = next;
    }
    monitor_leave();
    return next ? next->data : NULL;
}

void strand_rewind(Strand *strand)
{
    strand->scan++;
}

bool strand_has_offers(Strand *strand)
{
    monitor_enter();
    bool any = strand->offers && g_hash_table_size(strand->offers) > 0;
    monitor_leave();
    return any;
}

// Drops the offered calls among `calls` that touch `resource`. The latest goes first, since dropping a call can admit
// those behind it.
static size_t drop_offered(Strand *strand, const GQueue *calls, const char *resource)
{
    g_autoptr(GPtrArray) doomed = g_ptr_array_new_with_free_func((GDestroyNotify)call_unref);
    monitor_enter();
    for (const GList *link = calls->tail; link; link = link->prev) {
        Call *call = link->data;
        const char *touched = call->external->resource;
        if (call->progress->offer.queue && (!resource || !touched || g_str_equal(resource, touched)))
            g_ptr_array_add(doomed, call_ref(call));
    }
    monitor_leave();
    for (guint i = 0; i < doomed->len; i++)
        strand_drop(strand, doomed->pdata[i]);
    return doomed->len;
}

void strand_drop_offers(Strand *strand)
{
    drop_offered(strand, &strand->pending, NULL);
}

size_t strand_drop_reads(Strand *strand, const char *resource)
{
    return drop_offered(strand, &strand->reads, resource);
}
