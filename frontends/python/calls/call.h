// Calls of annotated Python functions, for the schedules. Everything here needs the interpreter lock.
//
// A schedule may start a call *early*, before the program has come to it. When the program does come to an equal call,
// it *claims* the early one instead of making its own. A call is *committed* once the program has used its outcome, and
// *dropped* if the program never will. Its scope holds it until then. Other references are counted by the scheduler:
// `call_ref(&call->base)`.
#pragma once
#include "frontends/python/calls/annotated.h"
#include "frontends/python/calls/scope.h"

typedef enum {
    START_EARLY = 1,       // ahead of the program, which will claim it: plain-data arguments are snapshotted
    START_AWAITED = 2,     // an `async def` awaits it, so it runs on this thread's event loop
    START_RECORDS = 4,     // with START_EARLY: records are snapshotted too, and the call is claimed by their contents
    START_OUT_OF_TURN = 8, // with START_EARLY: a call of the function that comes earlier has yet to be started
    START_CHECKED = 16,    // `python_call_holds` will be asked about it, as it is about every early call
} StartFlags;

struct PythonCall {
    Call base;
    Annotated *function;
    PyObject *arguments; // a tuple
    PyObject *keywords;  // a dict, or NULL
    PyObject *outcome;   // the result or the exception
    struct CallExtras *extras;
};

// A call as the program or a schedule asks for it.
typedef struct {
    Annotated *function;
    PyObject *arguments, *keywords;
    SourceLine at;
    bool awaited;
} Request;

// Starts a call that is not sequential on a worker thread, the event loop or its executor. `keywords` may be NULL.
// Returns a borrowed call. Returns NULL with an exception set, or without one if the call cannot be started early.
//
// Arguments are equal if plain data has the same types, values, order and aliasing, and other objects are the same
// objects. Without START_EARLY, the caller sees to it that the arguments do not change while the call runs.
PythonCall *python_call_start(Scope *scope, Annotated *function, PyObject *arguments, PyObject *keywords,
                              StartFlags flags, SourceLine at);

// For a scan that began with `strand_rewind`: the next equal call that was started early and is not yet claimed,
// borrowed, or NULL. Sets no exception.
PythonCall *python_call_find(Scope *scope, Annotated *function, PyObject *arguments, PyObject *keywords);

// The result of a call that is done and unclaimed, borrowed and not to be changed. NULL, with no exception set, if
// there is none yet, if the call failed, or if the result holds pieces of the snapshot.
PyObject *python_call_peek(PythonCall *call);

// For a call that an equal pure call has answered: a new copy of the result, like the one that the program will get; or
// NULL.
PyObject *python_call_peek_copy(const PythonCall *call);

// Whether a call that was started early would read now what it has read so far. Sets no exception.
bool python_call_holds(const PythonCall *call);

// Whether the call has read a file, a folder or an environment variable.
bool python_call_reads_outside(const PythonCall *call);

// For a call that was not started early and is over: a new reference to its result, or NULL with its exception set.
// Call it once, then `python_call_commit` in program order; or `strand_drop` instead.
PyObject *python_call_take(Scope *scope, PythonCall *call);
void python_call_commit(Scope *scope, PythonCall *call);

// Makes a call here and now, of any annotation, and commits it. The schedule's hooks are not called.
PyObject *python_call_now(Scope *scope, Annotated *function, PyObject *arguments, PyObject *keywords, SourceLine at);

// Releases the interpreter lock until `strand_wait` ends. False, with an exception set, if a signal handler raised.
bool python_call_wait(Scope *scope, PythonCall *call);

// The place that `code` and `line` name, with the file's name interned.
SourceLine source_line_of(const PyCodeObject *code, int line);
