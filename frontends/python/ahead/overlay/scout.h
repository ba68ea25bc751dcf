// The *scout* evaluates the rest of the program while that waits for a call, only in order to start later annotated
// calls early. It works on Bezoar (bezoar/bezoar.h). One such pass is a *scan*, and a `Scout` holds its state. A value
// that it cannot work out, such as a result that has not arrived, is an *unknown*. A *stand-in* is a Python function in
// atonce.library that it follows in place of a library's.
//
// It runs no code of the user's and changes none of the program's objects. Its values are the program's own objects,
// objects that it made, and the tokens of values.h. The scan keeps every value that it meets until it ends, so all
// references are borrowed. A function that evaluates returns NULL (or false) when control leaves it another way, and
// `flow` then says how. No Python exception is ever left set.
#pragma once
#include <Python.h>

#include "core/arena.h"
#include "frontends/python/ahead/guard/guard.h"
#include "frontends/python/bezoar/bezoar.h"
#include "frontends/python/calls/call.h"

typedef struct Scout Scout;
typedef struct Activation Activation;
typedef struct Forecast Forecast;
typedef struct Pending Pending;
typedef struct RealFrame RealFrame;
typedef struct Sink Sink;
typedef struct Trial Trial;
typedef struct Unknown Unknown;

// Why a value is not known, or a call cannot start.
typedef struct {
    Wait wait;
    Pending *awaited;      // the result whose arrival may remove the cause, or NULL
    unsigned calls_before; // without `awaited`, it may go once the program has passed this many annotated calls
} Cause;

// A place that holds a value, or NULL. All that differs between the arms of a branch is in cells; see paths.h.
typedef struct {
    PyObject *value;
    uint32_t born; // the era in which it was made; 0 if it stands for something that the program has
    bool is_entry; // it is the first member of an Entry of the overlay
    bool is_real;  // it is the `held` of the shadow of a closure's cell
} Cell;

// Where control arrives after a `break`, `continue` or `return`, or from the arms of a branch.
typedef struct {
    const Activation *owner; // whose `finally` blocks run on the way; or NULL
} Landing;

typedef enum { FLOW_JUMP, FLOW_RAISE, FLOW_STOP } Departure;

// The scout's frame for one call of a function, or for one run of another Bezoar scope.
struct Activation {
    const BezoarScope *scope;
    PyObject *globals;
    Activation *outer;  // holds its free variables, if the scout made the closure
    PyObject *function; // the real function, which holds its free variables otherwise
    Cell **variables;   // each is made when it is first used
    Cell *registers;
    uint32_t born;
    const RealFrame *real;           // the program's frame that it goes on from, until its instruction has ended
    const BezoarInstruction *resume; // the instruction to go on from, until control has got there

    Activation *caller;
    const BezoarInstruction *at;
    const Landing *returning, *breaking, *continuing;
    PyObject *handling; // the exception that a bare `raise` means
    PyObject *replaces; // the library function that it stands in for, or NULL
    const Trial *trial; // the one in which it was made, or NULL
    bool is_library;    // its lines mean nothing to the user
    bool is_undecided;  // it began under a test whose outcome is unknown

    // For a generator.
    Cell place; // False before it starts, True while it runs, None at its end, or the address of its `yield`
    unsigned runs;
    const Landing *moved; // where a run goes when another has moved the generator on
    Sink *sink;
    PyObject *sent, *thrown;
};

typedef struct {
    PyObject **items;
    size_t count;
    PyObject *keywords; // a dict, or NULL
    PyObject *more;     // an unknown, if there are further arguments that cannot be counted
} Arguments;

// What the scout leaves to ahead/start, which keeps the calls that have been started from one scan to the next.
typedef struct {
    // A call of an annotated function. It is `awaited` if the program says `await` to it.
    PyObject *(*invoke)(Scout *scout, Annotated *function, const Arguments *arguments, bool awaited);
    PyObject *(*finish)(Scout *scout); // gives the result of the call that the program is at
    // `result` is an unknown that is a pure function of the operands.
    void (*attach_recipe)(Scout *scout, Unknown *result, const BezoarInstruction *, PyObject *const *operands);
    void (*await)(Scout *scout, const Cause *cause);      // asks for another scan when the cause may have gone
    void (*count_fallback)(Scout *scout, PyObject *code); // that code has no source
    PyObject *(*join)(Scout *scout, PyObject *const *parts, size_t count); // see start/joins.h
} Launcher;

struct Scout {
    const Launcher *launcher;
    Forecast *forecast; // the launcher's own
    Scope *scope;
    bool explains;       // causes need their places and details
    bool has_adopted;    // the package in which the run began has been made the user's
    PythonCall *awaited; // the call that the program is at

    Activation *activation;
    unsigned depth;
    Departure flow;
    const Landing *target; // of a jump
    PyObject *carried;     // the value of a jump, or the exception
    PyObject *handled;     // the exception that the program is handling, or NULL
    unsigned guards;       // how many `try` and `with` statements enclose the current instruction
    unsigned stepping;     // how many calls of a `__next__` enclose it
    unsigned callbacks;    // how many of the enclosing functions are ones that unknown code may call
    unsigned elsewhere;    // how many enclosing bodies have annotated calls that this scope will not claim
    const char *resource;  // the resource of the sequential call that such a body belongs to
    Trial *trial;          // under way, or NULL; see evaluate/trials.c

