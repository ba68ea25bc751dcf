#include "strategies/scheduler/strand.h"

#include "strategies/scheduler/private.h"

Strand *strand_new(Ledger *ledger, const char *thread)
{
    Strand *strand = g_atomic_rc_box_new0(Strand);
    strand->ledger = ledger_ref(ledger);
    strand->thread = g_strdup(thread);
    strand->link.data = strand;
    g_cond_init(&strand->changed);
    monitor_enter();
    strand->closed = ledger->closed != 0;
    if (!strand->closed)
        g_queue_push_tail_link(&ledger->strands, &strand->link);
    monitor_leave();
    return strand;
}

Strand *strand_ref(Strand *strand)
{
    return g_atomic_rc_box_acquire(strand);
}

static void clear_strand(void *data)
{
    Strand *strand = data;
    ledger_unref(strand->ledger);
    g_free(strand->thread);
    g_clear_pointer(&strand->offers, g_hash_table_unref);
    g_cond_clear(&strand->changed);
}

void strand_unref(Strand *strand)
{
    g_atomic_rc_box_release_full(strand, clear_strand);
}

static void wake_now(void *data, G_GNUC_UNUSED uint32_t unused)
{
    g_autofree Waker *waker = data;
    waker->wake(waker->data);
}

static void wake(Strand *strand)
{
    g_cond_broadcast(&strand->changed);
    if (strand->waker)
        monitor_defer(wake_now, g_steal_pointer(&strand->waker), 0);
}

// Returns a reference, or NULL.
static Call *first_pending(Strand *strand)
{
    monitor_enter();
    Call *call = g_queue_peek_head(&strand->pending);
    if (call)
        call_ref(call);
    monitor_leave();
    return call;
}

void strand_close(Strand *strand)
{
    monitor_enter();
    if (!strand->closed)
        g_queue_unlink(&strand->ledger->strands, &strand->link);
    strand->closed = strand->held = true;
    wake(strand);
    monitor_leave();

    for (Call *call; (call = first_pending(strand));) {
        strand_drop(strand, call);
        call_unref(call);
    }
}

void strand_free(Strand *strand)
{
    strand_close(strand);
    strand_unref(strand);
}

void strand_submit(Strand *strand, Call *call)
{
    monitor_enter();
    call->progress->strand = strand_ref(strand);
    call->progress->hurried = call->in_place;
    call->progress->needs_no_place = call->nested;
    if (!strand->closed)
        membership_begin(&call->progress->pending, &strand->pending, call_ref(call));
    call_submit(call);
    monitor_leave();
}

static TraceRecord record_of(const Call *call, bool wasted)
{
    const CallProgress *progress = call->progress;
    return (TraceRecord){
        .function = call->external->name,
        .annotation = call->external->annotation,
        .resource = call->external->resource,
        .thread = progress->strand->thread,
        .at = call->at,
        .wait = progress->limited ? (Wait){WAIT_LIMIT, call->at, call->external->name} : call->wait,
        .queued = progress->queued,
        .started = progress->started,
        .resolved = call_is_over(call) ? progress->resolved : g_get_monotonic_time(),
        .attempts = progress->attempt,
        .shared = call->leader != NULL,
        .replayed = call->replayed,
        .wasted = wasted,
    };
}

static void trace(Strand *strand, Call *call, TraceRecord *record)
{
    call->external->methods->describe(call, record);
    ledger_trace(strand->ledger, record);
    g_free((char *)record->arguments);
    g_free((char *)record->result);
    g_free((char *)record->error);
}

