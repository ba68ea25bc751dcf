// What the calls of one run have in common: the cap on their number, the pure results, the counters and the trace.
// Any thread may use a ledger.
#pragma once
#include "core/counters.h"
#include "strategies/scheduler/call.h"
#include "strategies/trace/writer.h"

typedef struct Ledger Ledger;

typedef struct {
    Ledger *parent;     // an enclosing run, whose cap, counters and trace cover this one too; or NULL
    uint64_t max_calls; // or UNLIMITED
    TraceWriter *trace; // or NULL
    uint32_t shuffle;   // unless 0, seeds another order for the calls to begin and end in
    bool no_merge;      // equal pure calls are all made
} LedgerOptions;

// A parent's `shuffle` and `no_merge` hold for the new ledger too.
Ledger *ledger_new(const LedgerOptions *options);
Ledger *ledger_ref(Ledger *ledger);
void ledger_unref(Ledger *ledger);

// Closes the strands that are still open, forgets the pure results and ends the trace, which may fail.
bool ledger_close(Ledger *ledger, GError **error);

// Copies members of a JSON object, for the line that ends the ledger's own trace. Call it before `ledger_close`.
void ledger_set_findings(Ledger *ledger, const char *members);

bool ledger_is_traced(const Ledger *ledger);
bool ledger_merges(const Ledger *ledger);

// Returns a reference to the pure call that `call` would follow if it were submitted now, or NULL.
Call *ledger_leader(Ledger *ledger, const Call *call);

// The counts of calls, plus all that `ledger_add_counters` was given, and the seconds that the ledger has been open.
Counters ledger_counters(const Ledger *ledger);
void ledger_add_counters(Ledger *ledger, const Counters *counters);

typedef struct {
    uint64_t done, in_flight, waiting, shared, failed, refused;

    uint64_t overlapped; // attempts that began while another call was in flight
    uint64_t free;       // calls that were made and done, and are not sequential
    int64_t busy;        // the microseconds that those took
} Tally;

Tally ledger_tally(const Ledger *ledger);
