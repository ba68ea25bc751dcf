// Shares the calls of pure Python functions while CPython runs the program: the strategies `auto` and `memo`.
//
// CPython hands each frame that starts to a hook (calls.c), which may answer the call from a *rule*: the arguments and
// the result of an earlier call. Functions stay as they are, so it makes no difference who calls them. Everything here
// needs the interpreter lock.
//
// Read accounts.h first, for which functions are shared; then world.h and session.h, for when a rule holds; then keys.h
// and results.h, for what a rule keeps. docs/architecture.md gives the reasons for the design.
#pragma once
#include <Python.h>
#include <stdbool.h>

#include "core/counters.h"
#include "strategies/strategy.h"

// Starts sharing calls in every thread, until the matching `sharing_end`. Pairs may nest or overlap, and the settings
// of the first hold. `limit_error` is the class to raise at the limit of steps. Returns false with an exception set on
// failure. On a CPython that offers no hook it succeeds, and nothing is shared.
bool sharing_begin(const Strategy *strategy, const Limits *limits, PyObject *limit_error);
void sharing_end(void);

// Returns what has been counted since this was last called. A step is a call of one of the user's functions that the
// hook saw.
Counters sharing_take_counters(void);

// Whether deep recursion has taken this thread off its own C stack, which is the only one that the collected heap
// scans.
bool sharing_has_moved_stack(void);

bool sharing_init(PyObject *module);
