#include "strategies/scheduler/crowd.h"

#include "strategies/scheduler/backoff.h"
#include "strategies/scheduler/private.h"

// Providers count requests and tokens by the minute, so what was sent before that cannot be the cause of a refusal.
#define MEMORY (61 * G_TIME_SPAN_SECOND)
#define POLL (15 * G_TIME_SPAN_MILLISECOND)

enum {
    REFUSALS_BEFORE_ALONE = 2, // then a call that the program waits for is made alone
    MOST_EARLY_REFUSALS = 5,   // then an early call waits for the program
};

// Several throttles may stand for one server, so this is kept for the whole process.
static struct {
    unsigned early; // attempts in flight that the program does not wait for
    uint64_t early_begun;
    unsigned alone; // senders that are waiting to go alone, or doing so

    // Twice the time that the successful early calls took: the program in order would be at most that far behind.
    int64_t lead, last_success;
    int64_t leading_run; // the outermost run of the last of them, by the time at which it was opened
} crowd;

static bool is_awaited(const Call *call)
{
    return !call || call->demanded || call->progress->hurried;
}

static int64_t run_of(const Call *call)
{
    const Ledger *ledger = call->progress->strand->ledger;
    while (ledger->options.parent)
        ledger = ledger->options.parent;
    return ledger->opened;
}

static void note_sending(Sender *sender)
{
    const CallProgress *progress = sender->call ? sender->call->progress : NULL;
    sender->sent = g_get_monotonic_time();
    sender->was_early = progress && progress->is_offered && !progress->hurried;
    sender->had_company = crowd.early > (unsigned)(progress && progress->runs_early);
    sender->early_before = crowd.early_begun;
}

static bool had_company(const Sender *sender)
{
    return sender->had_company || sender->early_before != crowd.early_begun;
}

void crowd_join(Call *call)
{
    CallProgress *progress = call->progress;
    if (!progress->runs_early && !is_awaited(call) && !progress->sender.is_alone) {
        progress->runs_early = true;
        crowd.early++;
        crowd.early_begun++;
    }
    progress->sender.call = call;
    progress->sender.throttle = progress->throttle;
    note_sending(&progress->sender);
}

void crowd_leave(Call *call)
{
    if (!call->progress->runs_early)
        return;
    call->progress->runs_early = false;
    if (--crowd.early == 0)
        throttles_wake();
}

static void set_alone(Sender *sender, bool is_alone)
{
    if (sender->is_alone == is_alone)
        return;
    sender->is_alone = is_alone;
    crowd.alone += is_alone ? 1 : -1;
    if (crowd.alone == 0)
        throttles_wake();
}

void crowd_forget(Call *call, bool succeeded)
{
    Sender *sender = &call->progress->sender;
    if (succeeded && sender->call && (sender->was_early || had_company(sender))) {
        int64_t now = g_get_monotonic_time();
        crowd.lead = MIN((now - crowd.last_success < MEMORY ? crowd.lead : 0) + 2 * (now - sender->sent), MEMORY);
        crowd.last_success = now;
        crowd.leading_run = run_of(call);
    }
    crowd_leave(call);
    set_alone(sender, false);
}

void crowd_reset(void)
{
    crowd.alone = 0;
    crowd.lead = 0;
}

bool crowd_is_empty(void)
{
    return crowd.early == 0;
}

// Whether a refusal for rate may be due to the allowance that early calls have used.
static bool may_have_spent_allowance(Sender *sender, int64_t now)
{
    bool has_run_ahead = !sender->call || sender->refusals > 0 || run_of(sender->call) == crowd.leading_run;
    if (!sender->patient_until && crowd.lead > 0 && has_run_ahead)
        sender->patient_until = MIN(now + crowd.lead, crowd.last_success + MEMORY);
    if (sender->patient_until && sender->sent >= sender->patient_until)
        crowd.lead = 0; // the wait was in vain, and later calls need not repeat it
    return sender->sent < sender->patient_until;
}

