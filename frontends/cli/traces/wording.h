// Calls, places and causes in words, for check, explain and report. The caller frees each text.
#pragma once
#include "strategies/trace/timing.h"

// Returns a call with its result, as in llm("a prompt", n=2) -> "an answer". A long call is cut to the part around the
// first byte in which it differs from `other`.
char *wording_call(const TraceRecord *call, const TraceRecord *other);

// Returns at most a line's worth of `text`, cut in the same way. `other` may be NULL.
char *wording_excerpt(const char *text, const char *other);

// Any bytes, made safe to show.
char *wording_printable(const char *text);

char *wording_place(SourceLine at);       // "file.py:12", without the current folder
char *wording_source_line(SourceLine at); // NULL if it cannot be read
char *wording_time(int64_t microseconds);
char *wording_calls(uint64_t count); // "1 call", "1,200 calls"

// "40 calls made, 3 shared, 1 wasted"
char *wording_counts(const Timing *timing);

const char *wording_cause(WaitCause cause); // not to be freed
