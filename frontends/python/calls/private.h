// What the files of this folder share. Everything needs the interpreter lock unless it says otherwise.
#pragma once
#include "frontends/python/calls/call.h"
#include "frontends/python/calls/catalog.h"
#include "frontends/python/calls/given.h"
#include "frontends/python/calls/requests.h"
#include "frontends/python/calls/spending.h"
#include "frontends/python/calls/stored.h"
#include "frontends/python/calls/transcript.h"
#include "frontends/python/module.h"

static inline PyObject *or_none(PyObject *object)
{
    return object ? object : Py_None;
}

typedef struct CallExtras {
    PyObject *context;  // the caller's context variables
    PyObject *loop;     // the event loop that awaits it, or NULL
    PyObject *task;     // the task of the latest attempt, or NULL
    PyObject *outer;    // the handle of the call that it is nested in, or NULL
    PyObject *parts;    // a list in which its attempts keep what they have got so far, or NULL
    PyObject *deferred; // a list of what the latest attempt has left for the program to call on arrival, or NULL
    bool raised;        // `outcome` is an exception
    bool is_checked;    // START_CHECKED or START_EARLY
    bool tokens_counted;
    bool is_waited_for, is_awaited; // by the program, which has reached it

    Given given;
    Stored stored;
    Requests requests;
    CallSpending spending;
    PyObject *reading; // what the call has read (atonce._objects.reads), or NULL if nobody needs to know

    PyObject *transcript; // a list, while its output is kept back; see transcript.h

    char *arguments_json, *result_json, *error_json;
} CallExtras;

// A *handle* is the object by which Python code knows a call. The context variable holds one while that call runs.
typedef struct {
    PyObject ob_base;
    PythonCall *call;
    uint32_t attempt;               // the call's latest attempt when the handle was made
    Scope *scope;                   // for an awaited call; otherwise NULL
    PyObject *arguments, *keywords; // those of the awaiting program
    PyObject *watching;             // what `reading_begin` returned, while an attempt runs on an event loop
    bool shows_progress;
} Handle;

extern PyTypeObject handle_type;
extern PyObject *current_variable; // holds a Scope or a Handle

// What annotated.c and opportunistic.c have in common.
PyObject *wrapper_get_attribute(PyObject *wrapper, PyObject *function, PyObject *name);
PyObject *wrapper_bind(PyObject *wrapper, PyObject *function, PyObject *instance);
extern PyMethodDef wrapper_methods[];

// call.c
extern size_t live_calls; // made and not yet freed

// Submits a call that its caller will wait for, and returns a new reference. If `patient` is set, the caller has
// nothing else to do meanwhile, so the call may be made *in place*: on the caller's own thread.
PythonCall *call_demand(Scope *scope, const Request *request, bool patient);

// Returns the result of a call that is over, for a caller whose arguments are `request`'s, or raises its exception.
PyObject *call_deliver(Scope *scope, PythonCall *call, const Request *request);

// Calls, only once, the functions in the `deferred` list of a call that is over. If one raises, the exception stays
// set.
void call_run_deferred(PythonCall *call);

// Waits until the call is over, and makes its attempts if it is in place. False if a signal handler raised.
bool call_see_through(Scope *scope, PythonCall *call, void (*arrived)(Scope *, PythonCall *));

// Gives up a call whose caller was interrupted. An exception that is set stays set.
void call_abandon(Scope *scope, PythonCall *call);

// attempt.c
extern const CallMethods python_call_methods;
PyObject *attempt_invoke(PythonCall *call, PyObject **watching); // sets `*watching` for `reading_end`
void announce_pause(void); // tells the user of a pause that a server has just asked for, if there is one
void attempt_in_place(PythonCall *call);
void attempt_abort(PythonCall *call);

// Ends an attempt with `result`, which it steals, or if that is NULL with the exception that is set.
void attempt_end(PythonCall *call, uint32_t attempt, PyObject *result);
void call_count_tokens_outward(PythonCall *call, uint64_t tokens);

// For callbacks from the scheduler, on any thread. False once the interpreter is shutting down.
bool interpreter_enter(PyGILState_STATE *state);

// catalog.c: lets the entry act on a result, which is stolen and may be NULL, as the last part of an attempt.
PyObject *catalog_finish(const Annotated *function, PyObject *arguments, PyObject *result);

// The arguments with a twin in place of the program's client (atonce/_catalog/twins.py), or NULL. Sets no exception.
PyObject *catalog_twin_arguments(const Request *request);

