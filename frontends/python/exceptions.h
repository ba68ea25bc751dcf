// Setting Python exceptions aside, and keeping those that a signal's handler raised from being lost.
// A handler may run in any Python code that the engine calls on the main thread. What it raises belongs to the program,
// not to that code, so it is postponed: raised again at the interpreter's next chance, or in the next wait.
#pragma once
#include <Python.h>
#include <stdbool.h>

// The exception that is set, with its traceback, which is thereby cleared; and the reverse, which steals it.
// NULL stands for no exception.
PyObject *exception_take(void);
void exception_restore(PyObject *exception);

// Use these for PyErr_Clear and PyErr_WriteUnraisable. They postpone an interruption.
void exception_discard(void);
void exception_report(PyObject *culprit);

// Whether `exception` is Ctrl-C, or has come out of a signal's handler.
bool is_interruption(PyObject *exception);

// Takes the exception that is set if it is an interruption. Otherwise leaves it, and returns NULL.
PyObject *interruption_take(void);

// Steals `interruption`, which may be NULL.
void interruption_postpone(PyObject *interruption);

// Use this for PyErr_CheckSignals. False, with the exception set, if a handler raises or one has been postponed.
bool interruptions_check(void);
