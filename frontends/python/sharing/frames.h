// What the hook needs of CPython's private frames. A frame that is given to the hook has its arguments bound already.
#pragma once
#include <Python.h>
#include <stdbool.h>

#include "frontends/python/objects/kinds.h"

typedef struct _PyInterpreterFrame RawFrame;
typedef PyObject *FrameHook(PyThreadState *state, RawFrame *frame, int throws);

static inline bool has_other_threads(const PyThreadState *state)
{
    return state->next || state->prev;
}

// Neither function replaces or removes another tool's hook. The first returns whether `hook` is now in place.
bool hook_install(FrameHook *hook);
void hook_remove(FrameHook *hook);

// Makes sure that the hook sees the special methods of a class run, and that the class has a version tag.
void hook_expose(PyTypeObject *type);

bool frame_resumes(const RawFrame *frame); // whether it resumes a generator that exists already

// These three give borrowed references.
PyCodeObject *frame_code(RawFrame *frame);
PyFunctionObject *frame_function(RawFrame *frame);
void frame_arguments(RawFrame *frame, PyObject **arguments, int count);

// The hook must do exactly one of these with each frame. It may skip only the frame of an ordinary function that has
// not begun.
PyObject *frame_evaluate(PyThreadState *state, RawFrame *frame, int throws);
void frame_skip(PyThreadState *state, RawFrame *frame);

// Python code that the thread runs between these two runs *aside*: it is the engine's own, so the hook, tracers and
// profilers ignore it, and it has room to recurse however deep the program is. Pairs may nest.
void aside_begin(void);
void aside_end(void);

// Calls `layout_of` aside, since that runs Python code when it first meets a class.
const ClassLayout *layout_aside(PyTypeObject *type);

// Calls the named function of atonce._sharing aside, with arguments as for `Py_BuildValue`, and returns a new
// reference. A failure gives NULL with no new exception, and an exception that was set before is kept.
PyObject *ask(const char *function, const char *format, ...);
