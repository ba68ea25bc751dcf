// Numbers for long strings and bytes, so that a key need neither copy nor hash them.
#pragma once
#include <Python.h>
#include <stdbool.h>

// The bytes of an exact str or bytes, where they lie.
typedef struct {
    const char *bytes;
    size_t size;
    char tag; // tells bytes and the three widths of a str apart
} TextBytes;

TextBytes text_bytes(PyObject *text);

// Sets `*number` to one that equal texts share and no other ever gets. It holds while the returned object lives.
// Returns a new reference, or NULL with an exception.
PyObject *text_number(PyObject *text, uint64_t *number);
