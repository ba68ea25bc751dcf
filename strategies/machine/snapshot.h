// Reads the machine's stack from inside a host function or an extension, without disturbing the evaluation.
#pragma once
#include "strategies/machine/extension.h"

// Where the running frame lies on the stack. A hook's frame lies where that of the call that it took over did.
size_t machine_depth(const Machine *machine);

// The value that the running evaluation was asked for.
Value machine_demanded(const Machine *machine);

// Gives the graph that a hook's frame stands for. `waiting` is the step that it has asked for.
typedef Value HookReader(void *data, Step waiting, size_t depth);

// Adds to `pairs` each black hole and the graph for what is left of it, the innermost first. `running` is the graph for
// the running frame.
void machine_snapshot(Machine *machine, Value running, HookReader *read, void *data, Values *pairs);

// Takes back the step that the running host function has been charged.
void machine_refund(Machine *machine);

// A copy of a thunk, as call by name makes before it evaluates one; any other value itself.
Value machine_copy(Machine *machine, Value value);
