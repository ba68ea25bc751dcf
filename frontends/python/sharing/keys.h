// Turns each argument of a shared call into one word of a row's key, and allocates nothing for a value that it has met.
// Two arguments get the same word only if no code can tell them apart: by type, by the bits of a float, by the order
// of a dict or a set, or by which of their parts are one object.
//
// A small integer is its own word. An object of the world (world.h) counts by its identity, since the world is known to
// be unchanged. Any other value is written out as its *spelling*, which is a tag followed by its bytes or by the words
// of its parts, and each distinct spelling gets a word. A *piece* is a value that is spelt but whose identity matters
// too, such as a list, an instance or a NaN.
#pragma once
#include <Python.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "frontends/python/objects/kinds.h"
#include "frontends/python/sharing/stack.h"
#include "graph/keys.h"

#define NO_WORD 0

// The identity of a NaN matters: `nan in items` is true only if `items` holds that very object.
static inline bool is_nan(PyObject *value)
{
    if (PyComplex_CheckExact(value))
        return isnan(((PyComplexObject *)value)->cval.real) || isnan(((PyComplexObject *)value)->cval.imag);
    return PyFloat_CheckExact(value) && isnan(PyFloat_AS_DOUBLE(value));
}

static inline bool is_constant_atom(PyObject *value)
{
    return PyLong_CheckExact(value) || PyUnicode_CheckExact(value) || (is_atom(value) && !is_nan(value));
}

// Whether a world must hold and guard the class, because it may contain the user's code. That is so of the user's
// classes and of enumerations.
static inline bool is_guarded_class(PyTypeObject *type, const ClassLayout *layout)
{
    return layout->is_users || (layout->kind == OBJECT_VALUE && !Py_IS_TYPE(type, &PyType_Type) && !layout->speller);
}

// The spellings of one world. A zeroed struct is an empty one.
typedef struct {
    char *spellings; // the word of a spelling is its offset in this buffer
    size_t size, capacity;
    uint64_t *slots; // an open-addressed table; each slot has a hash in its upper half and a word in its lower
    size_t count, slot_mask;
    uint32_t *draft; // the spellings that are under way, outermost first
    size_t draft_size, draft_capacity;
    struct Recent *recent;
} Words;

void words_clear(Words *words);
size_t words_bytes(const Words *words);

// A cache of the tuples that hold nothing which a result must copy. It goes by address, keeps those tuples alive, and
// may forget any of them.
bool words_recall_constant(Words *words, PyObject *value);
void words_note_constant(Words *words, PyObject *value);

typedef struct {
    PyObject *object; // an owned reference
    int32_t word;     // its word, if it is a whole argument with no other piece in it; otherwise NO_WORD
    int32_t position; // which argument it is, from 1; or 0 if it is only a part of one
} Piece;

// One thread's pieces, as a stack: those of each call that is under way lie above those of its caller.
typedef struct {
    Piece *items;
    uint32_t count, capacity;
} PieceStack;

void pieces_drop(PieceStack *pieces, uint32_t count); // pops pieces until `count` are left
bool pieces_have(const PieceStack *pieces, uint32_t from, PyObject *object);

typedef struct {
    struct World *world;
    const ThreadStack *stack;
    PieceStack *pieces;
    uint32_t callers; // where the pieces of the enclosing shared call begin
    uint32_t first;   // where this call's pieces begin
    // In an outer call, only small, plain data is spelt. Any other argument gets no word, and the world adopts it.
    bool is_outer;
    size_t places;   // how many references have been spelt, as a measure of the cost
    size_t mentions; // how often a piece has been met
} Keying;

// Fills `keys` and pushes the pieces. Returns `count`, or else the position of an argument that has no word.
int keys_of_arguments(Keying *keying, PyObject *const *arguments, int count, Key *keys);

// Whether the arguments of a call, whose pieces lie from `first` to the top, are as they were when they had these keys.
bool keys_still_hold(Keying *keying, const Key *keys);

// Returns what a word stands for, in the form that atonce/_sharing/listing.py reads; or NULL with an exception.
PyObject *keys_read(const Words *words, Key key);
