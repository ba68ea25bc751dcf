// A *run* is one execution of a script or of an @opportunistic function, with its options and counters. Its *schedule*
// decides when external calls start. It has a *scope* for each thread or asyncio task that makes calls in it, and a
// context variable holds the current one. Everything here needs the interpreter lock.
#pragma once
#include <Python.h>

#include "strategies/scheduler/strand.h"
#include "strategies/strategy.h"

typedef struct Scope Scope;
typedef struct PythonCall PythonCall;

// How a schedule takes part in a run. Every function is optional, and is called on the scope's own thread.
typedef struct {
    const char *name;
    bool lets_share; // under `auto` and `memo` the calls that CPython makes are shared (sharing/sharing.h)

    // Runs an @opportunistic function that is a plain `def`, or a script, in place of CPython.
    PyObject *(*call)(Scope *scope, PyObject *function, PyObject *const *arguments, size_t count, PyObject *names);
    PyObject *(*run_script)(Scope *scope, PyObject *code, PyObject *globals);

    // These follow the annotated calls that CPython itself makes. They leave no exception set, but for one from a
    // signal handler, which is passed on.
    //
    // `reached`: the program is at `call`, and the top Python frame is its caller (for an awaited call: the frame of
    // atonce's own coroutine, and the caller below it). The call has been claimed (`predicted`) or else submitted, and
    // may be over already; a sequential one is made after this returns.
    // `arrived`: watched calls are over, while the program waits for `call`. Take them with `strand_next_arrival`.
    // `passed`: the program is about to go on with the call's result or exception.
    void (*reached)(Scope *scope, PythonCall *call, bool predicted);
    void (*arrived)(Scope *scope, PythonCall *call);
    void (*passed)(Scope *scope, PythonCall *call);

    // Called when the program comes to a call that was started early, but has changed something that the call read. The
    // early call has been dropped, and will be made afresh.
    void (*voided)(Scope *scope, PythonCall *call);

    void (*close)(Scope *scope); // frees `scope->state`
} Schedule;

typedef struct {
    PyObject ob_base;
    const Schedule *schedule;
    Ledger *ledger;
    bool has_strategy; // the user has named a strategy
    bool is_sharing;   // it has called `sharing_begin`, and not yet `sharing_end`
    const void *maker; // the @opportunistic function that began it, or NULL; only its address is used
    Strategy strategy;
    Limits limits;
    PyObject *store;       // or NULL
    PyObject *replies;     // what models answered to its pure calls (requests.h), or NULL
    PyObject *spending;    // what counts its tokens (spending.h), or NULL
    PyObject *limit_error; // the exception class for a limit that was reached
    GStrv share;           // what `strategy.share` points to
    bool no_catalog;       // only what the user has annotated counts
    bool owns_store, owns_spending, has_budget, is_outermost;
    bool closed;
    GQueue scopes; // borrowed
} Run;

struct Scope {
    PyObject ob_base;
    Run *run;
    Strand *strand;
    void *state; // the schedule's; NULL at first

    // The innermost frame that the run does not cover, to be compared only; NULL if it covers the whole stack.
    const PyFrameObject *boundary;

    // Grows whenever calls that were started early are dropped other than by the schedule: after a write or a failure
    // (readonly calls), an interruption, or a change of context variables.
    uint64_t upsets;

    PyObject *outer; // for a nested call's own scope: the call that it is made in
    unsigned forks;
    unsigned long thread;
    const PyObject *task; // only its address is used; None once the task or the thread has ended
    unsigned context_changes;
    bool has_offered_records;
    bool closed;
    GList link;
};

extern PyTypeObject scope_type;
