// How a sharing strategy takes over calls. It never evaluates: it tells the machine what to evaluate next, and is
// called back with the value. So derivations nest as deep as the machine's stack goes, and not the C stack.
#pragma once
#include "strategies/machine/machine.h"

typedef struct Extension Extension;
typedef struct Hook Hook;

// What the machine is to do next: evaluate `value`, and hand it to `hook` with `state`. Without a hook, the value is
// the call's result. An extension's `call` may give NO_VALUE, to have the function's own code run on the arguments.
typedef struct {
    Value value;
    const Hook *hook;
    Value state;
} Step;

// Why the evaluation of a step's value stopped short.
typedef enum {
    STOP_VARIABLE, // it needs a variable
    STOP_PAUSE,    // it needs a pending node, or met a limit; it may be carried on later
    STOP_RECALL,   // the extension asked for it, and one of its hooks must carry on
    STOP_AHEAD,    // it would do what must not be done ahead of need; the hook that is ahead must carry on
    STOP_OPEN,     // a host function `needs_closed`; the innermost derivation must end as it stands, and carry on
    STOP_FAILURE,
} Stop;

struct Hook {
    Step (*resume)(Extension *extension, Value state, Value value);

    // The step's value is now a graph that holds what is left to do, and `blocker` is the node that it needs, if any.
    // If a hook above has bound that variable to another, it resolves to the other.
    // Either carries on and returns true, or sets `next->value` to a graph for the whole call and returns false.
    bool (*stopped)(Extension *extension, Value state, Value value, Stop stop, Value blocker, Step *next);
};

struct Extension {
    // Asked once for each function. Returns NULL, or a pointer that `call` will be given.
    void *(*claim)(Extension *extension, Function *function);
    Step (*call)(Extension *extension, void *claim, const Value *arguments);

    // Between slices of steps. Returns true, only while a hook is waiting, to stop them with STOP_RECALL.
    bool (*tick)(Extension *extension);
    void (*free)(Extension *extension);

    // Whether `value` is sure to hold no variable. It may say no only while a derivation with variables is waiting.
    // NULL in an extension that makes no variables.
    bool (*is_closed)(Extension *extension, Value value);

    // How many hooks wait for a value that the program may never need. While any does, the machine calls no host
    // function that is not harmless, computes with no large number, and reports no loop; and such a hook may carry on
    // after a failure, which the thunks that failed will raise again if they are needed.
    uint32_t ahead;
};

// Gives the machine an extension to own, before it evaluates anything.
void machine_extend(Machine *machine, Extension *extension);
Extension *machine_extension(const Machine *machine);

// Lets the calls of a claimed function run by its own rules, or takes them over again.
void machine_intercept(Machine *machine, Function *function, bool intercepted);

// The running frame, which has room for TEMPLATE_MOST_ARGUMENTS. It holds the arguments of the call that is taken over.
Value *machine_tail_arguments(const Machine *machine);

// A step whose result is that of a function on the arguments that have been put there, after `spent` more steps. The
// extension must hand it to the machine at once.
Step machine_tail_call(Machine *machine, uint32_t symbol, uint32_t spent);

// The hook whose step's value is that of the running frame, or NULL.
const Hook *machine_hook_beneath(const Machine *machine);

uint64_t machine_steps(const Machine *machine);

// Bytes of heap and stack in use.
size_t machine_memory(const Machine *machine);
