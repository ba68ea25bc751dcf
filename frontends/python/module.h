// The extension module atonce._engine, and what its parts share.
#pragma once
#include <Python.h>
#include <stdbool.h>

#include "core/error.h"
#include "frontends/python/exceptions.h"
#include "frontends/python/own_imports.h"

// Imports one of the package's modules ("atonce._loop") and returns a new reference to one of its names.
PyObject *package_attribute(const char *module, const char *name);

// Calls `function` of such a module with arguments in Py_BuildValue's `format`, which must describe a tuple.
PyObject *package_call(const char *module, const char *function, const char *format, ...);

// The same for a function that must run to its end, and that bears being called twice. If a signal's handler raises in
// it, it is called again, and the exception is postponed.
PyObject *package_insist(const char *module, const char *function, const char *format, ...);

// Raises the Python exception that stands for `error`, which it frees, and returns NULL.
PyObject *raise_error(GError *error);

// A copy of `bytes`, or None for NULL.
static inline PyObject *bytes_to_python(GBytes *bytes)
{
    if (!bytes)
        Py_RETURN_NONE;
    return PyBytes_FromStringAndSize(g_bytes_get_data(bytes, NULL), (Py_ssize_t)g_bytes_get_size(bytes));
}
