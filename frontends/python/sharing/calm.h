// Lets a loop of outer calls skip the check of a large world before each call.
//
// A *calm* is a stretch of the run in which nothing can change a world's data. atonce/_sharing/calm.py finds one in the
// bytecode of a calling frame, which is then the calm's *anchor*. The calm lasts while the anchor stays in its loop,
// and while all other code that starts is pure or *quiet*, which means that it changes only objects that it has made.
// There is never a calm while other threads exist.
#pragma once
#include "frontends/python/sharing/world.h"

typedef struct {
    uint64_t number;            // 0 if there is no calm
    PyObject *terms;            // the `Calm` tuple of calm.py, which says how long it lasts
    const PyFrameObject *frame; // the anchor; it may have been freed, so only its address is used
    // `wasted` is what checks have cost since a calm was last sought. One is sought again when that exceeds `patience`.
    double wasted, patience;
    double spared; // what the checks that were left out since then would have cost
} Calm;

extern Calm calm;

// Whether the world's data is sure to be as it was at its last check, so that an outer call need not check it.
bool calm_covers(const World *world);

// Call it when a check before an outer call has found no change. Once such checks have cost enough, it looks for a calm
// that covers the world.
void calm_seek(World *world, double cost);

// While there is a calm, these hear of each frame that starts outside a session, and of each write (writes.h).
void calm_see_frame(CodeAccount *account, RawFrame *frame);
void calm_see_write(PyObject *container);

void calm_end(void);

// Gives calm.py the value of a frame's variable, or of a slot of its stack. Reading `f_locals` instead would keep all
// the frame's variables alive.
PyObject *calm_peek(PyObject *module, PyObject *arguments);
