// Copies of arguments and results, and the way back from a copy's pieces to the originals.
// `from` and `to` are lists of corresponding pieces (keys.h), or NULL. Failure is NULL with an exception set.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Copies the mutable containers in plain data, keeping their aliasing. Other objects are shared.
PyObject *copy_plain_data(PyObject *value);

// The same, with records taken for containers.
PyObject *copy_records(PyObject *value);

// Copies all that is mutable in `value`, except that each piece of `from` becomes the piece of `to`.
PyObject *copy_result(PyObject *value, PyObject *from, PyObject *to);

// Whether `value` holds one of `pieces`, in containers or attributes. Sets no exception.
bool holds_piece(PyObject *value, PyObject *pieces);

// Replaces each piece of `from` in `value` by the piece of `to`, in place where it can. Returns a new reference.
PyObject *replace_pieces(PyObject *value, PyObject *from, PyObject *to);
