// The values that a call is given and gives back: the keys that find equal calls, the copies of its arguments that an
// early call runs on, and the copies of its result that equal calls get. Everything here needs the interpreter lock.
#pragma once
#include "frontends/python/calls/call.h"
#include "frontends/python/objects/pieces.h"

typedef struct {
    Pieces *pieces;   // the pieces (objects/pieces.h) of an early call's arguments, or NULL
    bool snapshotted; // the containers among them are copies
    bool has_records; // it was started with START_RECORDS
    bool is_plain;    // a key has shown that the arguments hold only plain data, immutable values and arrays

    // These are for a pure call. Its *merge key* finds the equal pure calls that may share its result.
    Pieces *merged;       // the pieces of its merge key, until it is over
    PyObject *identified; // keeps alive the objects whose addresses are in the merge key
    PyObject *master;     // a copy of the result that nobody is given, from which equal calls get theirs
    PyObject *kept;       // a list of the objects in the master that are not the call's own
    GArray *places;       // for each of those, its PiecePlace among `merged`; NULL if none is a piece
} Given;

// Gives the call its keys and, if it is early, copies of its arguments. False if it cannot be early.
bool given_prepare(PythonCall *call, bool early);

// Whether the arguments may hold anything that their key does not cover by value.
bool given_has_objects(const PythonCall *call);

// Finds an equal call among those that were started early, by `strand_claim` or `strand_next_equal`. Borrowed, or NULL.
PythonCall *call_look_up(Scope *scope, const Request *request, Call *(*find)(Strand *, const External *, GBytes *));

// Keeps a copy of a pure call's result for equal calls, since the first caller may change the result itself.
CallOutcome given_keep_master(PythonCall *call);

// The result as the caller would have had it from a call with its own arguments.
PyObject *given_result(PythonCall *call, const Request *request);

// Lets go of what equal calls do not need, once the result has been delivered.
void given_release(PythonCall *call);
void given_clear(Given *given);
