// What kind of object this is, whose code it is, and where its state lies. The answers come from atonce/_objects/, once
// for each class, and keep no class alive. Nothing here runs the user's code or sets an exception.
#pragma once
#include <Python.h>
#include <stdbool.h>

#include "frontends/python/objects/plain.h"

typedef enum {
    OBJECT_ATOM,      // None, or exactly a bool, an int, a float, a complex, a str or a bytes
    OBJECT_VALUE,     // never changes, and stands for a value: a date, a path, a range, a member of an enum
    OBJECT_CONTAINER, // a list, a tuple, a dict, a set, a deque or their like, or of a class derived from one
    OBJECT_RECORD,    // a namespace, or an instance of a dataclass or a pydantic model that equals its copies
    OBJECT_ARRAY,     // an array, a data frame, or a row or column of one
    OBJECT_INSTANCE,  // of another class of the user's
    OBJECT_CODE,      // a function, a class, a module, or what wraps or binds one
    OBJECT_TOOL,      // carries calls out, orders or logs them, and decides no result: a lock, a pool, a logger
    OBJECT_ITERATOR,  // holds a position: an iterator, a coroutine or a file
    OBJECT_LIBRARY,   // any other object
} ObjectKind;

ObjectKind type_kind(PyTypeObject *type);

static inline ObjectKind object_kind(PyObject *object)
{
    return type_kind(Py_TYPE(object));
}

static inline bool is_atom(PyObject *value)
{
    return PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || PyFloat_CheckExact(value) || value == Py_None ||
           PyBool_Check(value) || PyBytes_CheckExact(value) || PyComplex_CheckExact(value);
}

// Whether both are atoms of one type and value. 0.0 and -0.0 differ, and a NaN equals a NaN with the same bits.
bool atoms_equal(PyObject *one, PyObject *other);

static inline bool is_record(PyObject *value)
{
    return object_kind(value) == OBJECT_RECORD;
}

// Whether `value` is a tuple or a named tuple.
bool is_plain_tuple(PyObject *value);

// Whether instances of a class cannot be assigned to: an enum, a named tuple, a frozen dataclass or model.
bool is_frozen(PyTypeObject *type);

// Whether a module, a module's globals, a code object, a function or a class is the user's own.
bool is_users(PyObject *thing);

// The rest is for the walks of this folder.

typedef struct {
    PyObject *name;
    Py_ssize_t offset;
} SlotPlace;

// Where the state of a class's instances lies, apart from the items that they have as a list, a tuple, a dict or a set.
// It lives as long as the class. A *reader* is a function that returns state which has no attribute, and a *speller*
// one that turns an immutable value into an atom; atonce/_objects/readers.py defines both.
typedef struct {
    uint64_t number; // no other class ever has it; 0 if the class could not be read
    ObjectKind kind;
    bool is_users, is_library; // with neither, an instance belongs to whoever holds it
    bool is_hidden;            // some of the state cannot be read
    bool is_constant;          // an instance never changes, though its parts may
    bool has_attributes;       // its attribute dict counts
    unsigned slot_count;
    SlotPlace *slots;
    PyObject *reader, *speller; // or NULL
    bool is_frozen;
    PyObject *roles;   // a dict from an attribute's name to its AttributeRole
    PyObject *excused; // a set of the names of the attributes that calls change by themselves
} ClassLayout;

ClassLayout *layout_of(PyTypeObject *type);

static inline PyObject **slot_in(PyObject *object, const SlotPlace *slot)
{
    return (PyObject **)((char *)object + slot->offset);
}

// A new reference to the dict that holds the attributes of an instance, a module or a class, or NULL.
PyObject *attributes_in(PyObject *object);

typedef enum {
    ATTRIBUTE_COUNTS,
    ATTRIBUTE_WATCHED, // a change to it is a change, but it is no part of a digest: a credential
    ATTRIBUTE_IGNORED, // a cache, or what Python notes for itself
} AttributeRole;

AttributeRole attribute_role(PyTypeObject *type, PyObject *name);

bool kinds_init(PyObject *module);
