// Strictness in the usual sense: what is sure to be evaluated, in whatever order, unless the evaluation fails or never
// ends. The answer "no" is always safe.
#pragma once
#include "rules/program.h"

// Whether evaluating a call of `function` to weak head normal form needs its argument at `position`, from 0.
bool needs_argument(Program *program, Function *function, uint32_t position);

// Whether evaluating `expr`, which has no MATCH or LAMBDA, needs `variable`.
bool needs_variable(Program *program, const Expr *expr, const Variable *variable);
