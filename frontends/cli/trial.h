// One measured run of a program, in a process of its own: a run that hangs, fails or eats memory harms no other.
// Every trial reads the same standard input, unless that is a terminal, which none reads.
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
    Counters counters; // as far as it came
    uint64_t memory;   // peak resident bytes
    char *output;      // the start of its standard output, as valid UTF-8
    char *digest;      // of all its standard output
    char *message;     // the end of its standard error
} Trial;

const char *outcome_name(TrialOutcome outcome);

// Does what `atonce run` would with `options`, which `input_identify` has seen, for at most `seconds`.
// Fails only where no trial could do better: an error in the source or the options, Ctrl-C, no process to be had.
bool trial_run(const Options *options, double seconds, Trial *trial, GError **error);
void trial_clear(Trial *trial);

// The steps that it would have taken without derived rules, over those that it took.
double trial_gain(const Trial *trial);

// From here on a trial's `output` holds up to this much.
void trial_keep_output(size_t bytes);

// From here on trials get no input: the caller has its own use for it.
void trial_withhold_input(void);
