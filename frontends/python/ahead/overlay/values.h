// Tokens: the scout's values for which it has no real object. They are Python objects, so that real containers can
// hold them, but mean nothing outside their scan, and are never shown to a function that would look at them.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

typedef struct Recipe Recipe;

struct Unknown {
    PyObject ob_base;
    const Cause *cause;
    PyObject *const *sources; // it may be, or hold, any mutable part of these
    size_t source_count;
    PyObject *attribute;  // its name, if it was read as an attribute of another unknown
    PyObject *prefix;     // it is certain to be a text that begins with this one; or NULL
    const Recipe *recipe; // how to compute it from results that have yet to arrive, or NULL
    unsigned mutations;   // the scout's count when it was made
    bool is_scalar;       // it is certain to be a string or a number
    bool may_be_absent;   // as the value of an entry: the entry may not exist
};

// A function that the scout defined.
typedef struct {
    PyObject ob_base;
    const BezoarScope *scope;
    Activation *outer;
    PyObject *defaults, *keyword_defaults;
} Closure;

// An iterator over a sequence, which it reads as that is at each step.
typedef struct {
    PyObject ob_base;
    PyObject *sequence;
    Cell *index;
} Cursor;

// A generator or a coroutine.
typedef struct {
    PyObject ob_base;
    Activation *activation;
} Generator;

// A call of an annotated `async def` that is yet to be awaited.
typedef struct {
    PyObject ob_base;
    Annotated *function;
    Arguments arguments;
} UnawaitedCall;

extern PyTypeObject unknown_type, closure_type, cursor_type, generator_type, deferred_type;

bool values_ready(void);

// Returns a zeroed token.
void *token_new(Scout *scout, PyTypeObject *type);

static inline bool is_unknown(const PyObject *value)
{
    return value && value->ob_type == &unknown_type;
}

// Whether evaluation gave no object: it gave an unknown, or control left.
static inline bool is_unavailable(const PyObject *value)
{
    return !value || is_unknown(value);
}

static inline const Cause *cause_of(const PyObject *unknown)
{
    return ((const Unknown *)unknown)->cause;
}

static inline bool may_be_absent(const PyObject *entry)
{
    return is_unknown(entry) && ((const Unknown *)entry)->may_be_absent;
}

// Strings, numbers and the like, which are told at a glance. The table of library behaviour knows more.
static inline bool is_scalar(PyObject *value)
{
    return PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || value == Py_None || PyBool_Check(value) ||
           PyFloat_CheckExact(value) || PyBytes_CheckExact(value);
}

// `sources` may be NULL, and so may any of its items.
PyObject *unknown_new(Scout *scout, const Cause *cause, const Arguments *sources);

// The result of an operation that cannot be done for want of `blocker`, and is assumed to succeed.
PyObject *unknown_result(Scout *scout, PyObject *blocker, const Arguments *sources);

// The same for an operation that has no effect and needs nothing but its operands.
PyObject *unknown_pure(Scout *scout, PyObject *blocker, const Arguments *sources);

// The result of something that the scout cannot do, named by `detail`.
PyObject *unknown_because(Scout *scout, const char *detail, const Arguments *sources);

// Whether they are one object, or equal strings or integers.
bool are_equal(PyObject *one, PyObject *other);

// What a text, known or not, is certain to begin with; NULL if nothing.
PyObject *prefix_of(PyObject *text);

// Notes the prefix of `text`, if that is an unknown which is these pieces end to end. Returns `text`.
PyObject *note_prefix(Scout *scout, PyObject *text, PyObject *const *pieces, size_t count);

// Arguments of which nothing is known but that they come from `sources`.
Arguments unknown_arguments(Scout *scout, const Cause *cause, const Arguments *sources);

// A copy in the scan's memory, with `first` put before the others unless it is NULL.
Arguments arguments_with(Scout *scout, PyObject *first, const Arguments *arguments);

PyObject *arguments_tuple(Scout *scout, const Arguments *arguments);

static inline bool is_token(const PyObject *value)
{
    const PyTypeObject *type = value->ob_type;
    return type == &unknown_type || type == &closure_type || type == &cursor_type || type == &generator_type ||
           type == &deferred_type;
}
