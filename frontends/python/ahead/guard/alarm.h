// Interrupts a function written in C that computes for too long, such as a regular expression that backtracks.
// Such a function looks up only to handle signals, and only on the main thread. So the alarm borrows SIGURG for the
// length of a scan, if the program has no handler for it, and elsewhere it does nothing.
#pragma once
#include <Python.h>
#include <stdbool.h>

// From now on the thread's processor time is counted in ticks of 25 ms. `handler` is a Python signal handler.
// Returns whether the alarm was set, and so has to be stopped.
bool alarm_start(PyMethodDef *handler);
void alarm_stop(void);

// The handler is run once that many ticks have passed, unless the alarm is wound again before. 0 is never.
void alarm_wind(int ticks);
