// A shuffled run makes its calls in another order, to show up false annotations.
//
// Random delays alone would leave that order to chance. So the calls that a strand submits are gathered until it waits,
// and are then paired at random: the earlier of a pair begins only when the later is over. They still overlap by half.
#include "strategies/scheduler/private.h"

enum {
    LONGEST_DELAY = 20 * G_TIME_SPAN_MILLISECOND,
    LONGEST_HOLD = 10 * G_TIME_SPAN_SECOND, // what a call is held for may be waiting for that call
    FARTHEST_PARTNER = 64,                  // keeps the pairing linear
};

static void proceed(void *data)
{
    Call *call = data;
    membership_end(&call->progress->shuffled);
    call->progress->next_step(call);
}

static void proceed_after(Call *call, int64_t delay)
{
    timer_set(&call->progress->timer, g_get_monotonic_time() + delay, proceed, call);
}

static void proceed_soon(Call *call)
{
    membership_end(&call->progress->shuffled);
    proceed_after(call, g_rand_int_range(call->progress->strand->ledger->shuffle, 0, LONGEST_DELAY));
}

void shuffle_before(Call *call, void (*step)(Call *call))
{
    CallProgress *progress = call->progress;
    progress->next_step = step;
    if (!progress->strand->ledger->shuffle || call->in_place) {
        step(call);
    } else if (progress->submitting) {
        membership_begin(&progress->shuffled, &progress->strand->gathered, call);
        proceed_after(call, LONGEST_HOLD);
    } else {
        proceed_soon(call);
    }
}

void shuffle_gathered(Strand *strand)
{
    GQueue *gathered = &strand->gathered;
    for (Call *later; (later = g_queue_peek_tail(gathered));) {
        proceed_soon(later);
        if (g_queue_is_empty(gathered))
            break;
        int distance = g_rand_int_range(strand->ledger->shuffle, 0, (int)MIN(gathered->length, FARTHEST_PARTNER));
        Call *earlier = g_queue_peek_nth(gathered, gathered->length - 1 - distance);
        membership_begin(&earlier->progress->shuffled, &later->progress->overtaken, earlier);
        proceed_after(earlier, LONGEST_HOLD);
    }
}

void shuffle_forget(Call *call)
{
    membership_end(&call->progress->shuffled);
    Call *earlier = g_queue_peek_head(&call->progress->overtaken);
    if (earlier)
        proceed_soon(earlier);
}
