#include "strategies/scheduler/call.h"

#include "strategies/scheduler/backoff.h"
#include "strategies/scheduler/private.h"

static GQueue active_calls;

guint call_key_hash(const void *key)
{
    const CallKey *call = key;
    return g_direct_hash(call->external) ^ g_bytes_hash(call->arguments);
}

gboolean call_key_equal(const void *left, const void *right)
{
    const CallKey *a = left;
    const CallKey *b = right;
    return a->external == b->external && g_bytes_equal(a->arguments, b->arguments);
}

Call *call_new(const External *external, size_t size)
{
    Call *call = g_malloc0(size);
    call->external = external;
    call->progress = g_new0(CallProgress, 1);
    call->progress->throttle = throttle_ref(external->throttle);
    g_atomic_ref_count_init(&call->progress->references);
    return call;
}

Call *call_ref(Call *call)
{
    g_atomic_ref_count_inc(&call->progress->references);
    return call;
}

void call_unref(Call *call)
{
    if (!g_atomic_ref_count_dec(&call->progress->references))
        return;
    call->external->methods->clear(call);
    g_clear_pointer(&call->leader, call_unref);
    g_clear_pointer(&call->progress->strand, strand_unref);
    throttle_unref(call->progress->throttle);
    g_bytes_unref(call->key);
    g_bytes_unref(call->merge_key);
    g_free(call->progress);
    g_free(call);
}

static void unref_now(void *call, G_GNUC_UNUSED uint32_t unused)
{
    call_unref(call);
}

void call_unref_later(Call *call)
{
    monitor_defer(unref_now, call, 0);
}

CallState call_state(const Call *call)
{
    return call->progress->state;
}

uint32_t call_attempt(const Call *call)
{
    return call->progress->attempt;
}

static Ledger *ledger_of(const Call *call)
{
    return call->progress->strand->ledger;
}

static void set_state(Call *call, CallState state)
{
    ledger_count_change(ledger_of(call), call, call->progress->state, state);
    call->progress->state = state;
}

// Makes a state final. The caller sees to the followers, and lets the throttle admit others.
static void settle(Call *call, CallState state)
{
    CallProgress *progress = call->progress;
    progress->resolved = g_get_monotonic_time();
    progress->attempt_open = false;
    timer_clear(&progress->timer);
    membership_end(&progress->line);
    membership_end(&progress->active);
    shuffle_forget(call);
    bool was_answered = state == CALL_DONE && progress->attempt > 0 && !call->replayed;
    crowd_forget(call, was_answered);
    if (was_answered && !call->nested)
        throttle_note_success(progress->throttle);
    set_state(call, state);
    if (progress->place_holds == 0)
        throttle_release(call);
    strand_notify(progress->strand, call);
    call_unref_later(call);
}

static void stop_leading(Call *call)
{
    GHashTable *pure_calls = ledger_of(call)->pure_calls;
    if (call->merge_key && pure_calls && g_hash_table_lookup(pure_calls, &call->progress->merge) == call) {
        g_hash_table_remove(pure_calls, &call->progress->merge);
        call_unref_later(call);
    }
}

// Merges the call with an equal one and returns true, or makes it the one that later equal calls follow.
static bool merge(Call *call)
{
    GHashTable *pure_calls = ledger_of(call)->pure_calls;
    if (!call->merge_key || !pure_calls || ledger_of(call)->options.no_merge)
        return false;

    call->progress->merge = (CallKey){call->external, call->merge_key};
    Call *leader = g_hash_table_lookup(pure_calls, &call->progress->merge);
    if (!leader) {
        g_hash_table_insert(pure_calls, &call->progress->merge, call_ref(call));
        return false;
    }

    if (leader->progress->kept_replies) {
        call->on_credit = true;
        return false;
    }

    call->leader = call_ref(leader);
    if (call_is_over(leader)) {
        settle(call, CALL_DONE);
        return true;
    }
    membership_begin(&call->progress->line, &leader->progress->followers, call);
    if (leader->progress->line.queue == &leader->progress->strand->parked)
        throttle_enqueue(leader);
    return true;
}

// Lets go of the equal calls that waited for this one. The first of them is made, and the others follow it. If this
// call's replies are kept, all are made.
static void disown_followers(Call *call)
{
    if (!call->progress->kept_replies)
        stop_leading(call);
    for (Call *follower; (follower = g_queue_peek_head(&call->progress->followers));) {
        call_unref_later(g_steal_pointer(&follower->leader));
        membership_end(&follower->progress->line);
        if (!merge(follower))
            throttle_requeue(follower);
    }
}

