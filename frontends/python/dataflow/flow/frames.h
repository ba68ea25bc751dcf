// Calls of compiled functions. They have no CPython frames, so stand-ins with their names and places are put in
// tracebacks, and beneath foreign code that may look at its callers.
#pragma once
#include "frontends/python/dataflow/lambda/lambda.h"

typedef struct Frame {
    struct Flow *flow;
    struct Frame *caller;
    const Operation *site; // in the caller
    PyFunctionObject *function;
    const Unit *unit;
    int depth; // as the recursion limit counts
    GList link;
    PyObject *slots[];
} Frame;

// Does `work` outside the heap's gate, beneath stand-ins for the innermost frames.
typedef PyObject *FrameWork(void *data);
PyObject *frames_run(const Frame *frame, const Operation *operation, FrameWork *work, void *data);

// Adds to an exception's traceback the place of `operation`, and those of the frame's callers. Steals the exception
// and sets it.
void frames_raise(const Frame *frame, const Operation *operation, PyObject *exception);
