// The *gate* is the lock on the collected heap (core/heap.h): only a thread that is inside it may use the graph. This
// module takes it for threads that hold the interpreter lock. A thread inside may run Python code that lets the
// interpreter lock go, so a thread that has to wait for the gate waits without that lock.
#pragma once
#include <stdbool.h>

// Moves this thread inside or outside, and returns where it was.
bool gate_set(bool inside);

// Lets other threads and signal handlers run. False, with an exception set, if a handler raised.
bool gate_breathe(void);

bool gate_init(void);
