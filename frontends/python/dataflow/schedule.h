// The `dataflow` schedule: Python functions are compiled to λO and run on the graph machine.
#pragma once
#include "frontends/python/calls/scope.h"

extern const Schedule dataflow_schedule;

bool dataflow_init(PyObject *module);

// show.c: `_engine.show(code, stage, function)`, the text of a stage of compilation.
PyObject *dataflow_show(PyObject *module, PyObject *arguments);
