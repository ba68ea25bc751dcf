// One performance of a program's action, as the driver in actions.c and the host functions of effects share it.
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
    GError *cause; // what a host function has to end the run with, since the machine passes on only a code and a text
} HsRun;

// For a host function: ends the run with `cause`, which it takes, and returns NO_VALUE.
Value hs_end_run(HsRun *run, GError *cause);

// For a host function: fails with `error`, which it takes, and returns NO_VALUE. One in the domain HS_STREAM_ERROR is
// raised as an IOError of the operation `location` on the file `name`.
Value hs_fail_on_stream(HsRun *run, const char *location, const char *name, GError *error);

// All that is left of a stream's input, read when it is needed. The stream must be open for reading.
Value hs_lazy_contents(HsRun *run, HsStream *stream);

// The run for an effect. Only a rule from a damaged store can have none; then it fails, and returns NULL.
static inline HsRun *hs_run_of(Machine *machine, void *runtime)
{
    HsRun *run = ((HsRuntime *)runtime)->run;
    if (!run)
        machine_fail(machine, ERROR_PROGRAM, "only a running program has input and output");
    return run;
}
