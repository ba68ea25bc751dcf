// One line of program order in a run: a thread, or a task. It submits calls, waits for them, and commits them as the
// program uses them. A call that was made and never committed is wasted.
//
// One thread at a time uses a strand. The strand holds each call until it is committed or dropped.
#pragma once
#include "strategies/scheduler/call.h"
#include "strategies/scheduler/ledger.h"

// `thread` names the strand in the trace; NULL is the main thread.
Strand *strand_new(Ledger *ledger, const char *thread);

// Drops every call that is not committed. Nothing more can be submitted.
void strand_close(Strand *strand);
void strand_free(Strand *strand);

// Queues a new call, or merges it with an equal pure one.
void strand_submit(Strand *strand, Call *call);

// The program has used this call, which is over. Commit in program order: that is the order of the trace.
void strand_commit(Strand *strand, Call *call);

// Nobody needs the call: it is not begun, or if it has been, it is wasted.
void strand_drop(Strand *strand, Call *call);

// The table of calls that were started early. Equal calls are claimed in the order they were offered.

// Submits a call that has a key, for `strand_claim` to find.
void strand_offer(Strand *strand, Call *call);

// Moves a call that has just been offered ahead of the equal ones that come later in the program. `comes_later` is
// called with the scheduler's lock held.
void strand_sort_offer(Call *call, bool (*comes_later)(const Call *call, const Call *other));

// Takes the first equal call out of the table, or returns NULL. The caller commits or drops it.
Call *strand_claim(Strand *strand, const External *external, GBytes *key);

// Returns, call by call, the equal calls in the table that were neither returned nor offered since `strand_rewind`,
// then NULL.
Call *strand_next_equal(Strand *strand, const External *external, GBytes *key);
void strand_rewind(Strand *strand);

bool strand_has_offers(Strand *strand);

// Drops all the calls in the table.
void strand_drop_offers(Strand *strand);

// Drops the readonly calls in the table that a write to `resource` (NULL: to anything) may affect. Returns how many.
size_t strand_drop_reads(Strand *strand, const char *resource);

// While a strand is held, none of its calls begins.
void strand_hold(Strand *strand, bool held);

// Waiting.

// Once the call is over, `strand_next_arrival` returns it, unless it has been committed or dropped by then.
void strand_watch(Strand *strand, Call *call);
Call *strand_next_arrival(Strand *strand); // borrowed, or NULL

// Blocks until there is an arrival, or `call` (if any) is over or may be attempted in place. False if time ran out.
bool strand_wait(Strand *strand, const Call *call, int64_t microseconds);

// The same for `call` alone: arrivals do not end it.
bool strand_wait_for(Strand *strand, const Call *call, int64_t microseconds);

// For event loops: returns false if `strand_wait` would not block; otherwise calls `wake_up` once, by then.
bool strand_wait_later(Strand *strand, const Call *call, void (*wake_up)(void *data), void *data);
