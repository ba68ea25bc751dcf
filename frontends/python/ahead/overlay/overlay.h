// The *overlay* is the scout's private view of mutable objects. A value always stands for the program's own object, and
// what the scout has done to that object is kept in the object's *shadow*. Objects that the scout made are changed in
// place. An object is *lost* once nothing is known of its contents.
//
// Variables of modules and attributes of instances and classes are entries of dicts, like any other.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

typedef struct {
    PyObject *object;
    PyObject *copy; // its contents now; NULL while they are the object's own
    uint32_t born;  // the era (paths.h) in which the scout made the object, or 0 if it is the program's

    // Each is NULL or an unknown.
    Cell lost; // nothing is known of the contents
    Cell tail; // a list may go on after the items in `copy`; a dict or set has entries that may be absent

    Cell held;           // what a closure's cell holds
    GHashTable *entries; // key -> Entry, for those that differ between paths
    GArray *vague_keys;  // of VagueKey: those that may have been stored, on any path, and are not wholly known
    PyObject *slots;     // a dict that stands for its `__slots__`
    PyObject *twin;      // what the scout uses in its place, as for an iterator or a file

    PyObject *settled; // see settle.h
    uint32_t settled_in;
    // Caches the finding that the object is plain data, just as the program has it. It is one more than the number of
    // objects that had been written to then, and so goes stale when another is.
    guint plain_while;
    bool is_entered; // a trial has changed its parts, which may now hold objects of the user's
} Shadow;

// A change to an object of the program's, which the scout only pretended to make.
typedef struct {
    PyObject *object;
    PyObject *key; // NULL if not one entry alone
    const Cause *cause;
    const char *resource; // of the sequential call that makes it, or NULL
} Write;

void overlay_open(Scout *scout);
void overlay_close(Scout *scout);

Shadow *shadow_find(const Scout *scout, PyObject *object); // or NULL
Shadow *shadow_of(Scout *scout, PyObject *object);

// Declares that `alias`, a copy that library code is given and may hand back, stands for the shadow's object.
void shadow_alias(Scout *scout, Shadow *shadow, PyObject *alias);

// Takes over a new object, as `scout_keep` does, and notes that the scout made it.
PyObject *overlay_own(Scout *scout, PyObject *object);

// The same for the result of library code, of which any part may be new.
PyObject *overlay_own_parts(Scout *scout, PyObject *object);

// The object that a value stands for.
PyObject *overlay_identity(const Scout *scout, PyObject *value);

// The contents as far as they are known, not to be changed; or an unknown. `*tail` is set as the shadow's.
PyObject *overlay_known_part(const Scout *scout, PyObject *object, PyObject **tail);

// All the contents, or an unknown.
PyObject *overlay_contents(const Scout *scout, PyObject *object);

// The known contents for library code to change. If that cannot be, the object is lost, and an unknown returned.
PyObject *overlay_writable(Scout *scout, PyObject *object);

// The object whose memory an array is a view of; NULL if there is none, or `object` is no array.
PyObject *overlay_base(Scout *scout, PyObject *object);

// From now on nothing is known of the contents, which may include `added`, nor of those of its bases.
void overlay_lose(Scout *scout, PyObject *object, const Cause *cause, const Arguments *added);

// A list or deque may have more items at its end, from `added`.
void overlay_grow(Scout *scout, PyObject *list, const Cause *cause, const Arguments *added);

bool overlay_append(Scout *scout, PyObject *list, PyObject *item);

// The value of a dict, True for a member of a set, or the item of a list at an index that it has; NULL if absent.
// The key is one from `settle_key`.
PyObject *overlay_get(Scout *scout, PyObject *container, PyObject *key);

// A NULL value removes the entry.
bool overlay_set(Scout *scout, PyObject *container, PyObject *key, PyObject *value);

// The same for a key that is not known for want of `cause`. Keys that it cannot turn out to be keep their values, so a
// cache that is given "Review: " and a result still tells that it lacks "Draft: tea".
void overlay_set_vaguely(Scout *scout, PyObject *container, PyObject *key, PyObject *value, const Cause *cause);

// For a cell of a real closure.
Cell *overlay_cell(Scout *scout, PyObject *cell);

void overlay_note_write(Scout *scout, PyObject *object, PyObject *key, const Cause *cause);

// The writes to an object, as a table from each key to its index in `writes`, from 1; or NULL.
GHashTable *overlay_writes_to(const Scout *scout, PyObject *object);

// For paths.c, on a cell that `is_entry`.
void overlay_write_through(Scout *scout, Cell *cell);
bool overlay_presence_differs(const Cell *cell, PyObject *other);
PyObject *overlay_doubt_entry(Scout *scout, const Cause *cause, Cell *cell, PyObject *other);
