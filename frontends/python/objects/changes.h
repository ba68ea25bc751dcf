// Which methods change which of Python's own containers.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Whether the method that a list, a dict, a set, a bytearray, an array or a class of `collections` has under this name
// changes its object. A class that is derived from one of those goes by it. For NULL: whether that is so of any of
// them.
bool method_changes(PyTypeObject *type, const char *name);

bool changes_init(PyObject *module);
