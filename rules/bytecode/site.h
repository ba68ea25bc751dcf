// A place where a frame may be waiting on the stack: for a call to return, or for a thunk to be evaluated.
//
// A site knows the rest of its function as an expression. That gives the registers that are still needed, so that the
// others can be cleared for the collector; and it gives a function that carries on from here, so that a frame can be
// turned into an ordinary thunk. Both are worked out when first asked for, and cost nothing at a site that never waits
// during a collection or a suspension.
#pragma once
#include "rules/program.h"

// The variables in scope, innermost first.
typedef struct Slot {
    const Variable *variable;
    uint32_t index; // of its register
    const struct Slot *next;
} Slot;

// The expressions that wait for this one's value, innermost first. In each it is the first subexpression.
typedef struct Context {
    Expr *expr;
    const struct Context *next;
} Context;

typedef struct {
    Function *function;
    Expr *expr; // what is to be tried again; NULL after a call
    const Context *context;
    const Slot *slots;
    uint32_t named; // registers from here on hold the instruction's own constants

    struct Liveness *liveness;
} Site;

typedef struct Liveness {
    uint32_t live_count, dead_count;
    uint32_t *live; // the registers of `variables`
    uint32_t *dead;
    Variable **variables;
    Function *continuation;
} Liveness;

// Allocates nothing in the collected heap, so that the collector may call it.
const Liveness *site_liveness(Program *program, Site *site);

// The function that carries on from the site. It takes the live registers and then, after a call, the call's value.
Function *site_continuation(Program *program, Site *site);
