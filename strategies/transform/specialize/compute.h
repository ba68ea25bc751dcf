// The specializer's questions to the machine. Each has a budget, and none makes an external call.
#pragma once
#include "strategies/transform/specialize/term.h"

typedef struct Computer Computer;

Computer *computer_new(Terms *terms);
void computer_free(Computer *computer);

typedef enum {
    COMPUTED_ALL,     // `term` is the value
    COMPUTED_FAILURE, // evaluating it fails with `message`
    COMPUTED_PART,    // it waits for an unknown, a part of it fails, or it holds something private
    COMPUTED_CYCLE,   // the value holds itself
    COMPUTED_TOO_LARGE,
    COMPUTED_TOO_SLOW,
} ComputedKind;

typedef struct {
    ComputedKind kind;
    Term *term;
    const char *message;
} Computed;

// A constant of the program as a term, or NULL if it is huge.
Term *compute_constant(Computer *computer, Value constant);

// Evaluates a call in full. Only a closed result counts, though the arguments may be open.
Computed compute_call(Computer *computer, Function *function, Term *const *arguments);

// The unknown that a call is stuck on after a few steps, or NULL. Evaluating the call evaluates that before any other.
Unknown *compute_first_need(Computer *computer, Function *function, Term *const *arguments);
