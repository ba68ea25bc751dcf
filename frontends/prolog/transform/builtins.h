// What deriving a program knows of the built-in predicates. One that is not known here may do anything.
#pragma once
#include "frontends/prolog/transform/bindings.h"

typedef enum {
    CL_NOT_KNOWN,
    CL_TEST,    // has at most one answer, binds nothing and has no effect, though it may raise an error
    CL_COMPUTE, // as a test, but it may bind variables
    CL_SYSTEM,  // any other that calls no goal
    CL_LIBRARY, // calls no goal, and a program may define it anew
    CL_CONTROL, // calls its arguments
} ClBuiltin;

ClBuiltin cl_builtin(const PlTerm *goal);

// Evaluates a CL_TEST or a CL_COMPUTE now, if every run would get the same result and raise no error. The verdict means
// what that of `cl_unify` does.
ClVerdict cl_evaluate(ClBindings *bindings, PlTerm *goal);

// Returns a body in normal form that does what a goal call/N, once/1, ignore/1 or not/1 does, or NULL.
PlTerm *cl_open_call(ClBindings *bindings, PlTerm *goal);
