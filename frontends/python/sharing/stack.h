// Provides more C stack. Under a hook each Python call nests in C, which it otherwise does not, so deep recursion moves
// on to *segments*: further stacks that are mapped when they are needed.
#pragma once
#include <stdint.h>

#include "frontends/python/sharing/frames.h"

// The C stack that a thread is running on. It is all zeros until `stack_extend` has measured it.
typedef struct {
    uintptr_t low, size; // of the stack that is in use
    uintptr_t floor;     // a frame that would start below this moves on to a segment
    bool is_segment;
} ThreadStack;

// Whether another frame may start on this stack. It is false until `stack_extend` has measured the stack.
static inline bool stack_is_ample(const ThreadStack *stack)
{
    return stack->floor && (uintptr_t)__builtin_frame_address(0) > stack->floor;
}

// Whether a walk over the user's data may recurse once more.
static inline bool stack_has_room(const ThreadStack *stack)
{
    enum { LAST_BYTES = 64 * 1024 };
    return (uintptr_t)__builtin_frame_address(0) > stack->low + LAST_BYTES;
}

// Calls `hook` with an ample stack and sets `*result`; or returns false if there is no such stack to be had.
bool stack_extend(ThreadStack *stack, FrameHook *hook, RawFrame *frame, int throws, PyObject **result);
