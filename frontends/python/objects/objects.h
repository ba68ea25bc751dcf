// The one model of Python's objects: what kind each is, which methods change it, and when two are the same.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Adds the model's names to the extension module.
bool objects_init(PyObject *module);
