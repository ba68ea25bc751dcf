// A *flow* evaluates one call of a compiled function on the graph machine, and does each operation as soon as it safely
// can (PopPy, section 6.2).
//
// Rules run from the first statement to the last without ever waiting. An operation that cannot be done yet is queued,
// and gives a future: `Later` of a pending node. A choice on a future leaves a hole in the queue, and a task that is
// stuck on the pending node; when the task goes on, its operations fill the hole.
//
// The queue is in program order, and holds a *controller* for each operation that has not been committed. The first
// controller is the *head*, and the *reader* is the last that has no unfinished write before it. These stand for the
// paper's two futures: the write future is resolved for the head, and the read future for all up to the reader. Only
// the head has effects, fills slots or raises, so an exception is the first in program order and nothing follows it.
#pragma once
#include "frontends/python/calls/call.h"
#include "frontends/python/dataflow/callee.h"
#include "frontends/python/dataflow/flow/access.h"
#include "frontends/python/dataflow/scratch.h"
#include "frontends/python/dataflow/session.h"
#include "strategies/pending/tasks.h"

typedef enum {
    CONTROLLER_WAITING, // for an operand, or for its turn
    CONTROLLER_HOLE,
    CONTROLLER_RUNNING, // an annotated call
    CONTROLLER_FINISHED,
    CONTROLLER_FAILED,
    CONTROLLER_GONE, // committed, or after a failure
} ControllerState;

typedef struct Controller {
    Task task;
    struct Controller *previous, *next;
    const Operation *operation; // NULL for a hole
    Frame *frame;
    ControllerState state;
    bool may_write;    // as far as is known while it waits
    bool needs_head;   // it is not to be tried sooner
    bool is_parked;    // on the future of an operand
    bool was_reader;   // it has had its try as a read
    bool sets_context; // it is a call that changes a context variable
    bool is_guess;     // as in Inspection (access.h)
    bool has_spent;    // its temporaries have been counted in the flow's `spent`
    WaitCause cause;   // why it last waited

    PyObject *outcome; // its result, or its exception
    Value future;      // of the result, once one is needed
    PythonCall *call;
    Annotated *external; // if the call was started, or is to be, before writes that precede it; see settings.c
    bool was_redone;
    struct Controller *held_by, *next_held; // the operation that its result waits for, and another that waits for that
    struct Controller *held;                // the first call whose result waits for this operation

    Frame *callee;    // the frame of a compiled function that it has entered
    Value *arguments; // the values of that function's parameters

    Outputs outputs;   // of a hole, whose operands are their futures
    uint32_t inserted; // into a hole, since it was last the head
    Value operands[];
} Controller;

typedef struct Flow {
    DataflowSession *session;
    Machine *machine;
    Counters counted;   // the machine's, when they were last added to the run's
    PyObject *function; // that it started with
    Tasks tasks;
    Controller *head, *reader;
    Controller *hole; // that the machine is filling, or NULL
    GQueue frames;
    size_t running;        // annotated calls
    size_t context_writes; // controllers that will change a context variable
    GHashTable *spent;     // see Inspection
    GHashTable *outlooks;  // from an annotated function to what it may read
    GHashTable *promises;  // from a cell to the controller that is to give it its one value

    PyObject *outcome; // the result, or the exception
    bool has_failed;
} Flow;

// An object is a handle, its address; the graph does not own it. True and False are the machine's own.
static inline Value value_of_object(const PyObject *object)
{
    return object == Py_True ? VALUE_TRUE : object == Py_False ? VALUE_FALSE : (Value)object | TAG_HANDLE;
}

static inline PyObject *value_object(Value value)
{
    return value_is_handle(value) ? (PyObject *)(value - TAG_HANDLE) : value == VALUE_TRUE ? Py_True : Py_False;
}

static inline Value value_of_frame(const Frame *frame)
{
    return (Value)frame | TAG_HANDLE;
}

static inline Frame *value_frame(Value value)
{
    return (Frame *)(value - TAG_HANDLE);
}

// flow.c. Calls a compiled function, with arguments as for a vectorcall, and returns as a Python function does.
// If they do not fit its parameters, returns NULL with no exception.
PyObject *flow_call(DataflowSession *session, const Callee *callee, PyObject *const *arguments, size_t count,
                    PyObject *names);

// rules.c: the program that all flows share.
Program *rules_program(void);
Function **rules_of(const Unit *unit);
Value future_new(void);
Value future_pending(Value future);
Value future_settle(Value value); // the object that a future stands for; while there is none, a future

// queue.c. The first two are the host functions of an operation and of a choice on a future.
Value queue_operation(Machine *machine, void *data, const Value *arguments);
Value queue_choice(Machine *machine, void *choice, const Value *arguments);

// Makes a task of `thunk`, in a new hole before `next`, or at the end. Its outputs' futures are for the caller to set.
Controller *queue_hole(Flow *flow, Frame *frame, Controller *next, Outputs outputs, Value thunk);

// Does a waiting controller's operation, if it may be done now. For a call of a compiled function, returns its thunk.
Value queue_attempt(Flow *flow, Controller *controller);

// Whether its first `count` operands are known. If not, parks it.
bool queue_has_operands(Controller *controller, uint32_t count);

// Returns whether `needed` is within `permitted`. If it is not, notes that the controller has to wait.
bool queue_permits(Controller *controller, Access permitted, Access needed);

// Ends a controller with `result`, which it steals, or with the exception that is set.
void queue_finish(Flow *flow, Controller *controller, PyObject *result);

// Commits the finished controllers at the head, and moves the reader on.
void queue_advance(Flow *flow);

// Gives up the controllers from `first` on.
void queue_cancel(Flow *flow, Controller *first);

// calls.c
Frame *frame_new(Flow *flow, const Callee *callee, Frame *caller, const Operation *site);
void frame_free(Frame *frame);

// Sets `parameters` and those of the frame's slots that are known. False if the arguments do not fit.
bool frame_bind(Frame *frame, const Callee *callee, uint32_t count, const Value *arguments, PyObject *const *keywords,
                Value *parameters);
Value frame_thunk(Frame *frame, const Value *parameters);

// Attempts a CALL. Returns false, and does nothing, if the callee is a library's.
bool call_attempt_known(Flow *flow, Controller *controller, Access permitted, Value *thunk);

// Finishes a controller whose annotated call is over.
void call_collect(Flow *flow, Controller *controller);

// settings.c

// Whether an earlier operation is sure to change what a call of `function` may read.
bool settings_are_to_change(Flow *flow, Controller *controller, Annotated *function);

// For a call that is over: if an earlier operation may yet change what it read, leaves it with that and returns true.
bool settings_hold_back(Flow *flow, Controller *controller);

// The operation is over or better known, so the calls that it held back are looked at again.
void settings_release(Flow *flow, Controller *threat);
