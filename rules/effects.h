// Which functions may make an effectful call, so that no strategy may share their calls.
#pragma once
#include "rules/program.h"

// Whether a call of `function`, or a thunk in its result, may call an `effectful` function. In a program that names
// one at all, so may whatever applies a function that it was given. The answer "yes" is always safe.
bool effects_possible(Program *program, Function *function);

// Whether it names such a function, or another that does. If not, only what it is given can have an effect.
bool effects_named(Program *program, Function *function);
