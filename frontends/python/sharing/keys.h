// Turns each argument of a shared call into one word of a row's key, and allocates nothing for a value that it has met.
// Two arguments get the same word only if no code can tell them apart: by type, by the bits of a float, by the order
// of a dict or a set, or by which of their parts are one object.
//
// A small integer is its own word. An object of the world counts by its identity, since the world is known to be
// unchanged. Any other value is spelt out in the words of its parts, and each spelling gets a number. Among those
// values, a *piece* is one that is more than its value: a list, an instance, a NaN.
#pragma once
#include <Python.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "frontends/python/objects/kinds.h"
#include "frontends/python/sharing/stack.h"
#include "graph/keys.h"

#define NO_WORD 0

// A NaN is in a list that holds that very object, and in no other.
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

// Whether a world must hold the class, since the user's code may be in it. That of an enumeration is such.
static inline bool is_guarded_class(PyTypeObject *type, const ClassLayout *layout)
{
    return layout->is_users || (layout->kind == OBJECT_VALUE && !Py_IS_TYPE(type, &PyType_Type) && !layout->speller);
}

// The spellings of one world. It begins as zeros.
typedef struct {
    char *spellings; // a word that is no integer is an offset in these
    size_t size, capacity;
    uint64_t *slots; // open addressing: a hash above a word
    size_t count, slot_mask;
    uint32_t *draft; // the spellings that are under way, outermost first
    size_t draft_size, draft_capacity;
    struct Recent *recent;
} Words;

void words_clear(Words *words);
size_t words_bytes(const Words *words);

// Two tables by address, which forget at will and hold references: the words of large values, and which tuples hold
// nothing that a result must copy.
bool words_recall_constant(Words *words, PyObject *value);
void words_note_constant(Words *words, PyObject *value);

typedef struct {
    PyObject *object; // a reference
    int32_t word;     // of an argument that has no other piece in it, or NO_WORD
    int32_t position; // of an argument, from 1; 0 for a part of one
} Piece;

// One thread's pieces, as a stack: those of each call that is under way lie above those of its caller.
typedef struct {
    Piece *items;
    uint32_t count, capacity;
} PieceStack;

void pieces_drop(PieceStack *pieces, uint32_t count); // leaves that many
bool pieces_have(const PieceStack *pieces, uint32_t from, PyObject *object);

typedef struct {
    struct World *world;
    const Stack *stack;
    PieceStack *pieces;
    uint32_t callers; // where the pieces of the enclosing shared call begin
    uint32_t first;   // where this call's begin
    bool is_outer;    // only small, plain data may have pieces: the rest had better be adopted
    size_t places;    // that have been spelt
    size_t mentions;  // how often a piece has been met
} Keying;

// Fills `keys` and pushes the pieces. Returns `count`, or else the position of an argument that has no word.
int keys_of_arguments(Keying *keying, PyObject *const *arguments, int count, Key *keys);

// Whether the arguments of a call, whose pieces lie from `first` to the top, are as they were when they had these keys.
bool keys_still_hold(Keying *keying, const Key *keys);

// What a word stands for, in the form that atonce/_sharing/listing.py shows. NULL with an exception.
PyObject *keys_read(const Words *words, Key key);
