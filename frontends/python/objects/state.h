// A snapshot of all that can be reached from a value: atonce._objects.State. It tells later whether any of that has
// changed, and gives a digest that is equal in two processes if the values are the same.
//
// A snapshot keeps what it has seen alive, and copies only the bytes of arrays. It goes through containers, arrays, the
// attributes of instances, and the user's classes, modules and functions, but not through a function's globals. It
// stops at a library's modules, classes and functions, at tools, and at what C hides. Nothing here runs the user's
// code. Everything needs the interpreter lock, and may let other threads run.
#pragma once
#include <Python.h>
#include <stdbool.h>

typedef struct State State; // a Python object

#define STATE_UNBOUNDED SIZE_MAX

// Takes a snapshot. Returns a new reference, or NULL with an exception. At most `budget` references are read, and what
// does not fit is left out.
State *state_new(PyObject *value, size_t budget);

// The same without a budget, but it goes only into the objects that `enters` accepts. Atoms are not offered.
typedef bool StateFilter(PyObject *object, void *data);
State *state_new_within(PyObject *value, StateFilter *enters, void *data);

// Visits the value and each part of what the snapshot has gone into, until `visit` returns false, which it then does
// too. `name` is that of the attribute whose value the part is, or NULL. `is_class` marks the class of an instance.
typedef bool PartVisitor(PyObject *part, PyObject *name, bool is_class, void *data);
bool state_visit_parts(State *state, PartVisitor *visit, void *data);

// How many references it keeps, which is about what a check has to compare.
size_t state_size(const State *state);

// As `state_new` without a budget, but a recent snapshot of a large value is used again if nothing in it has changed.
State *state_of(PyObject *value);

// The same for a guess at what the program will pass to a call, which is checked when it does. The program's own values
// do not change while it waits for a call, so a snapshot of one is *trusted*: it is checked only once in each wait.
// `states_begin_wait` begins a wait and names arguments that are the program's own; `keywords` may be NULL.
// `state_trust` marks the snapshot of another such value.
State *state_foreseen(PyObject *value);
void states_begin_wait(PyObject *arguments, PyObject *keywords);
void state_trust(State *state);

// Lets go of the recent snapshots, and so of the values that only they keep alive.
void states_forget(void);

enum {
    STATE_FILLED = 1,  // in the user's own data, a key or an attribute was added, or went from None to a value
    STATE_CHANGED = 2, // anything else in the user's own data
    STATE_LIBRARY = 4, // something inside a library's object
};

// Returns the flags above for what has happened since the snapshot. Replacing an atom by an equal one is no change. Nor
// is it a change if a library's object gains an attribute, or if its private attribute goes from None to a value.
unsigned state_change(State *state);

// Whether nothing at all differs, not even what `state_change` lets pass.
bool state_is_current(State *state);

// Declares that the places inside library objects which differ now are ones that calls change by themselves. No
// snapshot reports a change to such a place again, but digests still cover it.
void state_excuse(State *state);

// Whether `object` is a mutable object or an attribute dict that the snapshot has read.
bool state_contains(State *state, PyObject *object);

// The objects in a snapshot that are neither plain data nor immutable values are numbered from 1, in the same way in
// every process that has the value. These give 0 or NULL if there is no such object, which is borrowed.
size_t state_number_of(State *state, PyObject *object);
PyObject *state_object_at(State *state, size_t number);

// The digest of the value as it was, as a new reference to 32 bytes. For a part that cannot be compared by value it
// raises Incomparable, unless `loose` lets the name of the part's type stand for it. A method that is reached
// only through an instance's class counts by its name.
PyObject *state_digest(State *state, bool loose);
PyObject *value_digest(PyObject *value, bool loose);

extern PyObject *incomparable_error;
