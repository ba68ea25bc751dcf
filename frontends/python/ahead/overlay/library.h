// What the scout knows of types and functions. The answers come from the table in atonce.library, whose `_entries`
// module explains each term, and hold for one scan.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

#define LIBRARY_MODULE "atonce.library._lookup"

typedef enum {
    SHAPE_OPAQUE,
    SHAPE_VALUE,
    SHAPE_TUPLE,
    SHAPE_VIEW,
    SHAPE_ARRAY,
    SHAPE_RECORD,
    SHAPE_INSTANCE,
    SHAPE_EXCEPTION,
    SHAPE_LIST,
    SHAPE_DICT,
    SHAPE_SET,
    SHAPE_STATE,
} Shape;

// How far a function looks into its arguments.
typedef enum { DEPTH_HOLDS, DEPTH_ARRANGES, DEPTH_COMPARES, DEPTH_READS } Depth;

typedef struct {
    Shape shape;
    Depth depth;    // the deepest look that runs no unknown code
    bool is_active; // iterating, indexing, calling or adding it would run such code
    bool is_users, is_stand_in, has_slots;
    bool is_transparent; // as a context manager, it swallows no exception and makes no annotated call
    PyObject *twin;      // a function that makes what the scout uses in place of such an object, or NULL
} Treatment;

typedef enum {
    DOES_ANYTHING,
    DOES_FOLLOW,
    DOES_COMPUTE,
    DOES_CHANGE,
    DOES_INSPECT,
    DOES_OUTPUT,
    DOES_EFFECT,
    DOES_VARY,
    DOES_STOP,
    DOES_PRIMITIVE,
    DOES_STAND_IN,
} Behaviour;

enum {
    TRAIT_GROWS = 1 << 0,
    TRAIT_SHARES = 1 << 1,
    TRAIT_RESUMES = 1 << 2,
    TRAIT_USERS = 1 << 3,
    TRAIT_PASSES_ON = 1 << 4,
    TRAIT_DRIVES = 1 << 5,
    TRAIT_FRONT = 1 << 6,
    TRAIT_FILLS = 1 << 7,
    TRAIT_DRAINS = 1 << 8,
    TRAIT_OUTPUTS = 1 << 9,
    TRAIT_TRUSTED = 1 << 10,
    TRAIT_READABLE = 1 << 11,
    TRAIT_TRIED = 1 << 12,
    TRAIT_ASKS = 1 << 13,
    TRAIT_SETS = 1 << 14,
};

typedef struct {
    Behaviour behaviour;
    Depth depth;
    unsigned traits;
    PyObject *native;   // what to call to compute it
    PyObject *stand_in; // or NULL
    PyObject *twin;     // for a generator function: makes what stands for one of its generators; or NULL
    PyObject *package;  // the top module of a library that is not Python's own, or NULL
    const char *name;
} Description;

// If the table fails, these stop the scan and give the most careful answer.
const Treatment *treatment_of(Scout *scout, PyObject *object);
const Treatment *treatment_of_type(Scout *scout, PyTypeObject *type);
const Description *description_of(Scout *scout, PyObject *callable);

// One of atonce.library._primitives, or of the stand-ins that the scout itself relies on.
PyObject *library_function(Scout *scout, const char *name);

// What the user knows the running stand-in as: the library function that their own code has called.
const char *stand_in_name(Scout *scout);

// Whether the scout can change a copy of such an object in its place.
static inline bool is_changeable(Shape shape)
{
    return shape >= SHAPE_LIST;
}

// What a method of that name does to a built-in value.
typedef enum { METHOD_UNKNOWN, METHOD_OF_TEXT, METHOD_READS, METHOD_CHANGES } MethodUse;
MethodUse method_use(Scout *scout, PyObject *name);
