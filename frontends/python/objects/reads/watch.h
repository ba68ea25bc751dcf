// A *watch* observes a call as it runs: which code starts, which keys it looks up, and what it opens. It reports that
// to atonce._objects.reads. A context variable holds the watch, so it follows a call into its tasks and into the calls
// nested in it.
//
// CPython 3.11 reports through a profile function on each watched thread. Later versions report through
// sys.monitoring, which can leave library code alone once it has been seen. Everything needs the interpreter lock.
#pragma once
#include <Python.h>
#include <stdbool.h>

// Watches what this context runs from now on, with `given` (an atonce._engine.Watch), or if that is NULL with the watch
// that the context has already. Returns a new reference for `watch_end`, or NULL if there is nothing to watch with.
// Neither function changes the exception that is set.
PyObject *watch_begin(PyObject *given);

// Steals `begun`, which may be NULL. A watch that `watch_begin` was given is told to finish.
void watch_end(PyObject *begun);

// The watch that `watch_begin` was given, borrowed; or NULL.
PyObject *watch_of(PyObject *begun);

// The watch of the call that runs in this context, borrowed; or NULL.
PyObject *watch_current(void);

// The number of watches that are between their beginning and their end.
size_t watches_running(void);

// The program waits for a call between these two, so what changes meanwhile is taken to be the calls' own doing. If it
// awaits the call, its other tasks go on. Neither function changes the exception that is set.
void watch_begin_wait(bool is_awaited);
void watch_end_wait(bool is_awaited);

// Calls a method of a watch. Its failure must not become the call's, so the watch is only marked as broken.
void watch_tell(PyObject *watch, const char *method);

// Lets go of the program's objects that were kept between calls.
void watch_forget(void);

#define READS_PACKAGE "atonce._objects.reads"

bool watch_init(PyObject *module);
