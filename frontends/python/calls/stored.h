// Looks a call up in its run's store, and keeps its result there. atonce._store does the work. Everything here needs
// the interpreter lock.
#pragma once
#include "frontends/python/calls/call.h"

typedef struct {
    PyObject *entry; // its atonce._store.entry.Entry, from `stored_consult` to `stored_clear`; or NULL
} Stored;

// Looks the call up before it is submitted, and gives it its outcome if the store has that. Returns false with an
// exception, or without one if the call is not to be started early.
bool stored_consult(const Run *run, PythonCall *call, StartFlags flags);

// For an attempt on an event loop, before `stored_before_attempt`. Returns what to await while another thread or
// process makes an equal pure call; or None; or NULL with an exception.
PyObject *stored_wait(PythonCall *call);

// Called on the attempt's own thread, just before the function. Unless that is async, it waits for an equal pure call
// here. Returns a result that has been stored meanwhile, so that the function need not run; or NULL, with an exception
// only if a signal's handler raised.
PyObject *stored_before_attempt(PythonCall *call);

// The attempt has failed or timed out, so equal calls are not to wait for this one.
void stored_end_attempt(PythonCall *call);

// Gives the store the result to keep. If `result` is NULL, gives up the place that was reserved for it.
void stored_settle(PythonCall *call, PyObject *result);

// Tells the store that the program is using the call. Calls are committed in program order.
void stored_commit(PythonCall *call);

// Tells the store that the program will not use the call, which may still be running. Call it before an equal call is
// looked up.
void stored_drop(PythonCall *call);

void stored_clear(PythonCall *call);