// Calls the function here and now. Its request is sent again if running ahead is to blame for a refusal.
PyObject *catalog_call_plainly(const Request *request);

// reading.c
// Begins to watch what an attempt reads, on the attempt's thread. The result, which may be NULL, is for `reading_end`.
PyObject *reading_begin(PythonCall *call);
void reading_end(PythonCall *call, PyObject *begun);
// For a call that the store has answered, takes what it read from the store's record.
void reading_retrace(PythonCall *call);
bool reading_is_repeatable(const PythonCall *call);
bool reading_suits_context(const PythonCall *call); // the context variables that it read have the same values here

// Whether the program itself stands still while such a call is made. A sequential call is part of the program.
bool is_programs_wait(const Scope *scope, const Annotated *function);

// Call it before a pure call is submitted. Its *leader* is the earlier, equal call whose result it would share. That
// one stops being a leader if what it read has changed.
void reading_choose_leader(const Run *run, PythonCall *call);

// Call it once the program has the result. Only a leader keeps its reading, by which equal calls are checked.
void reading_release(PythonCall *call);

// describe.c
void describe_arguments(PythonCall *call, PyObject *arguments, PyObject *keywords);
void describe_outcome(PythonCall *call, PyObject *result, PyObject *exception);
void describe_call(Call *base, TraceRecord *record);

// reach.c: the calls that CPython makes.
PyObject *reach_and_wait(Scope *scope, const Request *request);
PythonCall *reach_call(Scope *scope, const Request *request); // a new reference
PyObject *reach_pass(Scope *scope, PythonCall *call, const Request *request);
void reach_abandon(Scope *scope, PythonCall *call);
void reach_end_wait(PythonCall *call); // `reach_pass` and `reach_abandon` call this themselves

// handle.c
Handle *handle_new(PythonCall *call);

// Returns the handle of the outermost call around that of `handle`, borrowed. That is `handle` if it is not nested.
static inline Handle *handle_outermost(Handle *handle)
{
    while (handle->call->extras->outer)
        handle = (Handle *)handle->call->extras->outer;
    return handle;
}

// The same for an argument from Python. Returns NULL with an exception set if that is no handle.
static inline Handle *handle_outermost_of(PyObject *object)
{
    if (Py_IS_TYPE(object, &handle_type))
        return handle_outermost((Handle *)object);
    PyErr_SetString(PyExc_TypeError, "expected a call");
    return NULL;
}

PyObject *handle_running(void); // a new reference to the handle of the call that is running here, or NULL

// limit.c
Throttle *limit_throttle(PyObject *limit, ThrottleBounds *bounds); // borrowed

// For PyArg_Parse: a whole number into a uint64_t, which None leaves as it is.
int convert_bound(PyObject *value, void *bound);

// progress.c: brackets the time that the program waits for a call.
bool progress_begin(Scope *scope);
void progress_end(bool begun);

// run.c
Run *run_new(const Schedule *schedule); // with no other option; NULL for the default schedule
bool run_close(Run *run);

// schedules.c
extern const Schedule sequential_schedule;
const Schedule *schedule_named(const char *name); // NULL for the default; raises if there is none

// scope.c
Scope *scope_new(Run *run, const PyFrameObject *boundary, PyObject *outer);
void scope_close(Scope *scope);
void scope_release_state(Scope *scope);
void scope_drop_offers(Scope *scope); // drops the unclaimed early calls, and counts that in `upsets`
Run *scope_enclosing_run(void);       // borrowed, or NULL

// Returns a new reference to the running call's handle, to this thread's or task's scope, or to None.
PyObject *scope_surroundings(void);

// The scope for a call of `function` that is made here. Returns None if the function is simply to be called.
PyObject *scope_for_call(const Annotated *function);
PyObject *scope_limit_error(void);
PyObject *running_loop(void); // a new reference, or NULL without an exception

// workers.c: threads that hold the interpreter lock while they work.
typedef void WorkerJob(PythonCall *call, uint32_t attempt);
bool workers_submit(WorkerJob *job, PythonCall *call, uint32_t attempt); // needs no lock; false without a thread
// Says that this worker's job is about to end, so that the next job which it submits needs no other thread.
void workers_finishing(void);

bool annotated_init(PyObject *module);
bool handle_init(PyObject *module);
bool limit_init(PyObject *module);
bool opportunistic_init(PyObject *module);
bool run_init(PyObject *module);
bool scope_init(PyObject *module);
bool sender_init(PyObject *module);
bool workers_init(PyObject *module);
