// A call's dealings with its run's store. Everything here needs the interpreter lock.
#pragma once
#include "frontends/python/calls/call.h"

typedef struct {
    PyObject *entry; // its place in the store, or NULL
} Stored;

// Looks the call up before it is submitted, and gives it its outcome if the store has that. Returns false with an
// exception, or without one if the call is not to be started early.
bool stored_consult(const Run *run, PythonCall *call, StartFlags flags);

// Called on the attempt's own thread, just before the function. Returns a result that another process has stored
// meanwhile, so that the function need not run; or NULL, with an exception only if a signal's handler raised.
PyObject *stored_before_attempt(PythonCall *call);

// Gives the store the result to keep, or if there is none, its place back.
void stored_settle(PythonCall *call, PyObject *result);

// The program uses the call now. These come in program order.
void stored_commit(PythonCall *call);

void stored_clear(PythonCall *call);
