// Whether two traces mean the same: one can be turned into the other by the reorderings that the annotations allow.
// This is the relation of section 4.3 of the PopPy paper, with resources and pure calls added. It takes linear time.
//
// Two calls are equal if function, annotation, resource, arguments and outcome are. Both traces must hold the same
// calls equally often, but a pure one need only occur in both. Two calls of one thread conflict if one is sequential,
// the other sequential or readonly, and they may touch the same resource. Calls that conflict must have the same order
// in both traces, and the first must have ended before the second started. Wasted calls do not count.
#pragma once
#include "strategies/trace/reader.h"

typedef enum {
    DIFFERENCE_NONE,
    DIFFERENCE_OUTCOME, // calls[side][0] have the same function and arguments
    DIFFERENCE_CALL,    // calls[side][0] each lack an equal in the other trace
    DIFFERENCE_EXTRA,   // calls[side][0], on one side, lacks an equal in the other trace
    DIFFERENCE_ORDER,   // calls[side][0] comes before calls[side][1], and the sides disagree
    DIFFERENCE_OVERLAP, // on one side, calls[side][1] started before calls[side][0] had ended
} DifferenceKind;

typedef struct {
    DifferenceKind kind;
    const TraceRecord *calls[2][2]; // NULL where a kind has no use for one
} Difference;

// Returns the first difference.
Difference trace_difference(const Trace *first, const Trace *second);
