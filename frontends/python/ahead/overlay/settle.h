// To *settle* a value is to make a real object of it, for library code or for a call. The object is as the overlay has
// it, with copies of the parts that differ from the program's. A copy is an alias of what it stands for
// (`shadow_alias`), so it may come back in a result.
#pragma once
#include "frontends/python/ahead/overlay/library.h"

// One settling of one or more values, in which shared parts stay shared.
typedef struct {
    Scout *scout;
    Depth depth;
    // For an annotated call, which takes any object that the program will pass too: collects those that are not
    // plain data. Otherwise NULL.
    GPtrArray *objects;
    GPtrArray *records; // if it takes records by their contents: collects those. Otherwise NULL
    bool only_passes;   // the function puts its arguments into its result, and makes no text of them
    bool met_code;      // the unknown that was returned stands for an object whose own code would have run
    unsigned nesting;
} Settling;

Settling settling_begin(Scout *scout, Depth depth);

// Returns the object or an unknown; NULL if the scan has stopped.
PyObject *settle(Settling *settling, PyObject *value);

// Whether this is a LangChain message that the scout made. Its random id then differs from the one that the program's
// will have.
bool has_wrong_id(Scout *scout, PyObject *object);

// As `settle`, for a key of a dict or a member of a set.
PyObject *settle_key(Scout *scout, PyObject *key);

// As `overlay_contents`, but also for a view of a dict or of an array.
PyObject *contents_of(Scout *scout, PyObject *object);

// The dict that a view shows.
PyObject *viewed_dict(PyObject *view);

// The dict of an object's attributes, and the one that stands for its slots; NULL if it has none.
PyObject *attribute_dict(Scout *scout, PyObject *object);
PyObject *slot_dict(Scout *scout, PyObject *object);
