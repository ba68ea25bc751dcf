// Reads a whole trace into memory. Whatever the file held, every string of a trace is UTF-8 and safe to show on a
// terminal, and equal names (of functions, resources, threads and files) within one trace are the same pointer.
#pragma once
#include <stdio.h>

#include "core/error.h"
#include "strategies/trace/record.h"

typedef struct {
    uint64_t records;
    size_t line_bytes;
    uint64_t memory;
} TraceLimits;

// Ten million records, 64 MiB on a line, and a share of the memory that lets two traces be compared.
TraceLimits trace_limits(void);

// What the runs of a trace spent on one model. docs/spending.md explains each member.
typedef struct {
    const char *model;
    double requests, input, output, saved, wasted, unreported;
    double dollars, dollars_saved, dollars_wasted;
    bool is_priced;
} ModelTokens;

// A place in the program at which `atonce explain` saw it wait.
typedef struct {
    const char *name; // of the function to annotate, or NULL
    SourceLine at;
    uint32_t last;   // for a handler: the lines from `at` to this one run inside that function
    int64_t seconds; // for a slow call, in microseconds
} TraceSite;

typedef struct {
    const char *name; // of its file
    const char *program, *schedule;
    int64_t duration;      // microseconds; no call ends later
    TraceRecord **records; // in program order
    size_t count;

    // From the lines that end its runs.
    uint64_t runs;
    GArray *tokens;     // of ModelTokens
    GArray *slow;       // of TraceSite: calls that are not annotated
    GArray *handlers;   // of TraceSite: functions that handle one item of a loop
    GPtrArray *remarks; // sentences
} Trace;

// Fails with an ERROR_SOURCE that gives the line, or past a limit with an ERROR_LIMIT.
Trace *trace_read(FILE *file, const char *name, TraceLimits limits, GError **error);

// The same for a path, within the usual limits. "-" is standard input.
Trace *trace_load(const char *path, GError **error);

void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)
