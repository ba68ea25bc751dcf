// The object that @opportunistic returns. It adds no Python frame, and binds like a function.
#pragma once
#include <Python.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    PyObject *function;
    PyObject *new_run; // makes the run for one call; NULL without options, when a call inside a run belongs to that run
    PyObject *cover;   // for a coroutine or generator function: keeps the run open while its result lives; or NULL
    PyObject *dict;
    PyObject *weak_references;
} Opportunistic;

extern PyTypeObject opportunistic_type;

// Returns `object` as an opportunistic function, or NULL if it is none. Sets no exception.
static inline Opportunistic *opportunistic_from(PyObject *object)
{
    return Py_IS_TYPE(object, &opportunistic_type) ? (Opportunistic *)object : NULL;
}
