// Control flow that depends on an unknown. The scout follows one path at a time, and puts the others aside until it
// reaches the place where they land. There it joins them, cell by cell: where they differ, the value is unknown.
// While any path is put aside, the scout is undecided, and starts no call.
//
// All paths use one state. A *trail* of old values leads back to where a path was put aside. An *era* is a number that
// grows as the scout forks, and each cell or object that the scout makes notes the era in which it was born.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

void paths_open(Scout *scout);
void paths_close(Scout *scout);

Cell cell_new(const Scout *scout, PyObject *value);
void cell_set(Scout *scout, Cell *cell, PyObject *value);

// What the scout is undecided about, or NULL.
const Cause *paths_cause(const Scout *scout);

// Whether a path that is put aside knows of something born in that era, and so must not see it change.
bool paths_share(const Scout *scout, uint32_t born);

// A piece of the program, for the functions below to run once or several times.
typedef PyObject *ScoutStep(Scout *scout, void *data);

// Runs `step` as if before every fork, to make what stands for an object of the program's.
PyObject *paths_before_all(Scout *scout, ScoutStep *step, void *data);

// Whether the exception only ends a loop, and so is no failure.
bool ends_iteration(PyObject *exception);

// Takes both arms, and returns the join of their values.
PyObject *paths_fork(Scout *scout, const Cause *cause, ScoutStep *first, void *first_data, ScoutStep *second,
                     void *second_data);

// Runs `step` or not.
PyObject *paths_maybe(Scout *scout, const Cause *cause, ScoutStep *step, void *data);

// Runs `step` any number of times, that is, until it makes nothing more unknown.
PyObject *paths_repeat(Scout *scout, const Cause *cause, ScoutStep *step, void *data);

// Arrives at `landing` with the outcome of the code before it, and joins all the paths that land there. A path that
// raises is given up if another one is left: the scout assumes that no exception is raised.
PyObject *paths_land(Scout *scout, const Landing *landing, PyObject *outcome);

// The cause of a path that was put aside in `era` or later and has not landed, or NULL.
const Cause *paths_left_since(const Scout *scout, uint32_t era);

// Runs `step` on each such path that leaves a statement of the current activation, as a `finally` does, and then goes
// on with `outcome`.
PyObject *paths_finalize(Scout *scout, uint32_t era, PyObject *outcome, ScoutStep *step, void *data);
