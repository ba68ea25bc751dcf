// What the scheduler's files share. The monitor guards every field, and these functions are called inside it.
#pragma once
#include "strategies/scheduler/crowd.h"
#include "strategies/scheduler/monitor.h"
#include "strategies/scheduler/strand.h"

// A call's membership of at most one queue of some kind.
typedef struct {
    GList link; // its data is the call
    GQueue *queue;
} Membership;

static inline void membership_end(Membership *membership)
{
    if (membership->queue)
        g_queue_unlink(membership->queue, &membership->link);
    membership->queue = NULL;
}

static inline void membership_begin(Membership *membership, GQueue *queue, Call *call)
{
    membership_end(membership);
    membership->link.data = call;
    membership->queue = queue;
    g_queue_push_tail_link(queue, &membership->link);
}

static inline void membership_begin_first(Membership *membership, GQueue *queue, Call *call)
{
    membership_end(membership);
    membership->link.data = call;
    membership->queue = queue;
    g_queue_push_head_link(queue, &membership->link);
}

// A function and its arguments, as the key of a table.
typedef struct {
    const External *external;
    GBytes *arguments;
} CallKey;

guint call_key_hash(const void *key);
gboolean call_key_equal(const void *left, const void *right);

typedef struct CallProgress {
    gatomicrefcount references;
    _Atomic CallState state;
    Strand *strand;     // a reference
    Throttle *throttle; // a reference: the external may be given another

    Membership active;  // among all calls that are submitted and not over; this holds a reference
    Membership line;    // in its throttle's queue, parked in its strand, or following a leader
    Membership pending; // among its strand's calls that are neither committed nor dropped; this holds a reference
    Membership offer;   // in its strand's table
    Membership read;    // among the readonly calls in that table
    Membership place;   // among its throttle's calls in flight; this holds a reference
    Membership arrival;

    CallKey merge;    // its key among the ledger's pure calls
    GQueue followers; // equal calls that wait for this one

    // In a shuffled run.
    Membership shuffled; // gathered in its strand, or overtaken by a later call
    GQueue overtaken;    // the earlier call, if any, that begins when this one is over
    void (*next_step)(Call *call);
    bool submitting;

    // For refusals (crowd.h).
    Sender sender;       // of its attempts as a whole
    bool is_offered;     // it was started for the program to claim
    bool runs_early;     // it counts among the early attempts in flight
    bool stands_back;    // it has its place, but waits to send a request again
    bool refusal_stands; // the latest request of this attempt was refused, and running ahead was not to blame
    bool is_spoilt;      // a request of this attempt was refused and not sent again, which the outcome may not show

    Timer timer;
    _Atomic uint32_t attempt;
    bool attempt_open;
    bool made;   // counted in `calls`
    bool unpaid; // it was let in on credit, and has not been charged since
    bool is_held, over_cap, kept_replies;
    bool hurried; // the program waits for it, or for a call that follows it
    bool awaited, watched;
    bool needs_no_place;
    bool limited;            // its throttle held back its first attempt
    uint64_t stalls_before;  // its throttle's count of them, when it joined the queue
    bool keeps_failed_place; // until the program has seen the failure
    unsigned place_holds;    // the place is kept while this is not 0
    int64_t queued, started, resolved;
} CallProgress;

typedef struct {
    void (*wake)(void *data);
    void *data;
} Waker;

struct Strand {
    Ledger *ledger; // a reference
    char *thread;
    GList link; // among the ledger's open strands
    bool closed, held;
    GQueue pending, parked, reads, arrivals, gathered;

    GHashTable *offers; // made at the first offer
    uint64_t scan;

    GCond changed;
    const Call *awaited;
    Waker *waker;
};

struct Ledger {
    LedgerOptions options; // holds references
    GRand *shuffle;
    GQueue strands;
    GHashTable *pure_calls; // from CallKey to a call that is under way or done; holds references
    Counters counters;
    Tally tally;
    char *findings; // or NULL
    int64_t opened, closed;
};

// call.c
void call_submit(Call *call);
void call_admit(Call *call);            // its throttle has given it a place
bool call_has_takers(const Call *call); // somebody may still use its outcome
void call_withdraw(Call *call);
void call_give_up_place(Call *call); // ends one hold on its place
void call_uncount_if_held(Call *call);
void call_unref_later(Call *call);
void calls_abandon_all(void);

// crowd.c
void crowd_join(Call *call);                   // an attempt begins
void crowd_leave(Call *call);                  // it ends, or the program has come to it
void crowd_forget(Call *call, bool succeeded); // the call is over
void crowd_reset(void);                        // in the child of a fork
bool crowd_is_empty(void);                     // no early attempt is in flight
bool crowd_takes_blame(Sender *sender, Overload refusal, double seconds);
bool crowd_leaves_to_program(const Sender *sender); // it is not to be sent again before the program comes to it
bool crowd_allows(const Sender *sender, const Call *call, int64_t *retry_at);

// throttle.c
void throttles_wake(void); // those that the crowd holds back look again, once the monitor has been left
void throttle_narrow(Throttle *throttle, int64_t pause, bool halts); // `halts`: early calls also wait for a success
void throttle_note_success(Throttle *throttle);
void throttle_step_back(Call *call, bool stands_back);
bool throttle_lets_resume(const Throttle *throttle, const Call *call);
void throttle_enqueue(Call *call);
void throttle_requeue(Call *call); // at the front, without admitting anything yet
void throttle_admit(Throttle *throttle);
void throttle_release(Call *call);
int64_t throttle_pause_for(const Call *call); // until the rates have room for a running call
void throttle_charge(Call *call);
void throttle_pause(Throttle *throttle, int64_t until);
void throttle_count_tokens(const Call *call, uint64_t tokens);

// strand.c
Strand *strand_ref(Strand *strand);
void strand_unref(Strand *strand);
void strand_notify(Strand *strand, Call *call); // the call is over, or may be attempted in place

// shuffle.c
void shuffle_before(Call *call, void (*step)(Call *call)); // runs `step` at once, unless the run is shuffled
void shuffle_gathered(Strand *strand);                     // the strand is about to wait
void shuffle_forget(Call *call);                           // the call is over

// offers.c
void offers_remove(Strand *strand, Call *call);

// ledger.c
bool ledger_spend_call(Ledger *ledger); // false if the cap is reached
void ledger_count_call(Ledger *ledger, int change);
void ledger_count_change(Ledger *ledger, const Call *call, CallState from, CallState to);
void ledger_count_use(Ledger *ledger, const Call *call, bool wasted);
void ledger_trace(Ledger *ledger, const TraceRecord *record); // outside the monitor
