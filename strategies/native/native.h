// The native back end: compiles a machine's hot functions to x86-64 code.
//
// Results, errors and counters are those of the interpreter, which takes over wherever the machine code meets an
// uncommon case. On other processors, and where the system refuses executable memory, the machine only interprets.
#pragma once
#include "strategies/machine/machine.h"

// Call it before the machine evaluates anything. The machine owns the back end, which maps no memory until it compiles.
void native_attach(Machine *machine);

// Has each function compiled after `calls` calls, whatever its size. Call it before the machine evaluates anything.
void native_set_patience(Machine *machine, uint64_t calls);

// After how many calls a small function is compiled; UNLIMITED if none ever is.
uint64_t native_patience(const Machine *machine);

// How many times a function has been compiled.
size_t native_compilations(const Machine *machine);
