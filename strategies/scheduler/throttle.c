#include "strategies/scheduler/throttle.h"

#include "strategies/scheduler/backoff.h"
#include "strategies/scheduler/private.h"
#include "strategies/scheduler/width.h"

typedef struct {
    int64_t time;
    uint64_t amount;
} Spending;

// What was spent within the last window, oldest first.
typedef struct {
    GQueue spendings;
    uint64_t total;
} Window;

struct Throttle {
    ThrottleBounds bounds;
    GQueue placeless, hurried, refused, early; // served in this order
    GQueue aside;                              // early calls that were refused so often that they wait for the program
    GQueue on_credit;                          // served first, since the rates do not hold them
    GQueue in_flight;
    unsigned unpaid; // of those in flight
    Window calls, tokens;
    uint64_t calls_ended, tokens_counted; // of all the calls that ever had a place, for the mean
    uint64_t stalls; // times that there was no room for the first in line, which holds back all behind it too
    int64_t paused_until;
    Timer timer;

    Width width;
    unsigned standing_back; // of those in flight
    unsigned halts;         // early calls that were refused though they had no company, since the last success
    int64_t halted_until;
    bool is_held; // it is in `held`
};

static GSList *held; // references to the throttles whose first call waits for a change in the crowd

static void window_add(Window *window, uint64_t amount)
{
    Spending spending = {g_get_monotonic_time(), amount};
    g_queue_push_tail(&window->spendings, g_memdup2(&spending, sizeof spending));
    window->total += amount;
}

// Returns when the oldest spending that is left will leave the window, or 0 if there is none.
static int64_t window_advance(Window *window, int64_t length, int64_t now)
{
    for (const Spending *oldest; (oldest = g_queue_peek_head(&window->spendings));) {
        if (oldest->time + length > now)
            return oldest->time + length;
        window->total -= oldest->amount;
        g_free(g_queue_pop_head(&window->spendings));
    }
    return 0;
}

ThrottleBounds throttle_bounds(uint64_t in_flight)
{
    return (ThrottleBounds){
        .in_flight = in_flight, .calls = UNLIMITED, .tokens = UNLIMITED, .window = G_TIME_SPAN_MINUTE};
}

Throttle *throttle_new(ThrottleBounds bounds)
{
    Throttle *throttle = g_atomic_rc_box_new0(Throttle);
    throttle->bounds = bounds;
    throttle->width = width_new(bounds.in_flight);
    return throttle;
}

Throttle *throttle_ref(Throttle *throttle)
{
    return g_atomic_rc_box_acquire(throttle);
}

static void clear_throttle(void *data)
{
    Throttle *throttle = data;
    monitor_enter();
    timer_clear(&throttle->timer);
    monitor_leave();
    g_queue_clear_full(&throttle->calls.spendings, g_free);
    g_queue_clear_full(&throttle->tokens.spendings, g_free);
}

void throttle_unref(Throttle *throttle)
{
    g_atomic_rc_box_release_full(throttle, clear_throttle);
}

static bool has_tokens_for(const Throttle *throttle, const Call *call)
{
    uint64_t spent = throttle->tokens.total;
    if (call->progress->needs_no_place)
        return spent < throttle->bounds.tokens;
    uint64_t paying = throttle->in_flight.length - throttle->unpaid;
    if (paying == 0 && spent == 0)
        return true; // even a call that costs more than the whole allowance must be made some time
    if (throttle->calls_ended == 0)
        return paying == 0 && spent < throttle->bounds.tokens; // one call shows what calls cost
    uint64_t mean = (throttle->tokens_counted + throttle->calls_ended - 1) / throttle->calls_ended;
    return spent + (paying + 1) * mean <= throttle->bounds.tokens;
}

static bool is_narrowed(const Throttle *throttle)
{
    return throttle->width.now < throttle->bounds.in_flight;
}

static uint64_t calls_sending(const Throttle *throttle)
{
    return throttle->in_flight.length - throttle->standing_back;
}

// The calls that the program itself makes at once are not held to a narrowed width, unless early ones are among them.
static bool has_place_for(const Throttle *throttle, const Call *call)
{
    const CallProgress *progress = call->progress;
    if (progress->needs_no_place)
        return true;
    if (call->demanded && (crowd_is_empty() || !is_narrowed(throttle)))
        return call->external->limits_only_early || calls_sending(throttle) < throttle->bounds.in_flight;
    bool goes_first = call->demanded || progress->hurried || progress->sender.is_alone;
    return (goes_first ? calls_sending(throttle) : throttle->in_flight.length) < throttle->width.now;
}

