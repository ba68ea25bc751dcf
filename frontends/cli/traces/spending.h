// A trace's tokens and dollars as the cells of a table, for explain and report.
#pragma once
#include "strategies/trace/reader.h"

// Returns the heading and a row for each model, each a list of texts; or no rows if the trace counts no tokens.
// Columns that would hold only zeros are left out.
GPtrArray *spending_rows(const Trace *trace);
