// The values that a call is given and gives back: the keys that find equal calls, the copies of its arguments that an
// early call runs on, and the copies of its result that equal calls get. Everything here needs the interpreter lock.
#pragma once
#include "frontends/python/calls/call.h"

typedef struct {
    PyObject *pieces; // a list: the containers and objects in the arguments, or NULL if there are none
    bool snapshotted; // the containers among them are copies
    bool has_records; // START_RECORDS

    // For a pure call.
    PyObject *identified; // a list of the objects whose addresses are in the merge key
    PyObject *master;     // a copy of the result that nobody is given
    bool master_has_pieces;
} Given;

// Gives the call its keys and, if it is early, copies of its arguments. False if it cannot be early.
bool given_prepare(PythonCall *call, bool early);

// Finds an equal call among those that were started early, by `strand_claim` or `strand_next_equal`. Borrowed, or NULL.
PythonCall *call_look_up(Scope *scope, const Request *request, Call *(*find)(Strand *, const External *, GBytes *));

// Keeps a copy of a pure call's result for equal calls, since the first caller may change the result itself.
CallOutcome given_keep_master(PythonCall *call);

// The result as the caller would have had it from a call with its own arguments.
PyObject *given_result(PythonCall *call, const Request *request);

// Lets go of what equal calls do not need, once the result has been delivered.
void given_release(PythonCall *call);
void given_clear(Given *given);
