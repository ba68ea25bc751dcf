// What is known of Python's own functions and methods. Nothing here runs a program's code.
#pragma once
#include "frontends/python/bezoar/bezoar.h"
#include "frontends/python/objects/plain.h"

typedef enum {
    BUILTIN_NONE,
    BUILTIN_READS,      // reads its arguments and `self` to any depth, and changes nothing
    BUILTIN_ITERATES,   // the same, but does not look into their items
    BUILTIN_TESTS_TYPE, // `isinstance`
    BUILTIN_CHANGES,    // another method of a container
} Builtin;

// For a method, also sets `self`, which is otherwise NULL.
Builtin builtin_of(PyObject *callee, PyObject **self);

// Whether `callee` is a built-in that reads a generator to its end, or as `any` or `all` does, and only then returns.
// `call` is one that `fragment_drain` has found.
bool builtin_drains(PyObject *callee, const BezoarInstruction *call);

// Returns the built-in function or class of that name, borrowed.
PyObject *builtin_named(const char *name);

bool builtins_init(void);
