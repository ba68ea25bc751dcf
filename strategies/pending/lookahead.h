// While an evaluation waits for a pending node, evaluates what it is sure to need afterwards, so that the external
// calls in there start now. It does no work that lazy evaluation would not, unless the run fails or never ends.
//
// All its bounds count steps, not time: given results in the same order, it starts the same calls in the same order.
// It is not for call by name, which would evaluate all of it again. Use it inside the heap's gate.
#pragma once
#include "rules/extents.h"
#include "strategies/pending/tasks.h"

typedef struct Lookahead Lookahead;

Lookahead *lookahead_new(Machine *machine);
void lookahead_free(Lookahead *lookahead);

// Notes that `value` is sure to be evaluated to this extent.
void lookahead_add(Lookahead *lookahead, Value value, Extent extent);

// Takes one step of a bounded size, if there is anything to do. Fails only if the machine's ticker does.
bool lookahead_has_work(const Lookahead *lookahead);
bool lookahead_step(Lookahead *lookahead, GError **error);

// Whether it has come as far as the program itself would with the results so far, once it has no more work.
bool lookahead_is_unhindered(const Lookahead *lookahead);

// A call has been started, which earns a fresh allowance of steps for finding the next.
void lookahead_reward(Lookahead *lookahead);

// Makes a pending node stand for `result`.
void lookahead_resolve(Lookahead *lookahead, Value pending, Value result);

// Lets go of every value. For when no result is awaited.
void lookahead_clear(Lookahead *lookahead);

// For a host function that must not run early, or would block: during a step it returns a postponement of its own
// call, which is a pending node. When the program itself is stuck on one, `lookahead_resume` lets the call go ahead
// and returns true.
bool lookahead_is_stepping(const Lookahead *lookahead);
Value lookahead_postpone(const Function *host, const Value *arguments);
bool lookahead_resume(Lookahead *lookahead, Value pending);
