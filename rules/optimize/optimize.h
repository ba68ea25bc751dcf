// The optimizer, which stands between `lower_simplified` and A-normal form in a program that `optimizes`. It has two
// stages, each run on a function when that is first asked for:
//
//     reduce    inlines, and does the tests and applications whose outcome is known
//     versions  replaces a call by a call of a *version*: a copy of the callee for the shape of one argument
//
// Neither repeats work, or evaluates anything earlier. Each call of a function that the user has named is still a
// step. A function's result depends only on the first stage of others, so not on the order in which they are asked for.
#pragma once
#include "rules/passes/passes.h"

// A larger body is left as it is, since substitution takes time in proportion to it.
enum { LARGEST_REDUCED = 1500 };

// reduce.c

// Runs the first stage. `body` is that of `function`, or one that it is being given. It has no MATCH or LAMBDA.
Expr *pass_reduce(Program *program, Function *function, Expr *body);

// A copy of `body`, which is `function`'s, that uses `parameters` for the function's own.
Expr *body_over(Program *program, const Function *function, Expr *body, Variable *const *parameters);

// folding.c

// The constant that a primitive's call on small constants gives, or NULL.
Expr *folded(Program *program, Expr *call);

// inlining.c

// The simplified body of a function that has one of at most this size, or NULL.
Expr *small_body(Program *program, Function *function, uint32_t largest);

// The body that may stand for any call of `function`, or NULL.
Expr *inlined_body(Program *program, Function *function);

// The partial application that may stand for a constant where that is applied, as `sum . map f` may; or NULL.
Expr *inlined_constant(Program *program, Function *constant);

// versions.c

// The function's body after the first stage.
Expr *lower_reduced(Program *program, Function *function);

Expr *pass_versions(Program *program, Expr *body);

// The version of a loop that takes the fields of `construct` in place of the argument at `position`, or NULL.
Function *version_for_fields(Program *program, Function *function, uint32_t position, const Expr *construct);

// shapes.c

// The most times that one evaluation of `expr` can reach a use of `variable`.
uint32_t uses_on_a_path(const Expr *expr, const Variable *variable);

// The same for the uses that need all of its value, and do not just open it.
uint32_t whole_uses_on_a_path(const Expr *expr, const Variable *variable);

// Returns `expr` with `rewrite` applied to each *result*: a place where it has its value, and does not fail or jump.
Expr *map_results(Program *program, Expr *expr, ExprRewrite *rewrite, void *context);

// The CASE that is the one use of `variable` in `body`, if what comes before it is cheap enough to do again; or NULL.
Expr *opening_of(Expr *body, const Variable *variable);

// Whether the first thing that `body` does is to test whether `variable` equals a constant.
bool starts_by_comparing(const Expr *body, const Variable *variable);

// Whether a CASE tells the cells of a list apart.
bool opens_list(const Expr *select);

// The function of which `expr` is a partial application, perhaps to no argument; or NULL.
Function *partial_of(const Expr *expr);

// The top-level function of the user's that `function` is part of, or NULL.
Function *owner_of(Function *function);

// Whether `body`, which is `function`'s, may stand in a part of `owner`. A division by zero names the function in which
// it is met.
bool may_move_to(const Function *owner, Function *function, const Expr *body);

static inline Expr *expr_fresh_copy(Program *program, Expr *expr)
{
    g_autoptr(GHashTable) renaming = g_hash_table_new(NULL, NULL);
    return expr_refresh(program, expr, renaming);
}
