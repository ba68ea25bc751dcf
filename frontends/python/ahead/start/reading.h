// Works out a footprint: follows the names that a function's Bezoar uses to the objects that they lead to now.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

// That a dict has this value under this key, a list at this index, or a cell in it. Without a key, that a dict or a
// list is this long. It owns its objects.
typedef struct {
    PyObject *holder, *key, *value;
    Py_ssize_t number;
    bool is_item; // and no variable or attribute
} Fact;

typedef struct {
    GHashTable *objects; // to the set of the keys that are read, or to NULL for all of them
    bool is_boundless;   // it may read anything
    GArray *facts;       // only about what the function does not change itself, which is told by these:
    GHashTable *stored;  // the names that it stores to
    bool changes_items, is_reflective;
} Reads;

// What `function` reads by itself, or else through `object`, which is its argument at `position` or, if that is
// negative, somewhere in its arguments. In that case `own` is what it reads by itself.
Reads reads_of(Scout *scout, Annotated *function, const Reads *own, PyObject *object, int position);
void reads_clear(Reads *reads);
