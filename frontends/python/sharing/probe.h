// Notices that calls repeat, at the cost of a few dozen instructions, and without keeping anything alive.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Whether a call that looks like this one has been probed before. It goes by a rough hash of the arguments and of the
// function's variables, and forgets old calls, so it errs both ways.
bool probe_is_repeat(PyFunctionObject *function, PyObject *const *arguments, int count);

// Forgets all the calls that have been probed.
void probe_forget(void);