static bool is_halted_for(const Throttle *throttle, const Call *call)
{
    return call->progress->is_offered && !call->progress->hurried && g_get_monotonic_time() < throttle->halted_until;
}

// If the call must wait for time to pass, sets `*retry_at`.
static bool refusals_allow(const Throttle *throttle, const Call *call, int64_t *retry_at)
{
    if (call->nested)
        return true;
    if (!is_halted_for(throttle, call))
        return crowd_allows(&call->progress->sender, call, retry_at);
    *retry_at = throttle->halted_until;
    return false;
}

static void admit_and_release(void *data, G_GNUC_UNUSED uint32_t unused)
{
    Throttle *throttle = data;
    monitor_enter();
    throttle_admit(throttle);
    monitor_leave();
    throttle_unref(throttle);
}

void throttles_wake(void)
{
    for (; held; held = g_slist_delete_link(held, held)) {
        ((Throttle *)held->data)->is_held = false;
        monitor_defer(admit_and_release, held->data, 0);
    }
}

static void wait_for_crowd(Throttle *throttle)
{
    if (!throttle->is_held)
        held = g_slist_prepend(held, throttle_ref(throttle));
    throttle->is_held = true;
}

void throttle_narrow(Throttle *throttle, int64_t pause, bool halts)
{
    width_narrow(&throttle->width, MAX(calls_sending(throttle), 1) - 1, pause);
    if (halts)
        throttle->halted_until =
            g_get_monotonic_time() + (int64_t)(backoff_seconds(++throttle->halts, 0) * G_USEC_PER_SEC);
}

void throttle_note_success(Throttle *throttle)
{
    width_note_success(&throttle->width);
    throttle->halts = 0;
    throttle->halted_until = 0;
}

void throttle_step_back(Call *call, bool stands_back)
{
    CallProgress *progress = call->progress;
    stands_back &= progress->place.queue != NULL;
    progress->throttle->standing_back += stands_back - progress->stands_back;
    progress->stands_back = stands_back;
}

bool throttle_lets_resume(const Throttle *throttle, const Call *call)
{
    if (g_get_monotonic_time() < throttle->paused_until)
        return false;
    if (!call || !call->progress->stands_back)
        return true;
    return !is_halted_for(throttle, call) &&
           (calls_sending(throttle) < throttle->width.now || (call->demanded && crowd_is_empty()));
}

// If the call must wait for time to pass, sets `*retry_at`.
static bool rates_allow(Throttle *throttle, const Call *call, int64_t *retry_at)
{
    const ThrottleBounds *bounds = &throttle->bounds;
    int64_t now = g_get_monotonic_time();
    int64_t calls_freed = window_advance(&throttle->calls, bounds->window, now);
    int64_t tokens_freed = window_advance(&throttle->tokens, bounds->window, now);
    if (now < throttle->paused_until)
        *retry_at = throttle->paused_until;
    else if (throttle->calls.total >= bounds->calls)
        *retry_at = calls_freed;
    else if (bounds->tokens != UNLIMITED && !has_tokens_for(throttle, call))
        *retry_at = tokens_freed;
    else
        return true;
    return false;
}

int64_t throttle_pause_for(const Call *call)
{
    enum { UNTIL_A_CALL_ENDS = 20 * G_TIME_SPAN_MILLISECOND };
    int64_t retry_at = 0;
    if (rates_allow(call->progress->throttle, call, &retry_at))
        return 0;
    return retry_at == 0 ? UNTIL_A_CALL_ENDS : MAX(retry_at - g_get_monotonic_time(), 1);
}

static void end_credit(CallProgress *progress)
{
    progress->throttle->unpaid -= progress->unpaid;
    progress->unpaid = false;
}

void throttle_charge(Call *call)
{
    Throttle *throttle = call->progress->throttle;
    end_credit(call->progress);
    if (throttle->bounds.calls != UNLIMITED)
        window_add(&throttle->calls, 1);
}

static bool is_on_credit(const Call *call)
{
    return call->on_credit && !call->progress->made;
}

static Call *first_in_line(Throttle *throttle)
{
    Call *on_credit = g_queue_peek_head(&throttle->on_credit);
    int64_t unused;
    if (on_credit && !refusals_allow(throttle, on_credit, &unused))
        wait_for_crowd(throttle);
    else if (on_credit && has_place_for(throttle, on_credit))
        return on_credit;
    if (!g_queue_is_empty(&throttle->placeless))
        return g_queue_peek_head(&throttle->placeless);
    if (!g_queue_is_empty(&throttle->hurried))
        return g_queue_peek_head(&throttle->hurried);
    return g_queue_peek_head(g_queue_is_empty(&throttle->refused) ? &throttle->early : &throttle->refused);
}

