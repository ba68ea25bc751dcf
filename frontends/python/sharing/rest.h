// Takes the hook away for a while. Without it CPython runs at its own speed, so where nothing repeats the hook is in
// place only for short *windows*. A thread that sleeps through the rest puts it back.
#pragma once
#include "frontends/python/sharing/frames.h"

// Does nothing if no thread can be started.
void rest_begin(FrameHook *hook, double seconds);

// Ends a rest now, and waits for its thread. It lets other threads run meanwhile.
void rest_end(void);

// Has each rest ended before a fork: the child would lack the thread, and Python would warn of it.
bool rest_mind_forks(void);
