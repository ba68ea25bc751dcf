// The fragment of Python that becomes λO, and the shapes in it that the translation looks for.
#pragma once
#include "frontends/python/bezoar/bezoar.h"

// The call whose first argument is the generator expression `run`, if nothing can happen between the two; or NULL.
const BezoarInstruction *fragment_drain(const BezoarInstruction *run);

// Whether that call, as `max` does, would alternate between the generator and a `key=` that could tell.
bool fragment_interleaves(const BezoarInstruction *drain);

// Whether that call is written `any(...)` or `all(...)`. If so, sets the truth at which it stops.
bool fragment_stops_early(const BezoarInstruction *drain, bool *at);

// Whether the instruction is a comprehension that becomes a loop of the function around it.
bool fragment_is_inlined(const BezoarInstruction *instruction);

// What an inlined comprehension fills: a list, a set or a dict. A generator expression's items go in a list.
PyTypeObject *fragment_collection(const BezoarScope *comprehension);

// As `bezoar_search`, but also visits the comprehensions that are inlined.
const BezoarInstruction *fragment_search(const BezoarBlock *block, BezoarVisitor *visit, void *data);

// The variable of an outer scope that is the cell at `index` in a closure of `scope`, or NULL.
const BezoarVariable *fragment_cell(const BezoarScope *scope, int index);

// Names the construct that puts a function outside the fragment, and sets its line; or returns NULL.
const char *fragment_refusal(const BezoarScope *scope, int *line);

// The same for what keeps the function's own statements from being pure, whatever they call.
const char *fragment_impurity(const BezoarScope *scope, int *line);

// The statements of a script that CPython must run: a new table from each to the name of the construct, which is NULL
// for imports and classes.
GHashTable *fragment_foreign_statements(const BezoarScope *module);
