// Interrupts a function written in C that computes for too long, such as a regular expression that backtracks. Only a
// signal can interrupt such a function, and only on the main thread. So the alarm borrows SIGURG for the length of a
// scan if the program has no handler for it. On other threads it does nothing.
#pragma once
#include <Python.h>
#include <stdbool.h>

// From now on the thread's processor time is counted in ticks of 25 ms. `handler` is a Python signal handler.
// Returns whether the alarm was set, and so has to be stopped.
bool alarm_start(PyMethodDef *handler);
void alarm_stop(void);

// Has the handler run after that many ticks, unless this is called again before then. With 0 it never runs.
void alarm_wind(int ticks);