bool crowd_takes_blame(Sender *sender, Overload refusal, double seconds)
{
    int64_t now = g_get_monotonic_time();
    bool is_crowded = had_company(sender);
    // A request that was sent alone counts as in order even if it had company: it had waited as long as it may for that
    // call to end.
    bool is_in_order = !sender->was_early && (!is_crowded || sender->is_alone);
    if (is_in_order && !(refusal == OVERLOAD_RATE && may_have_spent_allowance(sender, now)))
        return false;

    sender->refusals++;
    int64_t pause = (int64_t)(backoff_seconds(sender->refusals, seconds) * G_USEC_PER_SEC);
    bool is_asked = seconds > 0 && pause <= MEMORY && backoff_accepts(seconds);
    if (is_asked)
        throttle_pause(sender->throttle, now + pause);
    sender->due = is_asked ? now + pause : is_in_order ? MIN(now + pause, sender->patient_until) : now;
    throttle_narrow(sender->throttle, is_asked ? pause : 0, sender->was_early && !is_crowded);

    bool can_wait_for_program = sender->call && sender->call->progress->is_offered && !is_awaited(sender->call);
    if (!can_wait_for_program && (!sender->call || is_in_order || sender->refusals >= REFUSALS_BEFORE_ALONE))
        set_alone(sender, true);
    return true;
}

bool crowd_leaves_to_program(const Sender *sender)
{
    return sender->refusals >= MOST_EARLY_REFUSALS && !sender->is_alone && !is_awaited(sender->call);
}

bool crowd_allows(const Sender *sender, const Call *call, int64_t *retry_at)
{
    if (!sender->is_alone)
        return crowd.alone == 0 || is_awaited(call);
    // An early call may itself be waiting for something that only the program can do.
    *retry_at = sender->due + MEMORY;
    return crowd.early == 0 || g_get_monotonic_time() >= *retry_at;
}

void sender_begin(Sender *sender, Call *call, Throttle *throttle)
{
    monitor_enter();
    *sender = (Sender){.call = call, .throttle = call ? call->progress->throttle : throttle};
    note_sending(sender);
    if (call)
        call->progress->refusal_stands = false;
    monitor_leave();
}

bool sender_step_back(Sender *sender, Overload refusal, double seconds)
{
    Call *call = sender->call;
    monitor_enter();
    bool is_decided = call && (call_is_over(call) || call->progress->refusal_stands || call->progress->is_spoilt);
    bool again = !is_decided && crowd_takes_blame(sender, refusal, seconds);
    if (call && !is_decided && !again)
        call->progress->refusal_stands = true;
    if (again && call && crowd_leaves_to_program(sender)) {
        call->progress->is_spoilt = true;
        again = false;
    }
    if (again && call) {
        throttle_step_back(call, true);
        crowd_leave(call);
        throttle_admit(sender->throttle);
    }
    monitor_leave();
    return again;
}

int64_t sender_pause(Sender *sender)
{
    Call *call = sender->call;
    int64_t unused, pause = 0;
    monitor_enter();
    const Sender *leading = call && call->progress->sender.is_alone ? &call->progress->sender : sender;
    if (call && !(call->progress->attempt_open && call_has_takers(call))) {
        pause = SENDER_UNNEEDED;
    } else if (g_get_monotonic_time() < sender->due || !crowd_allows(leading, call, &unused) ||
               !throttle_lets_resume(sender->throttle, call)) {
        pause = is_awaited(call) ? POLL / 5 : POLL; // so that a free place goes to the call that the program needs
    } else {
        if (call)
            throttle_step_back(call, false);
        if (call && !sender->is_alone)
            crowd_join(call);
        else if (call)
            note_sending(&call->progress->sender);
        note_sending(sender);
    }
    monitor_leave();
    return pause;
}

void sender_end(Sender *sender)
{
    monitor_enter();
    if (sender->call)
        throttle_step_back(sender->call, false);
    set_alone(sender, false);
    monitor_leave();
}
