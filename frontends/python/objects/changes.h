// Which methods change which of Python's own containers.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Whether the method of this name changes its object, for a list, a dict, a set, a bytearray, an array, a class of
// `collections`, or a class derived from one of those. If `type` is NULL, whether that is so for any of them.
bool method_changes(PyTypeObject *type, const char *name);

bool changes_init(PyObject *module);
