// Lists, dicts and sets that are being changed. Each change gives a new handle, and the old one keeps its meaning, as a
// derived rule may hold it. The object itself moves on to the new handle, and is made again if the old one is read.
#pragma once
#include "frontends/python/dataflow/pure/values.h"

static inline bool is_draft(const Table *table, Value value)
{
    return value_is_handle(value) && table_entry(table, value)->kind == ENTRY_DRAFT;
}

// These return NO_VALUE or NULL on failure, perhaps with an exception.
Value draft_new(Table *table, Value container);

// Does `change` to the draft. `operands` are the instruction's; the first is ignored. Unless `can_repeat`, they are
// used up.
Value draft_change(Table *table, Value draft, const BezoarInstruction *change, PyObject *const *operands,
                   bool can_repeat);

// Borrowed: what the draft holds, and what the change that made it returned.
PyObject *draft_object(const Table *table, Value draft);
PyObject *draft_outcome(const Table *table, Value draft);

// A new set or frozenset with the same layout. `set.copy` lays the items out afresh, which may change their order, now
// or after more are added.
PyObject *clone_set(PyObject *original);

// A new reference to an exported result that the caller may change. Equal containers are one object here, so if it
// holds two that were computed, nothing says whether CPython's would be the same object; then NULL.
PyObject *result_copy(Table *table, PyObject *result);
