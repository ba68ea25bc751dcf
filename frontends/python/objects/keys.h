// Exact keys for a call's arguments. Making one runs none of the user's code and sets no exception.
//
// Plain data is keyed by type, value, order and the aliasing between its mutable containers: 1, 1.0 and True differ, as
// do 0.0 and -0.0. So are the immutable values that atonce/_values.py knows. A key means something in one process only.
#pragma once
#include <Python.h>
#include <glib.h>
#include <stdbool.h>

#include "frontends/python/objects/kinds.h"

typedef struct {
    GBytes *bytes; // NULL if the arguments are too deep or too large
    // A list of the mutable containers and the other objects met, or NULL. Equal keys have corresponding pieces.
    PyObject *pieces;
    bool has_containers, has_objects;
} ArgumentKey;

// Other objects are keyed by identity: the key holds while they live.
ArgumentKey key_of_arguments(PyObject *arguments, PyObject *keywords);

// The same, but a record, such as an instance of a dataclass, counts as a container of its attributes.
ArgumentKey key_of_records(PyObject *arguments, PyObject *keywords);

// Other objects are keyed by their state too, and there are no bytes if that cannot be read. The key holds while its
// pieces live.
ArgumentKey key_of_state(PyObject *arguments, PyObject *keywords);

void key_clear(ArgumentKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArgumentKey, key_clear)
