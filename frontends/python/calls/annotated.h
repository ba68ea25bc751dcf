// An annotated function: the object that @unordered and its kin return. Outside a run it only calls the function.
// As a class attribute it binds like a function, to an ordinary method object whose __func__ it is.
#pragma once
#include <Python.h>

#include "strategies/scheduler/call.h"

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    External external;
    PyObject *function; // what was annotated
    PyObject *executor; // or NULL
    PyObject *entry;    // its entry in the catalog (catalog.h), or NULL if the user annotated it
    bool is_async;
    bool counts_tokens; // its limit bounds tokens, so a result's `usage` is read
    bool has_rate;      // its limit bounds calls or tokens a minute
    bool always;        // its options hold outside a run too
    PyObject *dict;
    PyObject *weak_references;
} Annotated;

extern PyTypeObject annotated_type;

// Returns `object` as an annotated function, or NULL if it is none. Sets no exception.
static inline Annotated *annotated_from(PyObject *object)
{
    return Py_IS_TYPE(object, &annotated_type) ? (Annotated *)object : NULL;
}

// If this is set, it is asked before each annotated call, and may forbid the call by returning false with an exception
// set.
extern bool (*annotated_gate)(Annotated *function);
