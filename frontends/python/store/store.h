// The parts of atonce._engine under atonce._store. Each adds its names to the module.
#pragma once
#define PY_SSIZE_T_CLEAN
#include "frontends/python/module.h"

bool codec_init(PyObject *module);   // Python values to and from rules/store/datum.h
bool results_init(PyObject *module); // rules/store/results.h
