// Maps a frame's position in its bytecode to a *place*: the Bezoar instruction that is under way, and where the frame
// keeps the registers that are still to be used. Places live as long as the process.
#pragma once
#include "frontends/python/bezoar/bezoar.h"

typedef enum {
    HELD_IN_SLOT,
    HELD_AS_ITERATOR, // see `layout_iterator`
    HELD_AS_CALLEE,   // in the slot and the next: a function and NULL, in either order, or a method and its object
    HELD_AS_MANAGER,  // behind the `__exit__` in the slot
    HELD_BY_NAME,     // a constant, or a variable that is to be read again
    HELD_BY_FRAME,    // the generator expression that is running
    HELD_NOWHERE,     // the iterator of `for x in [y]`, which CPython turns into an assignment
} Holding;

typedef struct {
    BezoarRegister target;
    Holding holding;
    int slot;
    bool is_operand; // of the instruction under way: the slot is dead if that went straight into a Python function
} Held;

typedef struct FramePlace {
    const BezoarInstruction *instruction; // under way
    GArray *held;                         // of Held
    bool is_unfolded;                     // a call that CPython runs as a loop in the frame itself
    BezoarRegister drained;               // an iterable that CPython is reading out for a `*` or an unpacking; or none
    const struct FramePlace *inner;       // in the comprehension that `instruction` runs, where CPython inlines that
} FramePlace;

// NULL if the position has no place that is certain.
const FramePlace *place_of(const BezoarScope *scope, PyCodeObject *code, int offset);

// The slot of the iterator of the innermost loop around a position, or -1. It needs no source.
int place_innermost_loop(PyCodeObject *code, int offset);
