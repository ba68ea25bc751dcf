// Writes a trace as JSON Lines. Each record reaches the file at once, so a killed run leaves all that it had used.
// Any thread may write. A forked child writes nothing.
#pragma once
#include "core/error.h"
#include "strategies/trace/record.h"

typedef struct TraceWriter TraceWriter;

// Creates or empties the file. `program` and `schedule` go into its first line.
TraceWriter *trace_writer_open(const char *path, const char *program, const char *schedule, GError **error);
TraceWriter *trace_writer_ref(TraceWriter *writer);
void trace_writer_unref(TraceWriter *writer);

// Takes the record's times as those of g_get_monotonic_time, and numbers its place itself.
void trace_writer_add(TraceWriter *writer, const TraceRecord *record);

// Marks the trace as whole; more records and another mark may follow. Fails if any write has failed.
// `findings` are further members of that line, as JSON; or NULL.
bool trace_writer_end(TraceWriter *writer, const char *findings, GError **error);
