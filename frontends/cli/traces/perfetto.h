// A trace as Chrome's trace events, which Perfetto opens. The caller frees the text.
#pragma once
#include "strategies/trace/reader.h"

char *perfetto_of_trace(const Trace *trace);
