// How often, and from where, a file assigns each of its variables. The first question about a file reads all of it.
#pragma once
#include "frontends/python/bezoar/bezoar.h"

// Whether one statement alone gives the variable a value, at most once in the variable's life.
bool is_assigned_once(const BezoarVariable *variable);

bool is_never_assigned(const BezoarVariable *variable);
bool is_ever_deleted(const BezoarVariable *variable);

// Whether only its own scope assigns it, or a comprehension there that is no generator.
bool is_assigned_locally(const BezoarVariable *variable);

// Whether the global's file mentions `globals`, `exec` or the like, by which it may be assigned unseen.
bool may_be_assigned_unseen(const BezoarVariable *variable);

// Whether any file that has been read assigns `name` from afar: as `global`, or as an attribute of anything but the
// first parameter. With `of_instances`, of that too. `name` is interned.
bool is_assigned_from_afar(PyObject *name, bool of_instances);
