// Under a limit of steps, counts the turns of the user's loops as steps, so that the limit also stops a loop that calls
// nothing. It traces the thread that begins the run, unless a debugger or another tracer has that thread.
#pragma once
#include <Python.h>
#include <stdbool.h>

void turns_begin(void);
void turns_end(void);

// Whether another tool, such as a debugger, is tracing the thread.
bool turns_has_rival(const PyThreadState *state);

// Raises the error for the limit of steps, and returns NULL.
PyObject *turns_raise_limit(void);
