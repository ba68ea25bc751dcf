// Keeps the imports that atonce makes for itself from a program's `__import__`, and from files of the program's that
// have the names of standard modules. atonce/_own_imports.py decides; this part is in C so that it adds no frame.
#pragma once
#include <Python.h>
#include <stdbool.h>

// A new reference to a module of the package or of the standard library.
PyObject *own_import(const char *name);

// If the program has replaced `__import__`, the package's imports pass it by between these two calls. The second takes
// what the first returned, which may be NULL. Neither disturbs an exception.
PyObject *own_imports_begin(void);
void own_imports_end(PyObject *diverter);

bool own_imports_init(PyObject *module);
