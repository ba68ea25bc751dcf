// The state of one run of a program's action, shared by the driver in actions.c and the host functions that have
// effects.
#pragma once
#include "frontends/haskell/runtime/hosts.h"
#include "frontends/haskell/runtime/streams.h"

// It lies on the C stack, where the collector sees it.
typedef struct HsRun {
    HsRuntime *runtime;
    Machine *machine;
    const Console *console;
    HsStreams *streams;

    Values frames; // what is still to be done, the innermost last: a value and its FrameKind for each
    Value action;  // to perform next, or NO_VALUE
    Value result;  // of the last action, until a frame takes it
    Value text;    // being written, or NO_VALUE
    HsStream *target;
    bool is_line;  // a line end follows the text
    uint32_t idle; // turns of the driver since the machine last ran

    GError *error; // why the run ends, unless it is caught
    Fault fault;   // of that error
    // The full error with which a host function ends the run. The machine itself passes on only a code and a text.
    GError *cause;
} HsRun;

// For a host function: ends the run with `cause`, which it takes, and returns NO_VALUE.
Value hs_end_run(HsRun *run, GError *cause);

// For a host function: fails with `error`, which it takes, and returns NO_VALUE. One in the domain HS_STREAM_ERROR is
// raised as an IOError of the operation `location` on the file `name`.
Value hs_fail_on_stream(HsRun *run, const char *location, const char *name, GError *error);

// All that is left of a stream's input, read when it is needed. The stream must be open for reading.
Value hs_lazy_contents(HsRun *run, HsStream *stream);

// Returns the run in which an effect takes place. Only a rule from a damaged store can have an effect outside a run;
// then this fails the machine and returns NULL.
static inline HsRun *hs_run_of(Machine *machine, void *runtime)
{
    HsRun *run = ((HsRuntime *)runtime)->run;
    if (!run)
        machine_fail(machine, ERROR_PROGRAM, "only a running program has input and output");
    return run;
}
