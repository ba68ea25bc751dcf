// Runs calls of pure functions on the graph machine, under the run's strategy. This serves `partial` and `ultimate`,
// and every other strategy when the schedule is `dataflow`. Under `ahead`, the folder sharing/ serves `auto` and
// `memo`.
//
// Each function that the program enters has a *link*: its pure rules (rules.h), a machine, and the rules that the
// machine derives. A call that cannot use its link is made the *general way*, with its effects in order (flow/flow.h).
// Use this inside the gate (dataflow/gate.h).
#pragma once
#include "frontends/python/dataflow/session.h"

GHashTable *links_new(void);

// Returns a new reference to the call's result. Returns NULL with no exception if the call is to be made the general
// way: there is no strategy, or the call is not pure, or would raise, or sharing it has not paid lately.
PyObject *link_call(DataflowSession *session, const Callee *callee, PyObject *const *arguments);
