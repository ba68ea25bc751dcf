// What the dataflow schedule keeps for one scope of a run.
#pragma once
#include "frontends/python/calls/scope.h"
#include "frontends/python/dataflow/callee.h"

typedef struct {
    Scope *scope;
    GHashTable *fallbacks; // the functions and statements that have been counted
    GHashTable *links;     // see pure/link.h; NULL unless the run names a strategy
    unsigned ticks;
} DataflowSession;

// These count a function, or a statement of the script `code`, that has to run in CPython, and warn of it. That happens
// once for each. They return false with an exception set on failure.
bool session_fall_back_on(DataflowSession *session, const Callee *callee);
bool session_fall_back_at(DataflowSession *session, PyObject *code, const Operation *statement);

// Sets a machine's limits to what is left of the run's.
void session_limit(const DataflowSession *session, Machine *machine);

// Adds to the run's counters what a machine has done since `before`.
void session_count(const DataflowSession *session, Machine *machine, const Counters *before);

// For a machine's ticker. It fails with an ERROR_INTERRUPTED, leaving a Python exception set.
bool session_tick(DataflowSession *session, GError **error);

// Raises the exception for a machine's failure, unless the ticker has set one. Frees `error`.
void session_raise(const DataflowSession *session, GError *error);
