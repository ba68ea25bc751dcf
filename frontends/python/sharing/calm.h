// Spares a loop of outer calls the check of a large world before each. A *calm* is a stretch of the program in which
// nothing can change the data of a world. atonce/_sharing/calm.py finds one in the bytecode of a calling frame, its
// *anchor*. It lasts while that frame stays in a loop, and while all other code that starts is pure or quiet: it
// changes only what it has made. There is no calm beside other threads.
#pragma once
#include "frontends/python/sharing/world.h"

typedef struct {
    uint64_t number;            // 0 if there is no calm
    PyObject *terms;            // a `Calm` of calm.py
    const PyFrameObject *frame; // to be compared only
    double wasted, patience;    // what checks have cost since a calm was last sought, and how much they may
    double spared;              // what the checks that were left out since then would have cost
} Calm;

extern Calm calm;

// Before an outer call: whether the world's data is sure to be as it was at its last check.
bool calm_covers(const World *world);

// After a check before an outer call, which cost that much and found no change.
void calm_seek(World *world, double cost);

// While there is a calm, these hear of each frame that starts outside a session, and of each write (writes.h).
void calm_see_frame(CodeAccount *account, RawFrame *frame);
void calm_see_write(PyObject *container);

void calm_end(void);

// For calm.py: the value of a frame's variable or of a slot of its stack. `f_locals` would keep all variables alive.
PyObject *calm_peek(PyObject *module, PyObject *arguments);
