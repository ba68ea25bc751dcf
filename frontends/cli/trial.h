// A trial is one measured run of a program, in a process of its own, so that a run that hangs, fails or eats memory
// harms no other. Every trial reads the same standard input; if that is a terminal, none reads it. A Trial owns its
// texts, which `trial_clear` frees.
#pragma once
#include "frontends/options.h"

#define OUTCOMES(X)                                                            \
    X(DONE, "done")                                                            \
    X(FAILED, "failed")   /* the program failed                             */ \
    X(LIMIT, "limit")     /* it reached a limit of the options              */ \
    X(TIMEOUT, "timeout") /* it was stopped when its time was up            */ \
    X(SKIPPED, "skipped") /* never from `trial_run`: not worth even trying  */

typedef enum {
#define X(name, text) TRIAL_##name,
    OUTCOMES(X)
#undef X
} TrialOutcome;

typedef struct {
    TrialOutcome outcome;
    int status;        // its exit status; 1 if a signal ended it
    Counters counters; // what it had counted when it ended or was stopped
    uint64_t memory;   // peak resident bytes
    char *output;      // the start of its standard output, as valid UTF-8
    char *digest;      // of all its standard output
    char *message;     // the end of its standard error
} Trial;

const char *outcome_name(TrialOutcome outcome);

// Does what `atonce run` would with `options`, for at most `seconds`. Call `input_identify` on the options first. Fails
// only where every trial would: on an error in the source or the options, on Ctrl-C, or if no process can be started.
bool trial_run(const Options *options, double seconds, Trial *trial, GError **error);
void trial_clear(Trial *trial);

// Returns the steps that the run would have taken without derived rules, divided by those that it took.
double trial_gain(const Trial *trial);

// From here on a trial's `output` holds up to this much.
void trial_keep_output(size_t bytes);

// From here on trials get no input: the caller has its own use for it.
void trial_withhold_input(void);
