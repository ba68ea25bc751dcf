// A *draft* is a list, a dict or a set that pure rules are changing. Each change gives a new handle (values.h), and the
// old one keeps its meaning, since a derived rule may hold it. The object itself moves on to the new handle, and is
// made again if the old one is read.
#pragma once
#include "frontends/python/dataflow/pure/values.h"

static inline bool is_draft(const ValueTable *table, Value value)
{
    return value_is_handle(value) && table_entry(table, value)->kind == ENTRY_DRAFT;
}

// These return NO_VALUE or NULL on failure, perhaps with an exception.
Value draft_new(ValueTable *table, Value container);

// Does `change` to the draft. `operands` are the instruction's; the first is ignored. Unless `can_repeat`, they are
// used up.
Value draft_change(ValueTable *table, Value draft, const BezoarInstruction *change, PyObject *const *operands,
                   bool can_repeat);

// Borrowed: what the draft holds, and what the change that made it returned.
PyObject *draft_object(const ValueTable *table, Value draft);
PyObject *draft_outcome(const ValueTable *table, Value draft);

// A new reference to an exported result that the caller may change. Equal containers are one object here, so if it
// holds two that were computed, nothing says whether CPython's would be the same object; then NULL.
PyObject *result_copy(ValueTable *table, PyObject *result);