// Ends the strand's hold on a call, unless that has been done.
static void release(Strand *strand, Call *call, bool wasted)
{
    CallProgress *progress = call->progress;
    monitor_enter();
    if (!progress->pending.queue) {
        monitor_leave();
        return;
    }
    membership_end(&progress->pending);
    membership_end(&progress->arrival);
    offers_remove(strand, call);
    progress->watched = false;
    call_withdraw(call);
    if (progress->keeps_failed_place)
        call_give_up_place(call);
    if (wasted)
        call_uncount_if_held(call);
    ledger_count_use(strand->ledger, call, wasted);
    bool happened = progress->made || (!wasted && call_state(call) == CALL_DONE);
    TraceRecord record = record_of(call, wasted);
    monitor_leave();

    if (wasted && call->external->methods->drop)
        call->external->methods->drop(call);
    if (happened && ledger_is_traced(strand->ledger))
        trace(strand, call, &record);
    call_unref(call);
}

void strand_commit(Strand *strand, Call *call)
{
    release(strand, call, call_state(call) == CALL_DROPPED);
}

void strand_drop(Strand *strand, Call *call)
{
    release(strand, call, true);
}

static void resume_parked(Strand *strand)
{
    g_autoptr(GPtrArray) throttles = g_ptr_array_new();
    for (Call *call; (call = g_queue_peek_tail(&strand->parked));) {
        throttle_requeue(call);
        if (!g_ptr_array_find(throttles, call->progress->throttle, NULL))
            g_ptr_array_add(throttles, call->progress->throttle);
    }
    for (guint i = 0; i < throttles->len; i++)
        throttle_admit(throttles->pdata[i]);
}

void strand_hold(Strand *strand, bool held)
{
    monitor_enter();
    strand->held = held || strand->closed;
    if (!strand->held && !g_queue_is_empty(&strand->parked))
        resume_parked(strand);
    monitor_leave();
}

void strand_notify(Strand *strand, Call *call)
{
    bool arrives = call->progress->watched && call_is_over(call);
    if (arrives)
        membership_begin(&call->progress->arrival, &strand->arrivals, call);
    if (arrives || call == strand->awaited)
        wake(strand);
}

void strand_watch(Strand *strand, Call *call)
{
    monitor_enter();
    call->progress->watched = call->progress->pending.queue != NULL;
    if (call_is_over(call))
        strand_notify(strand, call);
    monitor_leave();
}

Call *strand_next_arrival(Strand *strand)
{
    monitor_enter();
    Call *call = g_queue_peek_head(&strand->arrivals);
    if (call)
        membership_end(&call->progress->arrival);
    monitor_leave();
    return call;
}

static bool is_ready(const Strand *strand, const Call *call)
{
    if (!call)
        return strand->closed;
    return call_is_over(call) || (call->in_place && call->progress->attempt_open);
}

static bool has_news(const Strand *strand, const Call *call)
{
    return strand->arrivals.length > 0 || is_ready(strand, call);
}

static bool wait_until(bool (*holds)(const Strand *, const Call *), Strand *strand, const Call *call,
                       int64_t microseconds)
{
    int64_t until = g_get_monotonic_time() + microseconds;
    monitor_enter();
    strand->awaited = call;
    if (microseconds > 0 && !holds(strand, call))
        shuffle_gathered(strand);
    while (!holds(strand, call) && microseconds > 0 && monitor_sleep(&strand->changed, until))
        continue;
    bool held = holds(strand, call);
    monitor_leave();
    return held;
}

bool strand_wait(Strand *strand, const Call *call, int64_t microseconds)
{
    return wait_until(has_news, strand, call, microseconds);
}

bool strand_wait_for(Strand *strand, const Call *call, int64_t microseconds)
{
    return wait_until(is_ready, strand, call, microseconds);
}

bool strand_wait_later(Strand *strand, const Call *call, void (*wake_up)(void *data), void *data)
{
    monitor_enter();
    bool blocks = !has_news(strand, call);
    if (blocks) {
        shuffle_gathered(strand);
        wake(strand);
        strand->awaited = call;
        strand->waker = g_memdup2(&(Waker){wake_up, data}, sizeof(Waker));
    }
    monitor_leave();
    return blocks;
}
