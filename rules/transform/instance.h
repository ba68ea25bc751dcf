// Folding: finds the instances of a function's body in an expression, and puts calls of the function in their place.
#pragma once
#include "rules/program.h"

// `body` is lifted, and over the parameters of `function`. Returns `expr` itself if there is no instance.
Expr *fold_instances(Program *program, Expr *expr, Function *function, Expr *body);
