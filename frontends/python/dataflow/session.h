// What the dataflow schedule keeps for one scope of a run.
#pragma once
#include "frontends/python/calls/scope.h"
#include "frontends/python/dataflow/callee.h"

typedef struct {
    Scope *scope;
    GHashTable *fallbacks; // the functions and statements that have been counted
    GHashTable *links;     // see pure/link.h; NULL unless the run names a strategy
    unsigned ticks;
} Session;

// These count, and warn of, a function or a statement of the script `code` that runs in CPython: once for each.
// False with an exception.
bool session_fall_back_on(Session *session, const Callee *callee);
bool session_fall_back_at(Session *session, PyObject *code, const Operation *statement);

// Sets a machine's limits to what is left of the run's.
void session_limit(const Session *session, Machine *machine);

// Adds to the run's counters what a machine has done since `before`.
void session_count(const Session *session, Machine *machine, const Counters *before);

// For a machine's ticker. It fails with an ERROR_INTERRUPTED, leaving a Python exception set.
bool session_tick(Session *session, GError **error);

// Raises for the failure of a machine, unless the ticker has. Frees `error`.
void session_raise(const Session *session, GError *error);
