// Tells the user, on standard output, how two traces differ.
#pragma once
#include "strategies/trace/reader.h"

// `names` are what the two are called. Prints nothing, and returns true, if they are equivalent.
bool verdict_compare(const Trace *const traces[2], const char *const names[2]);

// Lists the first of a trace's wasted calls, if it has any.
void verdict_list_wasted(const Trace *trace, const char *name);
