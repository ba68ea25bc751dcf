// The program's frames, as the places that a scan goes on from. The scout enters the outermost and finds its way down
// to the awaited call, as the program did; meanwhile it is `descending`.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

// Scouts the rest of the program from the running thread's frames.
void frames_scan(Scout *scout);

// The Bezoar of a code object. NULL, which counts as a fallback, if it has no source.
const BezoarScope *frames_scope(Scout *scout, PyObject *code, PyObject *globals);

// Whether the scout is descending, and the next frame is a call of `function`, or the awaited call is.
bool frames_runs(const Scout *scout, PyObject *function);

// Runs the next frame, or the awaited call if no frame is left, to its end.
PyObject *frames_descend(Scout *scout);

// The same, but gives an unknown unless that value goes straight to the instruction under way in `caller`. With no
// `caller`, library code is what waits for it.
PyObject *frames_finish(Scout *scout, const RealFrame *caller);

PyObject *frames_finish_construction(Scout *scout, PyTypeObject *class);

// If the instruction under way is reading out an iterable, finishes that, puts the items in its place and gives True.
PyObject *frames_drain(Scout *scout);

// Whether the instruction under way still has its operands, so that the scout can do it again on its way down.
bool frames_can_repeat(const Scout *scout, const BezoarInstruction *instruction);

// A positional argument of the next frame or the awaited call, as it is now; NULL if there is none.
PyObject *frames_argument(Scout *scout, size_t index);

// What stands for one of the program's generators, from where that is.
PyObject *frames_generator(Scout *scout, PyObject *generator);
