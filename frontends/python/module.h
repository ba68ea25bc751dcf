// The extension module atonce._engine, and what its parts share.
#pragma once
#include <Python.h>
#include <stdbool.h>

#include "core/error.h"

// Imports one of the package's modules ("atonce._loop") and returns a new reference to one of its names.
PyObject *package_attribute(const char *module, const char *name);

// Calls `function` of such a module with arguments in Py_BuildValue's `format`, which must describe a tuple.
PyObject *package_call(const char *module, const char *function, const char *format, ...);

// Raises the Python exception that stands for `error`, which it frees, and returns NULL.
PyObject *raise_error(GError *error);

// The exception that is set, with its traceback, which is thereby cleared; and the reverse, which steals it.
// NULL stands for no exception.
PyObject *exception_take(void);
void exception_restore(PyObject *exception);

// Use this for PyErr_Clear. Ctrl-C may strike in any Python code that the engine runs, and is then raised again later.
void exception_discard(void);
