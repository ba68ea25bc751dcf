// What the files of this folder share.
#pragma once
#include "frontends/python/objects/reads/watch.h"

// The base class of atonce._objects.reads.Reading. atonce/_engine.pyi says what the members are for.
typedef struct {
    PyObject ob_base;
    PyObject *entered, *traced, *containers;
    char is_broken, is_resting;
    Py_ssize_t allowance; // of instructions and look-ups that may still be observed one by one
} Watch;

// Returns the *note* that atonce._objects has attached to a code object, borrowed; or NULL. For the user's code the
// note is its `Usage` (atonce/_objects/usage.py).
PyObject *note_on(PyCodeObject *code);

// A frame of `code` has started, and is the current one. Returns the note on the code, borrowed, or NULL.
PyObject *watch_see_start(Watch *watch, PyCodeObject *code);

// The current frame, whose code has the note `usage`, is about to carry out the instruction at `offset`. False if that
// is no look-up, whatever the watch, which may be NULL.
bool watch_see_instruction(Watch *watch, PyObject *usage, int offset);

// Tells the watch that code may run, or may have run, without being seen.
void watch_stop_observing(Watch *watch);

// Whether the frames of code with this note are to be observed instruction by instruction.
bool watch_traces(const Watch *watch, PyObject *note);

// hooks.c. Both return false if code may run, or may have run, unseen.
bool hooks_attach(void);
bool hooks_detach(void);