// A held strand's call must still begin if it has followers, since another strand may be waiting for it.
static bool is_held_back(const CallProgress *progress)
{
    return progress->strand->held && !progress->hurried && progress->followers.length == 0;
}

static void note_stalls(CallProgress *progress)
{
    const Throttle *throttle = progress->throttle;
    const GQueue *line = progress->line.queue;
    bool is_queued = line == &throttle->placeless || line == &throttle->hurried || line == &throttle->early;
    progress->limited |= is_queued && !progress->made && progress->stalls_before != throttle->stalls;
    progress->stalls_before = throttle->stalls;
}

static void admit_later(void *throttle)
{
    throttle_admit(throttle);
}

void throttle_admit(Throttle *throttle)
{
    for (Call *call; (call = first_in_line(throttle));) {
        CallProgress *progress = call->progress;
        note_stalls(progress);
        if (is_held_back(progress)) {
            membership_begin(&progress->line, &progress->strand->parked, call);
            continue;
        }
        int64_t retry_at = 0;
        bool is_allowed = refusals_allow(throttle, call, &retry_at);
        if (!is_allowed || !has_place_for(throttle, call) ||
            !(is_on_credit(call) || rates_allow(throttle, call, &retry_at))) {
            if (!is_allowed || (call->demanded && is_narrowed(throttle)))
                wait_for_crowd(throttle);
            throttle->stalls++;
            if (retry_at != 0)
                timer_set(&throttle->timer, retry_at, admit_later, throttle);
            return;
        }
        membership_end(&progress->line);
        call_admit(call);
        if (call_is_over(call))
            continue;
        if (!progress->needs_no_place)
            membership_begin(&progress->place, &throttle->in_flight, call_ref(call));
        progress->unpaid = is_on_credit(call) && !progress->needs_no_place;
        throttle->unpaid += progress->unpaid;
        if (!is_on_credit(call))
            throttle_charge(call);
    }
}

static GQueue *line_for(const Call *call)
{
    Throttle *throttle = call->progress->throttle;
    if (is_on_credit(call) && call->progress->sender.refusals == 0)
        return &throttle->on_credit;
    if (call->progress->needs_no_place || (call->demanded && call->external->limits_only_early))
        return &throttle->placeless;
    const Sender *sender = &call->progress->sender;
    if (call->progress->hurried || call->demanded || sender->is_alone)
        return &throttle->hurried;
    return crowd_leaves_to_program(sender) ? &throttle->aside
           : sender->refusals > 0          ? &throttle->refused
                                           : &throttle->early;
}

void throttle_enqueue(Call *call)
{
    note_stalls(call->progress);
    bool goes_first = is_on_credit(call) && (call->progress->hurried || call->progress->needs_no_place);
    (goes_first ? membership_begin_first : membership_begin)(&call->progress->line, line_for(call), call);
    throttle_admit(call->progress->throttle);
}

void throttle_requeue(Call *call)
{
    note_stalls(call->progress);
    membership_begin_first(&call->progress->line, line_for(call), call);
}

void throttle_release(Call *call)
{
    if (!call->progress->place.queue)
        return;
    throttle_step_back(call, false);
    membership_end(&call->progress->place);
    call_unref_later(call);
    call->progress->throttle->calls_ended += call_state(call) == CALL_DONE && !call->progress->unpaid;
    end_credit(call->progress);
}

static bool is_filled_by(const Throttle *throttle, const void *loop)
{
    const GList *place = throttle->in_flight.head;
    while (place && ((const Call *)place->data)->loop == loop)
        place = place->next;
    return throttle->in_flight.length > 0 && !place;
}

void call_pass_blocked_loop(Call *call, const void *loop)
{
    monitor_enter();
    Call *needed = call->leader ? call->leader : call;
    if (needed->progress->line.queue && is_filled_by(needed->progress->throttle, loop)) {
        needed->progress->needs_no_place = true;
        throttle_enqueue(needed);
    }
    monitor_leave();
}

void throttle_pause(Throttle *throttle, int64_t until)
{
    throttle->paused_until = MAX(throttle->paused_until, until);
}

void throttle_count_tokens(const Call *call, uint64_t tokens)
{
    Throttle *throttle = call->progress->throttle;
    if (throttle->bounds.tokens == UNLIMITED || tokens == 0)
        return;
    window_add(&throttle->tokens, tokens);
    if (call->progress->place.queue)
        throttle->tokens_counted += tokens;
}