    // The program's frames, outermost first. Until `descending` ends, the scout is on its way to the awaited call.
    GPtrArray *frames;
    unsigned next_frame;
    bool descending;

    GPtrArray *paths;
    GArray *trail;
    uint32_t era;
    unsigned losses; // known values that joins have made unknown

    GHashTable *shadows;
    GArray *writes;
    GHashTable *written;
    bool classes_written;
    uint32_t settling;

    GHashTable *descriptions, *treatments, *footprints, *rounds, *taken;
    PyObject *strict;   // the latest unknown that is a pure function of its instruction's operands
    unsigned mutations; // changes made through unknowns

    // Each of these is an effect that the scout has passed and that a call might depend on, or NULL if there is none.
    const Cause *read_barrier; // one that every readonly call must wait for
    GHashTable *barriers;      // by resource, those that the readonly calls on that resource must wait for
    const Cause *world_change; // one that may have changed the contents of files
    const Cause *trusted;      // a result's method was called, which is harmless if that is plain data

    unsigned calls;       // annotated calls that the program is certain to make
    unsigned started;     // those that this scan has started or planned
    unsigned blocked;     // calls in a row that could not start
    bool met_failure;     // one of them has failed
    GHashTable *doubtful; // from the arguments of a call that the program may or may not make, to the cause

    Guard *guard;     // it is armed while the scout evaluates, and not while the launcher works
    GHashTable *slow; // the instructions whose library calls have been aborted, and functions not to be tried again
    uint64_t doubtful_effort; // spent on library calls that the program may never make

    Arena *arena;
    GPtrArray *kept;
    PyObject *texts;
    size_t bytes;
    uint64_t steps, steps_at_call, next_pause;
    const Cause *stop;       // why the scan ended early; or NULL
    const Cause *unreadable; // why the scan could not begin at one of the program's outer frames; or NULL
    PyObject *interruption;  // what a signal handler raised; owned
};

// The caller has set the fields up to `awaited`, and zeroed the others.
void scout_open(Scout *scout);
void scout_close(Scout *scout);

// Takes over a new reference until the scan ends. If `object` is NULL, the Python exception that is set becomes one
// that the program would raise here. If that exception is the guard's refusal, the scan ends; `library_result` in the
// evaluator goes on instead.
PyObject *scout_keep(Scout *scout, PyObject *object);

// The same for an operation that would not fail in the program, so that an exception ends the scan.
PyObject *scout_need(Scout *scout, PyObject *object);

// Holds on to a borrowed object, which may be NULL.
PyObject *scout_hold(Scout *scout, PyObject *object);

// Calls a function of atonce.library._lookup with one argument.
PyObject *scout_ask(Scout *scout, const char *function, PyObject *argument);

// What the guard allows an operation that the program is certain to do, which is about a second's work.
#define USUAL_ALLOWANCE ((Allowance){.effort = 2 * 1000 * 1000})

// Takes the guard's refusal, and gives its cause. `*function` is the user's function that was not entered, or NULL.
const Cause *scout_refusal(Scout *scout, PyObject **function);

// Counts work, and lets other threads run. False if the scan has to end.
bool scout_spend(Scout *scout, size_t steps);

// These four return NULL.
PyObject *scout_jump(Scout *scout, const Landing *target, PyObject *value);
PyObject *scout_raise(Scout *scout, PyObject *exception); // an instance, or a class
PyObject *scout_stop(Scout *scout, const char *detail);
PyObject *scout_stop_at_window(Scout *scout, const char *detail); // to go on when half of its calls are used

static inline bool scout_has_stopped(const Scout *scout)
{
    return scout->stop != NULL;
}

static inline bool scout_explains(const Scout *scout)
{
    return scout->explains;
}

// Whether the program has nothing to do but wait for this call. A sequential one is made by its own thread.
static inline bool is_under_way_elsewhere(const PythonCall *call)
{
    return call->base.external->annotation != ANNOTATION_SEQUENTIAL && !call_is_over(&call->base);
}

// The line of the user's code that the scout is at.
SourceLine scout_line(const Scout *scout);

// A cause at that line. `detail` is copied.
Cause *scout_cause(Scout *scout, WaitCause kind, const char *detail);

// Asks for another scan when `cause`, which may be NULL, may have gone.
void scout_await(Scout *scout, const Cause *cause);

// Notes that no exception is expected from something that waits for `cause`.
void scout_assume(Scout *scout, const Cause *cause);

// Notes an effect that readonly calls must follow. If `anywhere`, any file may have changed as well.
void scout_pass_effect(Scout *scout, const Cause *cause, bool anywhere);

// An equal string that is the same object whenever it is asked for in this scan.
PyObject *scout_interned(Scout *scout, PyObject *text);

// A string's characters, for a message.
const char *name_text(PyObject *name);

// The interned string for a text that is never freed.
PyObject *name_of(const char *literal);

#define ARGUMENTS(...)                                  \
    (&(Arguments){.items = (PyObject *[]){__VA_ARGS__}, \
                  .count = sizeof((PyObject *[]){__VA_ARGS__}) / sizeof(PyObject *)})
