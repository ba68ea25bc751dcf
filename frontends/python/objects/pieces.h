// The *pieces* of a call's arguments are the mutable containers and the other objects in them. Arguments with equal
// keys have corresponding pieces, so a result that holds a piece of one call's arguments can be given that of
// another's.
//
// A *bulk* is a long container or an array among the arguments. It is keyed, numbered and copied once for as long as
// its snapshot holds, however many calls are given it.
#pragma once
#include <Python.h>
#include <glib.h>
#include <stdbool.h>

typedef struct {
    PyObject *list;      // those outside any bulk, in the order in which they were met
    GHashTable *numbers; // from each of those to its number, from 1
    GPtrArray *bulks;
    PyObject *held; // a list of what keeps the bulks and the key valid
} Pieces;

typedef struct {
    PyObject *value; // borrowed from its snapshot, which owns the bulk
    PyObject *hash;  // bytes
    Pieces *pieces;  // or NULL; the value itself is not among them
    PyObject *identified;
    bool has_objects, has_identities;
    PyObject *copy; // the one that early calls share, or NULL
} Bulk;

// Says which piece an object is, or is 0 if it is none. The upper half is the number of its bulk, from 1, or 0 if it is
// in no bulk. The lower half is its number among those pieces.
typedef uint64_t PiecePlace;

Pieces *pieces_new(void); // NULL with an exception
void pieces_free(Pieces *pieces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pieces, pieces_free)
void bulk_free(Bulk *bulk);

// `pieces` may be NULL in these two. The result is borrowed, or NULL.
PiecePlace pieces_find(const Pieces *pieces, PyObject *object);
PyObject *pieces_at(const Pieces *pieces, PiecePlace place);

// Whether two of the bulks have a piece in common.
bool bulks_overlap(const Pieces *pieces);
