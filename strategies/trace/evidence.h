// Looks in a trace for signs that one call's result went into another call's arguments.
#pragma once
#include "strategies/trace/record.h"

// Whether some word of `source`'s result stands in the arguments of `call`, other than the words that the arguments
// of `first`, an earlier call from the same place, have too. Those belong to the prompt's template.
bool evidence_of_use(const TraceRecord *source, const TraceRecord *call, const TraceRecord *first);
