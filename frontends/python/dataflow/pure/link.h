// Calls of pure functions under the run's strategy. Each function that the program enters has a link: its pure rules,
// with a machine and the rules that this derives. Use it inside the gate.
#pragma once
#include "frontends/python/dataflow/session.h"

GHashTable *links_new(void);

// Returns a new reference to the call's result. Returns NULL with no exception if the call is to be made the general
// way: there is no strategy, or the call is not pure, or would raise, or sharing it has not paid lately.
PyObject *link_call(Session *session, const Callee *callee, PyObject *const *arguments);
