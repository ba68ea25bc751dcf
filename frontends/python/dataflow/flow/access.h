// How early an operation may be done, judged by the objects that it meets (PopPy, section 6.1).
#pragma once
#include "frontends/python/dataflow/flow/frames.h"

typedef enum {
    ACCESS_FREE,  // as soon as its operands are known
    ACCESS_READ,  // once every earlier write is over
    ACCESS_WRITE, // once all that is earlier has succeeded; anything that may run the program's code needs this
} Access;

typedef struct {
    Access permitted; // what may change is not looked into before it may be read

    // For each object, how many of its references are those of temporaries that have had their one use, early. With one
    // other reference, and that a temporary's, nothing else can reach it. May be NULL.
    GHashTable *spent;

    // Set if the operation reads a binding that nothing is known to change. It must be checked in its turn.
    PyObject *guess;
    bool is_guess;

    int inspected, depth; // objects looked at so far, and how deep the current one lies
} Inspection;

// Whether an operation is free whatever its operands are.
bool access_is_always_free(const Operation *operation);

// The result is exact if it is within what is permitted. For the load of a variable that is free, sets `guess`.
Access access_of(Inspection *inspection, const Operation *operation, const Frame *frame, PyObject *const *operands);

// For a call of an unordered function: free if no argument can change.
Access access_of_arguments(Inspection *inspection, const Operation *call, PyObject *self, PyObject *const *operands);

// The access that it takes to read the starred operands.
Access access_of_spreading(Inspection *inspection, const Operation *operation, PyObject *const *operands);

// Whether an operation might run code that blocks or looks at its callers, other than a hook of a container's item.
bool access_is_foreign(const Operation *operation, PyObject *const *operands);
