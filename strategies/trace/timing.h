// Where a traced run's time went. The critical path is found from the times: it leads back from the call that ended
// last, each time to the call whose end let that one start.
#pragma once
#include "strategies/trace/reader.h"

// A call on the critical path.
typedef struct {
    const TraceRecord *call;
    int64_t cost; // how much later it ended than the step before, or than it was queued
} PathStep;

// The calls that were held back at one place for one cause.
typedef struct {
    Wait wait;               // its place is the call's own if the trace names no other
    const TraceRecord *call; // the first of them
    uint64_t calls;
    int64_t cost; // of those on the critical path

    // A dependency that holds up the critical path again and again, though no result shows in the next call.
    bool is_doubtful;
} Holdup;

// The calls from one place that were started early and never used.
typedef struct {
    const TraceRecord *call; // the first of them
    uint64_t calls;
    uint64_t repeated; // those that the program then made again, with the same arguments
} Waste;

// Times are microseconds. It borrows from its trace.
typedef struct {
    uint64_t made, shared, replayed, wasted, failed; // `made` leaves out shared, replayed and wasted calls
    int64_t in_order;                                // the calls that were made and used, plus `own`
    int64_t own;                                     // the time in which no call was queued or in flight
    int64_t critical;
    GArray *path;    // of PathStep, in the order of time
    GArray *holdups; // of Holdup, costliest first
    GArray *wastes;  // of Waste, in the order of the trace
} Timing;

// What held a call back last: as the trace says, or as its annotation shows.
Wait timing_wait_of(const TraceRecord *call);

Timing *timing_new(const Trace *trace);
void timing_free(Timing *timing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timing, timing_free)
