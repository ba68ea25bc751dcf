// What a call calls, and which parameter each of its arguments is for.
#pragma once
#include "frontends/python/calls/annotated.h"
#include "frontends/python/dataflow/lambda/lambda.h"

// If none of its fields is set, the callee is a library's, and is simply called.
typedef struct {
    PyObject *self; // of a bound method
    Annotated *external;
    PyFunctionObject *function; // the user's own
    const Unit *unit;           // the compiled form of that function, or NULL if it must run in CPython
    const char *refusal;        // why it must run in CPython, or NULL
    int line;                   // the line at which that reason lies
} Callee;

// An @opportunistic function with options starts a run of its own, and so counts as a library's, unless `current`, the
// function whose run this is, is inside it. NULL for `current` sees into all of them. Runs Python code the first time.
Callee callee_of(PyObject *callable, PyObject *current);

// The same for a function that is to be compiled wherever it was defined.
Callee callee_of_entry(PyObject *callable);

enum { EXTRA_ARGUMENT = -1 }; // for *rest or **rest

// Sets `places` to the parameter of each of `count` arguments, whose `keywords` are NULL where they are positional.
// Sets `defaults` to the borrowed default of each named parameter that has no argument, and to NULL for the others.
// False if CPython would raise.
bool callee_match(const Callee *callee, uint32_t count, PyObject *const *keywords, int32_t *places,
                  PyObject **defaults);

static inline uint32_t named_parameter_count(const BezoarScope *scope)
{
    return scope->positional_count + scope->keyword_only_count;
}
