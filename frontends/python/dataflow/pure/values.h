// Python's values in the graph, such that equal values have equal keys. Small integers, None, truths and short tuples
// are the machine's own; any other value is a handle, its number in a table that owns it. Use it inside the gate.
#pragma once
#include <Python.h>

#include "rules/program.h"

enum { LONGEST_TUPLE_NODE = 8 };

typedef enum {
    ENTRY_IMMUTABLE, // found again by its value
    // Is or holds a list, a dict or a set. One from outside is found again by its address. One that is computed is
    // found by its value: nothing here changes it, or asks for its identity.
    ENTRY_MUTABLE,
    ENTRY_CODE, // a function, a class or a module; found again by its address
} EntryKind;

typedef struct {
    PyObject *object;
    EntryKind kind;
    bool is_builtin; // code that changes nothing, whoever calls it
} Entry;

typedef struct {
    Program *program;
    GArray *entries;
    PyObject *by_value; // a dict
    GHashTable *by_address;
    PyObject *aliases; // a list of the other objects in `by_address`
    size_t bytes;      // that it keeps alive, roughly
    uint64_t visited;  // objects looked at with no step to show for it, such as those from outside
    bool borrows;      // something mutable has come from outside

    Value none, done, unbound;
    const Symbol *slice;  // Slice start stop step
    const Symbol *stream; // Stream tuple: an iterator that is used once
    const Symbol *method; // Method self name
    const Symbol *cursor; // Cursor sequence index
} Table;

Table *table_new(Program *program);
void table_free(Table *table);

// These return NO_VALUE, with no exception, for what cannot be a value. An object from outside must be plain data or
// code; the result of an operation on values is known to be.
Value table_import(Table *table, PyObject *object);
Value table_add_result(Table *table, PyObject *object);

bool table_is_full(const Table *table);

static inline const Entry *table_entry(const Table *table, Value handle)
{
    return &g_array_index(table->entries, Entry, value_handle(handle));
}

// The constructor of a short tuple, or NULL.
const Symbol *table_tuple(const Table *table, Value value);

// What an export has met.
typedef struct {
    Value missing; // a part that must be evaluated first
    bool has_mutable, has_stream;
    bool has_code; // that a built-in may not be given: it might run the program's own, or change something
} Export;

// Returns a new reference. Returns NULL with no exception if a part is missing or has no Python form.
PyObject *table_export(const Table *table, Value value, Export *export);

// For listings; see rules/print.h.
char *table_handle_text(void *table, size_t handle);
