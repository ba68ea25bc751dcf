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

// What the reader has noted on a code object, borrowed; or NULL.
PyObject *note_on(PyCodeObject *code);

// A frame of `code` has started, and is the current one. Returns the note on the code, borrowed, or NULL.
PyObject *watch_see_start(Watch *watch, PyCodeObject *code);

// The current frame, whose code has the note `usage`, is about to carry out the instruction at `offset`. False if that
// is no look-up, whatever the watch, which may be NULL.
bool watch_see_instruction(Watch *watch, PyObject *usage, int offset);

// Code may run unseen from now on, or may have done so.
void watch_stop_observing(Watch *watch);

// Whether the frames of code with this note are to be observed instruction by instruction.
bool watch_traces(const Watch *watch, PyObject *note);

// hooks.c. Both return false if code may run, or may have run, unseen.
bool hooks_attach(void);
bool hooks_detach(void);
