// Which parts of a call's result are the call's own, and which existed before it. A copy of the result must have copies
// of the former, and the latter themselves. Nothing here runs the user's code.
#pragma once
#include "frontends/python/objects/pieces.h"

typedef struct {
    const Pieces *pieces; // of the call's arguments, or NULL
    // What the call read, or NULL. Its attribute `existing` lists values that the call read; all in them is older.
    PyObject *reading;
    bool is_sole; // the call holds the only reference to a result that is its own: no task or future holds another
} ResultOrigin;

// Returns a new list of the objects in `result` that a copy must keep: the pieces, the objects that the call read, and
// the tools and stateless objects that something else refers to. Returns NULL, with no exception, if something else
// refers to an object with an identity and a state, since that may or may not be older than the call.
PyObject *kept_objects(PyObject *result, ResultOrigin origin);
