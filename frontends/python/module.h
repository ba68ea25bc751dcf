// The extension module atonce._engine, and what its parts share.
#pragma once
#include <Python.h>

#include "core/error.h"

// Calls `function` of the package's module `module` ("atonce._loop") with arguments in Py_BuildValue's `format`, which
// must describe a tuple.
PyObject *package_call(const char *module, const char *function, const char *format, ...);

// Raises the Python exception that stands for `error`, which it frees, and returns NULL.
PyObject *raise_error(GError *error);

// The exception that is set, with its traceback, which is thereby cleared; and the reverse, which steals it.
PyObject *exception_take(void);
void exception_restore(PyObject *exception);