static void conclude(Call *call, CallState state, bool shareable)
{
    // The failure may end the program, so the queue does not move up before the program has seen it.
    CallProgress *progress = call->progress;
    progress->keeps_failed_place = state != CALL_DONE && progress->awaited && progress->pending.queue;
    progress->place_holds += progress->keeps_failed_place;
    settle(call, state);
    if (!shareable)
        disown_followers(call);
    for (Call *follower; (follower = g_queue_peek_head(&call->progress->followers));)
        settle(follower, CALL_DONE);
    throttle_admit(call->progress->throttle);
}

static void replay(Call *call)
{
    settle(call, CALL_DONE);
}

void call_submit(Call *call)
{
    CallProgress *progress = call->progress;
    progress->queued = progress->started = g_get_monotonic_time();
    membership_begin(&progress->active, &active_calls, call_ref(call));
    set_state(call, CALL_WAITING);
    progress->submitting = true;
    if (progress->strand->closed)
        settle(call, CALL_DROPPED);
    else if (call->replayed)
        shuffle_before(call, replay);
    else if (!merge(call))
        throttle_enqueue(call);
    progress->submitting = false;
}

static void begin_now(void *data, uint32_t attempt)
{
    Call *call = data;
    call->external->methods->begin(call, attempt);
    call_unref(call);
}

static void abort_now(void *data, G_GNUC_UNUSED uint32_t unused)
{
    Call *call = data;
    call->external->methods->abort(call);
    call_unref(call);
}

static void queue_again(void *data)
{
    Call *call = data;
    throttle_release(call);
    throttle_requeue(call);
    throttle_admit(call->progress->throttle);
}

bool call_has_takers(const Call *call)
{
    return call->progress->pending.queue || call->progress->followers.length > 0;
}

// The call keeps its place during the pause, so that a failing server is not given new calls instead.
static bool retry(Call *call, double retry_after)
{
    CallProgress *progress = call->progress;
    if (progress->state != CALL_RUNNING || progress->attempt - progress->sender.refusals > call->external->retries ||
        !call_has_takers(call) || progress->over_cap || !backoff_accepts(retry_after))
        return false;

    int64_t due =
        g_get_monotonic_time() +
        (int64_t)(backoff_seconds(progress->attempt - progress->sender.refusals, retry_after) * G_USEC_PER_SEC);
    if (retry_after > 0)
        throttle_pause(call->progress->throttle, due);
    set_state(call, CALL_WAITING);
    timer_set(&progress->timer, due, queue_again, call);
    return true;
}

static void time_out(void *data)
{
    Call *call = data;
    call->progress->attempt_open = false;
    crowd_leave(call);
    if (call->external->methods->abort)
        monitor_defer(abort_now, call_ref(call), 0);
    if (!retry(call, 0))
        conclude(call, CALL_TIMED_OUT, false);
}

static void begin_attempt(Call *call)
{
    CallProgress *progress = call->progress;
    progress->attempt++;
    progress->attempt_open = true;
    progress->is_spoilt = progress->refusal_stands = false;
    crowd_join(call);
    set_state(call, CALL_RUNNING);
    if (call->in_place) {
        strand_notify(progress->strand, call);
        return;
    }
    if (call->external->timeout > 0)
        timer_set(&progress->timer, g_get_monotonic_time() + call->external->timeout, time_out, call);
    monitor_defer(begin_now, call_ref(call), progress->attempt);
}

void call_admit(Call *call)
{
    CallProgress *progress = call->progress;
    if (progress->attempt == 0)
        progress->started = g_get_monotonic_time();
    if (!progress->made && !call->on_credit)
        progress->made = ledger_spend_call(ledger_of(call));
    if (progress->made || call->on_credit) {
        shuffle_before(call, begin_attempt);
    } else {
        settle(call, CALL_REFUSED);
        disown_followers(call);
    }
}

void call_withdraw(Call *call)
{
    if (call_state(call) == CALL_WAITING)
        conclude(call, CALL_DROPPED, false);
}

void calls_abandon_all(void)
{
    for (Call *call; (call = g_queue_peek_head(&active_calls));) {
        call->progress->place_holds = 0;
        settle(call, CALL_DROPPED);
        stop_leading(call);
    }
    crowd_reset();
}

void call_hurry(Call *call)
{
    monitor_enter();
    Call *needed = call->leader ? call->leader : call;
    bool moves = !needed->progress->hurried && needed->progress->line.queue;
    call->progress->hurried = needed->progress->hurried = call->progress->awaited = true;
    crowd_leave(needed);
    if (moves)
        throttle_enqueue(needed);
    monitor_leave();
}

bool call_is_awaited(const Call *call)
{
    monitor_enter();
    bool awaited = call->demanded || call->progress->hurried;
    monitor_leave();
    return awaited;
}

