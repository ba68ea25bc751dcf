// What a call prints and logs before the program has reached it. That is kept in the call's transcript and given out
// when the program claims the call, so it appears in program order, and not at all if the call is wasted.
//
// An outlet is a method by which text leaves the program, such as `sys.stdout.write`; atonce._outlets lists them. Each
// is wrapped for as long as any transcript is kept. Everything here needs the interpreter lock.
#pragma once
#include "frontends/python/calls/call.h"

// For a call that is about to start early. False with an exception set.
bool transcript_begin(PythonCall *call);

// Gives out what was kept, after which the call's output passes straight through. False if an outlet has raised.
bool transcript_release(PythonCall *call);

// Forgets what was kept so far, for an attempt that the program is not to know of.
void transcript_discard(PythonCall *call);

// Drops the transcript, if the call still has one.
void transcript_clear(PythonCall *call);

// The method that a wrapped outlet stands for, borrowed; NULL for any other object.
PyObject *outlet_method(PyObject *object);
