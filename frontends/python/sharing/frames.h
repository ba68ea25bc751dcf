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

// Both leave another tool's hook alone. The first returns whether `hook` is now in place.
bool hook_install(FrameHook *hook);
void hook_remove(FrameHook *hook);

// Makes sure that the hook sees the special methods of a class run, and that the class has a version tag.
void hook_expose(PyTypeObject *type);

bool frame_resumes(const RawFrame *frame); // whether it is that of a generator which has been made already

// These are borrowed.
PyCodeObject *frame_code(RawFrame *frame);
PyFunctionObject *frame_function(RawFrame *frame);
void frame_arguments(RawFrame *frame, PyObject **arguments, int count);

// The hook must do exactly one of these with each frame. Only that of a plain function, not yet begun, may be skipped.
PyObject *frame_evaluate(PyThreadState *state, RawFrame *frame, int throws);
void frame_skip(PyThreadState *state, RawFrame *frame);

// Between these two the thread's Python code is the engine's own. It passes the hook, tracers and profilers unseen, and
// has room to recurse however deep the program is. They nest.
void aside_begin(void);
void aside_end(void);

// As `layout_of`, which runs Python code when it first meets a class.
const ClassLayout *layout_aside(PyTypeObject *type);

// As `package_insist` for a function of atonce._sharing, made aside. A failure gives NULL with no exception, and an
// exception that was set before is kept.
PyObject *ask(const char *function, const char *format, ...);
