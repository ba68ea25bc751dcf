// How a snapshot is laid out, for the files that take, check and digest it.
//
// A *holder* is an object that refers to others, which are its *parts*. Atoms, tools and objects with a speller
// (kinds.h) are only ever parts. Unless a holder is exactly a list, a tuple, a dict or a set, its parts begin with a
// *header*: its class, its attribute dict, its reader's tuple, and its slots, of which any but the first may be NULL.
// Its items follow, if it has any; for a dict, those are its keys and values in turn.
#pragma once
#include <glib.h>

#include "frontends/python/objects/keys.h"
#include "frontends/python/objects/state.h"

enum { HEADER_CLASS, HEADER_ATTRIBUTES, HEADER_READING, HEADER_SLOTS };

typedef enum {
    ITEMS_NONE,
    ITEMS_LIST,
    ITEMS_TUPLE,
    ITEMS_DICT,
    ITEMS_SET,
    ITEMS_ATTRIBUTES, // the holder is the attribute dict of its parent
} Items;

typedef struct {
    PyObject *object; // a part of its parent, which keeps it alive
    uint64_t version; // of a dict, or 0
    uint32_t first, count;
    uint32_t parent; // the holder through which it was first reached
    uint16_t header; // how many of its parts are the header
    uint8_t items;
    bool in_library : 1;  // it is a library's object, or is reached only through such objects
    bool inherits : 1;    // it counts as the user's or a library's according to the object that holds it
    bool is_constant : 1; // it need not be checked
    bool is_hidden : 1;   // it has more state than its parts
    bool is_unread : 1;   // the budget did not reach it
    bool is_shared : 1;   // it is a part in several places
} Holder;

// A growing array of references, some of which may be NULL.
typedef struct {
    PyObject **items;
    size_t count, capacity;
} Parts;

// Holder 0 stands for the snapshot itself, and has the value as its only part. So a link of 0 means "no holder".
struct State {
    PyObject ob_base;
    GArray *holders;
    Parts parts;
    GArray *links;     // for each part, the number of its holder, as a uint32_t
    GHashTable *index; // from an object to the number of its holder; those with one reference only if `is_indexed`
    bool is_indexed, is_complete;
    StateFilter *enters; // or NULL; it is used only while the snapshot is taken
    void *filter_data;
    PyObject *digests[2];        // strict and loose, once known
    Bulk *bulks[KEY_MODE_COUNT]; // what keys.c has worked out about the value
    GPtrArray *identities;       // see identities.c; NULL until they are needed
    GHashTable *identity_numbers;
    bool is_trusted;     // see `state_foreseen`
    uint64_t checked_in; // the number of the wait in which it was last checked
    PyObject *weak_references;
};

extern PyTypeObject state_type;

static inline Holder *holder_at(const State *state, uint32_t number)
{
    return &g_array_index(state->holders, Holder, number);
}

static inline PyObject **parts_of(const State *state, const Holder *holder)
{
    return state->parts.items + holder->first;
}

static inline uint32_t link_at(const State *state, const Holder *holder, uint32_t place)
{
    return g_array_index(state->links, uint32_t, holder->first + place);
}

// The class that the holder had, or for an attribute dict that of its owner.
static inline PyTypeObject *class_of(const State *state, const Holder *holder)
{
    if (holder->items == ITEMS_ATTRIBUTES)
        holder = holder_at(state, holder->parent);
    return holder->header ? (PyTypeObject *)parts_of(state, holder)[HEADER_CLASS] : Py_TYPE(holder->object);
}

// state.c

// Adds the parts that the holder has now to `parts`, and fills in what the holder says of them.
void holder_read(const State *state, Holder *holder, Parts *parts);
void parts_clear(Parts *parts);

// The same for an object that is in no snapshot.
Holder object_read(PyObject *object, Parts *parts);

// versions.c

// A number that stays the same for as long as the dict does, or 0 if that is not known. `dict_watch` gives the first.
uint64_t dict_watch(PyObject *dict);
uint64_t dict_version(PyObject *dict);

// differences.c

// The name of the attribute that a part is, borrowed, or NULL.
PyObject *attribute_at(const State *state, const Holder *holder, uint32_t place);

// Appends the way from the value to one of a holder's parts, such as `[2].name`; or to the holder, for NO_PLACE.
#define NO_PLACE UINT32_MAX
void append_route(GString *text, const State *state, uint32_t number, uint32_t place);

// A clause on the first change, or an empty string.
PyObject *state_describe_change(State *state);

// digest.c

// The SHA-256 of some bytes, as a new bytes object; or NULL with an exception.
PyObject *hash_of(const void *data, size_t size);

// state_type.c
bool state_init(PyObject *module);
