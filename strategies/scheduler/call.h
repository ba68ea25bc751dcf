// One call of an external function, from the queue to its result. The scheduler knows nothing of values: a front end
// puts a Call first in a struct of its own, which holds the arguments and the result.
//
// Every function here may be called from any thread. The scheduler calls back on any thread too, never with its lock
// held, so a callback may use these functions and take other locks.
#pragma once
#include <glib.h>

#include "strategies/scheduler/throttle.h"
#include "strategies/trace/record.h"

typedef struct Call Call;
typedef struct Strand Strand;

// What a front end does with its calls.
typedef struct {
    // Begins an attempt and returns without waiting. When it is over: `call_end_attempt`, then `call_retry` or
    // `call_finish`.
    void (*begin)(Call *call, uint32_t attempt);
    void (*abort)(Call *call); // optional: the latest attempt has timed out
    void (*drop)(Call *call);  // optional: its strand has let go of it unused
    void (*clear)(Call *call); // frees what the front end added to the struct

    // For the trace: sets the record's `arguments`, `result` and `error` to JSON texts, which the scheduler frees.
    void (*describe)(Call *call, TraceRecord *record);
} CallMethods;

// An annotated function. It must outlive its calls.
typedef struct {
    const CallMethods *methods;
    const char *name;
    Annotation annotation;
    const char *resource; // or NULL for every resource
    Throttle *throttle;
    int64_t timeout;        // microseconds for each attempt, or 0
    uint32_t retries;       // attempts after the first
    bool limits_only_early; // a call that is `demanded` takes a place in flight without waiting for one
} External;

typedef enum {
    CALL_NEW,
    CALL_WAITING, // for its throttle, for its next attempt, or for an equal call
    CALL_RUNNING,
    CALL_DONE, // this state and those below are final
    CALL_FAILED,
    CALL_TIMED_OUT,
    CALL_REFUSED, // the run had made all the calls that it may
    CALL_DROPPED,
} CallState;

struct Call {
    // Set before the call is submitted. The call owns the keys; strings are interned (g_intern_string).
    const External *external;
    GBytes *key;       // the exact arguments, for a call that is to be claimed
    GBytes *merge_key; // pure calls with equal merge keys are made once; or NULL
    bool in_place;     // the thread that waits for it makes each attempt, and `begin` is not called
    bool demanded;     // the program has come to it, so it does not run ahead
    bool nested;       // made inside another call: not counted, traced or bound by the calls in flight
    bool replayed;     // its result is already there, from the store
    bool on_credit;    // it is expected to cost nothing, so it needs only a place in flight; see `call_pay`
    const void *loop;  // the event loop that runs it, to be compared only; or NULL

    // For the trace; set any time before the call is committed.
    SourceLine at;
    Wait wait; // the trace names the limit instead, if the call then had to wait for its throttle

    void *tag; // for whoever watches the call

    Call *leader; // once the call is done: the equal call whose result it shares, or NULL

    struct CallProgress *progress; // the scheduler's own
};

// Returns a zeroed struct of `size` bytes that begins with a Call, and one reference.
Call *call_new(const External *external, size_t size);
Call *call_ref(Call *call);
void call_unref(Call *call);

CallState call_state(const Call *call);
uint32_t call_attempt(const Call *call); // the latest, from 1

static inline bool call_is_over(const Call *call)
{
    return call_state(call) >= CALL_DONE;
}

// Moves a call that the program now waits for to the front of its queue. If it fails, it keeps its place until it is
// committed or dropped.
void call_hurry(Call *call);

bool call_is_awaited(const Call *call); // it is demanded, or has been hurried

// Whether this attempt is open, and somebody may still use its outcome.
bool call_is_needed(const Call *call, uint32_t attempt);

// Returns false if the attempt had been given up; its outcome is then to be thrown away.
bool call_end_attempt(Call *call, uint32_t attempt);

// After a failure that may pass: arranges another attempt after a growing, jittered pause, and returns true; or returns
// false if none is left. If the server asked for a pause (`seconds` > 0), the whole throttle keeps it; see
// `backoff_accepts` for one that is too long.
bool call_retry(Call *call, double seconds);

typedef enum {
    OVERLOAD_NONE,
    OVERLOAD_BUSY, // the server is busy, or the connection failed
    OVERLOAD_RATE, // that, or too much has been asked of it lately
} Overload;

// After any attempt, before `call_retry`: if running ahead may be to blame for how it ended, arranges another that uses
// up no retry, and returns true. `seconds` is as there. See crowd.h.
bool call_spare(Call *call, Overload refusal, double seconds);

typedef enum {
    OUTCOME_FAILURE,
    OUTCOME_RESULT,
    OUTCOME_PRIVATE_RESULT, // one that equal calls cannot share: they are made themselves
    OUTCOME_KEPT_REPLIES,   // the same, but the replies to its requests are kept, so equal calls are made on credit
} CallOutcome;

void call_finish(Call *call, CallOutcome outcome);

// A running call is about to cost something. If it is on credit, this charges it to the rates and to the run's cap.
// Returns 0 if it is paid for, and otherwise the microseconds after which to ask again. Returns CALL_OVER_CAP if the
// run has made all the calls that it may; the call then ends as CALL_REFUSED, whatever its outcome.
int64_t call_pay(Call *call);
enum { CALL_OVER_CAP = -1 };

// A running call that has cost nothing yet is held back. If it is dropped or refused meanwhile, it was never made.
void call_hold(Call *call, bool is_held);

// A running call may not go on, and ends as CALL_REFUSED.
void call_refuse(Call *call);

// Before `call_finish`: the store had all that the call needed, so it counts as shared and not as made.
void call_note_answered(Call *call);

// Equal calls that come from now on do not share this one's result.
void call_stop_leading(Call *call);

// For a waiter that blocks an event loop: if calls on that loop hold all the places, none will come free, so the call
// goes without one.
void call_pass_blocked_loop(Call *call, const void *loop);

// Counts tokens against the call's throttle.
void call_count_tokens(Call *call, uint64_t tokens);

// Between these two, the call counts as in flight even if it is over: a stream goes on after its call has returned.
void call_keep_place(Call *call);
void call_leave_place(Call *call);
