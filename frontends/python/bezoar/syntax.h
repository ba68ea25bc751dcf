// Reads the trees of CPython's `ast` module. They come from its own parser, so no accessor fails.
// Every object returned is borrowed from the tree.
#pragma once
#include "frontends/python/bezoar/bezoar.h"

// The name of the node's class, such as "BinOp".
const char *syntax_kind(PyObject *node);
bool syntax_is(PyObject *node, const char *kind);

// NULL if the field is None, or this version of Python has no such field.
PyObject *syntax_field(PyObject *node, const char *field);

// For a field that is a list; a missing one is empty. An item that is None is NULL.
uint32_t syntax_count(PyObject *node, const char *field);
PyObject *syntax_item(PyObject *node, const char *field, uint32_t index);

int32_t syntax_number(PyObject *node, const char *field);
BezoarRange syntax_range(PyObject *node);
