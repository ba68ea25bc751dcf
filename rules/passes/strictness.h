// Which delayed expressions may be evaluated at once, so that no thunk is built.
//
// In general only those that would be evaluated first anyway, in the same order: then the same error is met, the same
// external call is made first, and a derivation waits for the same variable. In a total program, any that is sure to
// be evaluated.
#pragma once
#include "rules/passes/passes.h"

// The arguments that a call of `function` is sure to evaluate first, in that order.
const Demand *demand_proven(Program *program, Function *function);

// The arguments of `function` that a caller may evaluate, in the order given.
const Demand *demand_of(Program *program, Function *function);

// Whether `variable` may be evaluated before `expr`, which is simplified.
bool demands_variable(Program *program, const Expr *expr, const Variable *variable);
