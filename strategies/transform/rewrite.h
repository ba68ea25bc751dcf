// Unfolding, on lifted rules. It keeps sharing: an argument that is used twice is named, not copied.
#pragma once
#include "rules/program.h"

typedef struct {
    Program *program;

    // Whether a variable is known to differ from a constant, or from a constructor's atom.
    bool (*excludes)(void *data, const Variable *variable, Value head);
    // The value of a primitive's call on constants, or NO_VALUE.
    Value (*compute)(void *data, const Expr *call);
    void *data;
} Rewriter;

// Takes the branches that are known, and does the arithmetic on constants.
Expr *rewrite_simplify(const Rewriter *rewriter, Expr *expr);

// What a call with at least its function's arguments is rewritten to by one of that function's equations; or NULL if
// the arguments do not yet say which. Guards that they do not decide remain, as conditionals.
Expr *rewrite_unfold(const Rewriter *rewriter, const Expr *call);

// A constant that is a constructor with fields, as a CONSTRUCT of constants. Anything else is returned as it is.
Expr *rewrite_opened(Program *program, Expr *expr);

// Whether `part` may stand outside `whole`: it uses no variable that `whole` does not have free.
bool uses_only_variables_of(const Expr *part, const Expr *whole);

// `expr` with `replacement` for the subexpression at the address `place`, which occurs once.
Expr *rewrite_replace(Program *program, Expr *expr, const Expr *place, Expr *replacement);
