// Charges a call's tokens to its run. atonce._spending counts them and keeps to the budget. A nested call's tokens
// count for the outermost call around it. Everything here needs the interpreter lock.
#pragma once
#include "frontends/python/calls/call.h"

typedef struct {
    PyObject *account; // the run's Spending, or NULL if it counts no tokens
    PyObject *tab;     // the call's own record there, or NULL while it needs none
    uint64_t rank;     // calls that were started earlier have lower ones
    bool has_budget, is_wasted;
} CallSpending;

// Makes `spending` the run's own, unless it is None. Returns false with an exception set on failure.
bool spending_open(Run *run, PyObject *spending);

// Links a new call to its run's Spending. Returns false with an exception set on failure.
bool spending_prepare(const Run *run, PythonCall *call);

// Called on the attempt's own thread. It may wait for room in the budget. False, with an exception set, if there is
// none.
bool spending_before_attempt(PythonCall *call);

// `result` is NULL if the attempt failed.
void spending_after_attempt(PythonCall *call, PyObject *result);

// Marks the call's tokens as wasted, because the program will not use its result.
void spending_drop(PythonCall *call);

// Why the run may make no more calls, as the end of a sentence. A new reference, or NULL with an exception set.
PyObject *spending_refusal(const Run *run);

// Adds the run's spending to its trace. Call it before the ledger is closed.
void spending_close(Run *run);

void spending_clear(CallSpending *spending);
bool spending_init(PyObject *module);
