// Python's values in the graph, such that equal values have equal keys. Small integers, None, truths and short tuples
// are the machine's own; any other value is a handle, its number in a table that owns it. Use it inside the gate.
#pragma once
#include <Python.h>

#include "frontends/python/bezoar/bezoar.h"
#include "rules/program.h"

enum { LONGEST_TUPLE_NODE = 8 };

typedef enum {
    ENTRY_IMMUTABLE, // found again by its value
    // Is or holds a list, a dict or a set that was computed. It is found by its value: nothing here changes it, or asks
    // for its identity.
    ENTRY_MUTABLE,
    ENTRY_BORROWED, // a list, a dict, a set or an instance from outside; found again by its address
    ENTRY_DRAFT,    // see drafts.h; never found again
    ENTRY_CODE,     // a function, a class or a module; found again by its address
} ValueEntryKind;

// What pure rules may do with the instances of a class, as atonce/_instances.py judges it.
typedef enum {
    NATURE_HOOKED = 1, // a built-in that is given an instance may run the program's code
    NATURE_READABLE,
    NATURE_MAKEABLE, // a named tuple or a frozen dataclass: one that is computed is found by its value
} Nature;

typedef struct {
    PyObject *object;
    ValueEntryKind kind;
    bool is_builtin; // code that changes nothing, whoever calls it
    bool is_flat;    // a mutable container that holds no other
    bool is_outside; // the program has passed this very object in

    // A draft's `object` may be NULL. It is then what `change` makes of the draft `before`.
    Value before;
    const BezoarInstruction *change;
    PyObject *operands; // a tuple: the change's outcome, then its operands but the first
} ValueEntry;

typedef struct {
    Program *program;
    GArray *entries;
    PyObject *by_value; // a dict
    GHashTable *by_address;
    PyObject *aliases;                 // a list of the other objects in `by_address`
    size_t bytes;                      // that it keeps alive, roughly
    uint64_t visited;                  // objects looked at with no step to show for it, such as those from outside
    PyObject *attributes;              // a dict of what has been read from borrowed instances and classes
    GHashTable *natures;               // by class, which it keeps alive
    GHashTable *borrowed;              // all that has come from outside and may change
    const BezoarInstruction *declined; // at which the latest evaluation was given up, or NULL
    bool has_nan;                      // among what is borrowed

    Value none, done, unbound;
    const Symbol *slice;  // Slice start stop step
    const Symbol *stream; // Stream tuple: an iterator that is used once
    const Symbol *method; // Method self name
    const Symbol *bound;  // Bound function self: a method of the program's
    const Symbol *keyed;  // Keyed list: a function that returns the items in turn
    const Symbol *cursor; // Cursor sequence index
} ValueTable;

ValueTable *table_new(Program *program);
void table_free(ValueTable *table);

// These return NO_VALUE, with no exception, for what cannot be a value. An object from outside must be plain data or
// code; the result of an operation on values is known to be.
Value table_import(ValueTable *table, PyObject *object);
Value table_add_result(ValueTable *table, PyObject *object);

// The class counts as borrowed from then on, unless it is hooked.
Nature table_nature(ValueTable *table, PyTypeObject *type);

// Steals the entry's references. `bytes` is what it keeps alive besides itself.
Value table_add(ValueTable *table, ValueEntry entry, size_t bytes);
size_t size_of_object(PyObject *object); // roughly

bool table_is_full(const ValueTable *table);

static inline bool table_has_borrowed(const ValueTable *table, PyObject *object)
{
    return g_hash_table_contains(table->borrowed, object);
}

static inline bool value_is_a(Value value, const Symbol *constructor)
{
    return value_is(value, NODE_CONSTRUCTOR) && node_number(value_node(value)) == constructor->id;
}

static inline const ValueEntry *table_entry(const ValueTable *table, Value handle)
{
    return &g_array_index(table->entries, ValueEntry, value_handle(handle));
}

// The constructor of a short tuple, or NULL.
const Symbol *table_tuple(const ValueTable *table, Value value);

// What an export has met.
typedef struct {
    Value missing; // a part that must be evaluated first
    bool has_mutable, has_stream;
    bool has_code; // that a built-in may not be given: it might run the program's own, or change something
} Export;

// Returns a new reference. Returns NULL with no exception if a part is missing or has no Python form.
PyObject *table_export(const ValueTable *table, Value value, Export *export);

// The same for one of the machine's lists that has its last item first, as a Python list.
PyObject *table_export_list(const ValueTable *table, Value list, Export *export);

// For listings; see rules/print.h.
char *table_handle_text(void *table, size_t handle);
