// Which delayed expressions may be evaluated at once, so that no thunk is built.
//
// In general only those that would be evaluated first anyway, in the same order: then the same error is met, the same
// external call is made first, and a derivation waits for the same variable. In a total program, any that is sure to
// be evaluated. So too in one that `optimizes`: of two errors that are both certain, Haskell lets either be raised.
#pragma once
#include "rules/passes/passes.h"

// The arguments that a call of `function` is sure to evaluate first, in that order.
const Demand *demand_proven(Program *program, Function *function);

// The arguments of `function` that a caller may evaluate, in the order given.
const Demand *demand_of(Program *program, Function *function);

// Whether a caller may evaluate this argument too, after those.
bool demands_later(Program *program, Function *function, uint32_t position, const Expr *argument);

// Whether the one binding of a LET, which is simplified, may be evaluated before its body.
bool demands_binding(Program *program, const Expr *let);
