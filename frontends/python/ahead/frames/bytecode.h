// What lies on CPython's value stack at one point of a code object: for each slot, the instruction that wrote it.
// It is worked out from the names, stack effects and jumps that the running interpreter publishes in `opcode`.
#pragma once
#include <Python.h>

#include "core/arena.h"
#include "frontends/python/bezoar/bezoar.h"

typedef struct {
    const char *name;
    int opcode, argument;
    int offset, next; // in bytes; `next` is past its inline caches
    BezoarRange range;
} Op;

typedef struct {
    const Op *writer; // NULL if it has no position of its own
    bool is_loop;     // it holds the iterator of a loop
    bool is_exit;     // it holds the `__exit__` of a `with`
} ValueSlot;

typedef struct {
    const Op *op;
    int depth;
    ValueSlot *slots;
    int earlier_alike; // instructions before it with the same opcode and range
} ValueStack;

// The stack just before the instruction at `offset`, which may point into that instruction's caches. NULL if it cannot
// be told. Sets no exception.
const ValueStack *bytecode_stack(Arena *arena, PyCodeObject *code, int offset);

static inline bool op_is(const Op *op, const char *prefix)
{
    return op && g_str_has_prefix(op->name, prefix);
}