static bool is_open(const CallProgress *progress, uint32_t attempt)
{
    return progress->attempt_open && progress->attempt == attempt;
}

bool call_is_needed(const Call *call, uint32_t attempt)
{
    monitor_enter();
    bool needed = is_open(call->progress, attempt) && call_has_takers(call);
    monitor_leave();
    return needed;
}

bool call_end_attempt(Call *call, uint32_t attempt)
{
    CallProgress *progress = call->progress;
    monitor_enter();
    bool current = is_open(progress, attempt);
    if (current) {
        progress->attempt_open = false;
        timer_clear(&progress->timer);
        crowd_leave(call);
    }
    monitor_leave();
    return current;
}

static void queue_last(void *call)
{
    throttle_enqueue(call);
}

bool call_spare(Call *call, Overload refusal, double seconds)
{
    CallProgress *progress = call->progress;
    monitor_enter();
    progress->sender.was_early |= progress->is_spoilt;
    if (progress->is_spoilt)
        refusal = MAX(refusal, OVERLOAD_BUSY);
    else if (progress->refusal_stands)
        refusal = OVERLOAD_NONE;
    bool spared = refusal != OVERLOAD_NONE && progress->state == CALL_RUNNING && !call->nested && !progress->over_cap &&
                  call->external->annotation != ANNOTATION_SEQUENTIAL && call_has_takers(call) &&
                  crowd_takes_blame(&progress->sender, refusal, seconds);
    if (spared) {
        set_state(call, CALL_WAITING);
        throttle_release(call);
        if (progress->sender.due > g_get_monotonic_time() && progress->sender.is_alone) {
            timer_set(&progress->timer, progress->sender.due, queue_last, call);
            throttle_admit(progress->throttle);
        } else {
            throttle_enqueue(call);
        }
    }
    monitor_leave();
    return spared;
}

bool call_retry(Call *call, double seconds)
{
    monitor_enter();
    bool retried = retry(call, seconds);
    monitor_leave();
    return retried;
}

void call_finish(Call *call, CallOutcome outcome)
{
    CallProgress *progress = call->progress;
    monitor_enter();
    if (progress->over_cap && !call_is_over(call)) {
        conclude(call, CALL_REFUSED, false);
    } else if (!call_is_over(call)) {
        if (!progress->made && !call->replayed && call_has_takers(call)) {
            progress->made = true;
            ledger_count_call(ledger_of(call), 1);
        }
        progress->kept_replies = outcome == OUTCOME_KEPT_REPLIES;
        conclude(call, outcome == OUTCOME_FAILURE ? CALL_FAILED : CALL_DONE, outcome == OUTCOME_RESULT);
    }
    monitor_leave();
}

int64_t call_pay(Call *call)
{
    CallProgress *progress = call->progress;
    monitor_enter();
    int64_t pause = progress->made ? 0 : throttle_pause_for(call);
    if (!progress->made && pause == 0) {
        progress->made = ledger_spend_call(ledger_of(call));
        progress->over_cap = !progress->made;
        pause = progress->made ? 0 : CALL_OVER_CAP;
        if (progress->made)
            throttle_charge(call);
    }
    monitor_leave();
    return pause;
}

void call_hold(Call *call, bool is_held)
{
    monitor_enter();
    call->progress->is_held = is_held;
    monitor_leave();
}

void call_uncount_if_held(Call *call)
{
    if (call->progress->made && call->progress->is_held) {
        ledger_count_call(ledger_of(call), -1);
        call->progress->made = false;
    }
}

void call_refuse(Call *call)
{
    monitor_enter();
    call_uncount_if_held(call);
    call->progress->over_cap = true;
    monitor_leave();
}

void call_note_answered(Call *call)
{
    monitor_enter();
    if (call->progress->made)
        ledger_count_call(ledger_of(call), -1);
    call->progress->made = false;
    call->replayed = true;
    monitor_leave();
}

void call_stop_leading(Call *call)
{
    monitor_enter();
    stop_leading(call);
    monitor_leave();
}

void call_count_tokens(Call *call, uint64_t tokens)
{
    monitor_enter();
    throttle_count_tokens(call, tokens);
    monitor_leave();
}

void call_keep_place(Call *call)
{
    monitor_enter();
    call->progress->place_holds++;
    monitor_leave();
}

void call_give_up_place(Call *call)
{
    if (call->progress->place_holds > 0 && --call->progress->place_holds == 0 && call_is_over(call)) {
        throttle_release(call);
        throttle_admit(call->progress->throttle);
    }
}

void call_leave_place(Call *call)
{
    monitor_enter();
    call_give_up_place(call);
    monitor_leave();
}
