// Calls in pure rules whose callee is a value: a function, an inner function, a method, a property or a `key=`.
#pragma once
#include "frontends/python/dataflow/pure/rules.h"

enum { SOURCE_DEFAULT = 0, SOURCE_SELF = -1 };

// Sets `sources` to the operand of a call that each parameter takes, or to one of the above. Without `call`, there are
// `count` plain arguments. False if the call cannot be pure.
bool call_match(const Callee *callee, const BezoarInstruction *call, uint32_t count, int32_t *sources,
                PyObject **defaults);

// The data of the host functions below. Each but `call_take_key` takes the operands of the instruction.
typedef struct {
    PureRules *rules;
    const BezoarInstruction *call;
    Function *host; // the function itself
    // The function that takes over: `call_take_key`, or the plain operation if none of the program's code is involved.
    const Function
        *next; // that takes over: the plain operation if no code of the program's is concerned, or `call_take_key`
} LateCall;

// Makes a call whose callee is known only now. Only the callee needs to be evaluated.
Value call_late(Machine *machine, void *data, const Value *operands);

// Reads an attribute.
Value call_attribute(Machine *machine, void *data, const Value *operands);

// For `min`, `max`, `sorted` and `list.sort`. CPython must not call the program's `key=`, so this calls it on each
// item, and gives a stand-in that returns those results in turn.
Value call_keys(Machine *machine, void *data, const Value *operands);

// The loop of `call_keys`. Takes an evaluated key, the earlier keys, and the calls that give the later ones.
Value call_take_key(Machine *machine, void *data, const Value *operands);
