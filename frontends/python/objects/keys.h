// Exact keys for a call's arguments. Making one runs none of the user's code and sets no exception.
//
// Plain data is keyed by type, value, order and the aliasing between its mutable containers: 1, 1.0 and True differ, as
// do 0.0 and -0.0. Immutable values, arrays and data frames are keyed by value too. A key means something in one
// process only, and its size does not grow with that of a long text or a bulk (pieces.h).
#pragma once
#include "frontends/python/objects/kinds.h"
#include "frontends/python/objects/pieces.h"

typedef enum {
    KEY_PLAIN,   // other objects are keyed by identity; the key holds while its pieces live
    KEY_RECORDS, // the same, but a record counts as a container of its attributes
    // Other objects are keyed by their state too, and there are no bytes if that cannot be read. The key holds while
    // its identified objects live.
    KEY_STATE,
    KEY_MODE_COUNT,
} KeyMode;

typedef struct {
    GBytes *bytes;        // NULL if the arguments are too deep or too large
    Pieces *pieces;       // or NULL
    PyObject *identified; // a list that keeps alive the objects whose addresses are in the key, or NULL
    bool has_containers;
    bool has_objects;    // anything but plain data, immutable values and records that count as containers
    bool has_identities; // anything but plain data, immutable values and arrays
} ArgumentKey;

ArgumentKey key_of(PyObject *arguments, PyObject *keywords, KeyMode mode);

// The same for the arguments of an early call; see `state_foreseen`.
ArgumentKey key_foreseen(PyObject *arguments, PyObject *keywords, KeyMode mode);

static inline ArgumentKey key_of_arguments(PyObject *arguments, PyObject *keywords)
{
    return key_foreseen(arguments, keywords, KEY_PLAIN);
}

// Makes the key of one value by KEY_RECORDS, with all its contents written out and so with no bulks. Unless
// `has_objects` is set, the key stays valid for ever.
ArgumentKey key_of_contents(PyObject *value);

void key_clear(ArgumentKey *key);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArgumentKey, key_clear)

// Whether it is a LangChain message whose `id` was drawn at random when it was made. The library's own equality passes
// over such an id, and so does a key of arguments by KEY_RECORDS.
bool has_random_id(PyObject *record);

// Whether an object that is not plain data has the same key as an equal one that is made elsewhere.
bool is_keyed_by_value(PyObject *object);

// The bulk of a copy that only early calls are given, or NULL. It lives as long as `keeper`, a list to which this adds.
Bulk *bulk_of_copy(PyObject *copy, KeyMode mode, PyObject *keeper);
