// Tells the guard when Python code on its thread enters a function or goes round a loop.
// Meanwhile the thread's own tracer and profiler are set aside, since they are the user's code.
#pragma once
#include <Python.h>
#include <stdbool.h>

// `code` is that of the function that is entered, or NULL for a turn of a loop. Returning false with an exception set
// raises that exception in the watched code.
typedef bool Listener(PyObject *code);

typedef struct {
    Listener *outer; // of the scan that this one has interrupted, or NULL
    Py_tracefunc tracer, profiler;
    PyObject *tracer_object, *profiler_object;
    int tracing;
} Events;

// False, with the exception set, if the thread cannot be watched. `events_end` is to be called in either case.
bool events_begin(Events *events, Listener *listener);
void events_end(Events *events);
