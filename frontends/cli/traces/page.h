// A trace as one HTML file that needs nothing else. The caller frees the text.
#pragma once
#include "strategies/trace/reader.h"

char *page_of_trace(const Trace *trace);
