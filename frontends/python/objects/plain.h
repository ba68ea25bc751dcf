// The finer kinds of Python's own types, on whose instances its operators and built-in functions run no other code.
// They go by exact type, and cost less than `object_kind`.
#pragma once
#include <Python.h>
#include <stdbool.h>

typedef enum {
    PLAIN_NOT,
    PLAIN_SCALAR,    // never changes and holds nothing that does: an atom, a range, a date
    PLAIN_FROZEN,    // a tuple, a frozenset or a slice
    PLAIN_CONTAINER, // a list, a dict or a set
    PLAIN_VIEW,      // of a dict
    PLAIN_ITERATOR,  // over one of those, or `enumerate`, `zip` or `reversed`
} PlainKind;

PlainKind plain_kind(PyObject *object);

// Whether it is exactly a list, a tuple, a dict, a set or a frozenset.
static inline bool is_bare_container(PyObject *object)
{
    return PyDict_CheckExact(object) || PyList_CheckExact(object) || PyTuple_CheckExact(object) ||
           PyAnySet_CheckExact(object);
}

// Whether it is what a `lazy import` of Python 3.15 binds. Reading the variable then imports the module.
static inline bool is_lazy_import(PyObject *object)
{
    return PY_VERSION_HEX >= 0x030F0000 && object && strcmp(Py_TYPE(object)->tp_name, "lazy_import") == 0;
}

bool plain_init(void);
