// Running ahead must not cause a failure. A server may refuse a request because calls that were started early crowd it,
// or have used up its allowance for the minute. Such a refusal narrows the throttle, and the request is sent again.
// A refusal stands only if the request was sent as it would have been in order: when the program had come to it, with
// no early call in flight, and for a rate, no sooner than the program would have got there.
//
// `call_spare` in call.h makes a whole call again. A Sender repeats one request, and leaves the rest of its call alone.
// Every function here may be called from any thread.
#pragma once
#include "strategies/scheduler/call.h"

// All fields are the scheduler's own.
typedef struct {
    Call *call; // the call that the request is part of; or NULL for one that the program makes itself
    Throttle *throttle;
    unsigned refusals; // those that running ahead was to blame for
    bool is_alone;     // no early call begins until this has ended
    int64_t due, patient_until;

    // How things stood when it was last sent.
    int64_t sent;
    bool was_early, had_company;
    uint64_t early_before; // the early attempts that had been begun by then
} Sender;

// Before the request is first sent. `call`, or without one `throttle`, must outlive the sender.
void sender_begin(Sender *sender, Call *call, Throttle *throttle);

// The request was refused, and the server asked for a pause of `seconds`, or 0. Returns whether to send it again.
bool sender_step_back(Sender *sender, Overload refusal, double seconds);

// Then: returns 0 if it may be sent now, or the microseconds after which to ask again, or SENDER_UNNEEDED.
int64_t sender_pause(Sender *sender);
enum { SENDER_UNNEEDED = -1 };

void sender_end(Sender *sender);
