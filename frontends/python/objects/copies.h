// Copies arguments and results, and replaces the pieces (pieces.h) of a copy by the originals. A function that fails
// returns NULL with an exception set.
#pragma once
#include "frontends/python/objects/keys.h"

// Copies a set or a frozenset with its table as it is. `set.copy` lays the items out afresh, and may so change their
// order.
PyObject *copy_set(PyObject *original);

// Copies the mutable containers and the arrays in plain data, keeping their aliasing. Other objects are shared.
PyObject *copy_plain_data(PyObject *value);

// The same for arguments whose key by `mode` has these pieces. Calls share one copy of each bulk.
PyObject *copy_arguments(PyObject *value, const Pieces *pieces, KeyMode mode);

// Copies all that is mutable in `value`, except that each object in the list `kept` becomes that in `instead`.
PyObject *copy_result(PyObject *value, PyObject *kept, PyObject *instead);

// Whether `value` holds one of `pieces`, in containers or attributes. Sets no exception.
bool holds_piece(PyObject *value, const Pieces *pieces);

// Replaces each piece of `from` in `value` by the piece of `to`, in place where it can. Returns a new reference.
PyObject *replace_pieces(PyObject *value, const Pieces *from, const Pieces *to);
