// What operations do to real objects.
#pragma once
#include "frontends/python/dataflow/flow/frames.h"

// Does an operation as CPython would. Returns a new reference, or NULL with an exception. A store returns its value.
PyObject *action_perform(const Operation *operation, const Frame *frame, PyObject *const *operands);

// The value of a global or else a built-in, borrowed; or NULL, with no exception.
PyObject *action_find_global(const Frame *frame, PyObject *name);
