// Takes the hook away for a while, which is called a *rest*. Without the hook CPython runs at its own speed, so in a
// program where nothing repeats the hook is in place only for short stretches. A thread that sleeps through the rest
// puts it back.
#pragma once
#include "frontends/python/sharing/frames.h"

// Removes the hook, and has it put back after `seconds`. Does nothing if no thread can be started.
void rest_begin(FrameHook *hook, double seconds);

// Ends a rest now, and waits for its thread. It lets other threads run meanwhile.
void rest_end(void);

// Arranges that any rest ends before a fork, since the child would lack the sleeping thread and Python would warn of
// it. Returns false with an exception set on failure.
bool rest_mind_forks(void);
