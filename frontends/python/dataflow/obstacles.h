// An *obstacle* is a reason why a call could not be shared on the graph machine. Obstacles are counted for the command
// `atonce explain`, and a function that `--share` names gives a warning at its first.
#pragma once
#include "frontends/python/dataflow/session.h"

typedef struct {
    const char *text;         // a clause such as "it calls print", or NULL. It lives as long as the process
    const BezoarScope *scope; // where the cause lies, or NULL if that is the function itself
    int line;
} Obstacle;

// Makes an obstacle at an instruction, whose text is `before`, `name` and `after` joined together.
Obstacle obstacle_at(const BezoarInstruction *instruction, const char *before, PyObject *name, const char *after);

// Counts a call of `function` that is made without rules. May set an exception, if warnings are errors.
void obstacle_meet(const DataflowSession *session, PyFunctionObject *function, Obstacle obstacle);

// `_engine.graph_obstacles()`: a dict from each such function's code to [calls, cause, file, line]. All functions are
// counted from the first call of this on.
PyObject *obstacles_list(PyObject *module, PyObject *unused);
