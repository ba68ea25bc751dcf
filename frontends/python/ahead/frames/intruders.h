// Recognizes *intruders*: the frames of signal handlers, tracers and finalizers. These may break into any other code,
// so the frame below one did not call it.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Whether a tuple of arguments holds a frame or a weak reference, which is what Python gives such a function.
bool has_intruders_argument(PyObject *tuple);

// `handled` is the exception that the thread is handling, or NULL.
bool is_intruder(PyFrameObject *frame, PyObject *handled);
