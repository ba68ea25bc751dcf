// The passes behind rules/lower.h, in the order they run. None changes the expression that it is given.
#pragma once
#include "rules/lower.h"
#include "rules/variables.h"

// Passes that may take more than linear time leave alone a body with more subexpressions than this.
enum { LARGEST_OPTIMISED = 3000 };

// What is known of a function's arguments: see strictness.h.
typedef struct {
    uint32_t count;
    uint32_t *arguments; // positions that may be evaluated before the call, in this order
} Demand;

// What the passes have made of one function and learnt about it. Each part is filled in when it is first asked for.
typedef struct Lowered {
    Expr *lifted, *simplified, *reduced, *optimized, *normal;
    bool born_lifted;    // its own body has no MATCH or LAMBDA
    bool runs_once;      // see constants.c
    bool simplifying;    // so that it is not inlined into itself
    bool effect_free[2]; // known to reach no effect: by the names in it, and also by what it applies
    Demand demand;
    bool *needs;      // see rules/needs.h
    Function *staged; // see hoist.c
    bool is_judged;   // `inlined` is known: the body that stands for each call, or NULL
    Expr *inlined;
    // Once `is_measured` is set, `copyable` is the body from which versions are made, or NULL, and `has_lazy_pair` says
    // whether that takes a lazy pair apart.
    bool is_measured;
    Expr *copyable;
    bool has_lazy_pair;
    struct VersionRecipe *recipe, *versions; // how it is made if it is a version, and the list of its own versions
    Function *twin;
    Function *original; // of a twin
    struct Code *code;
    struct Continuation *continuations; // see rules/bytecode/site.c
    Function *continued;                // of a continuation: the function whose evaluation it carries on
} Lowered;

Lowered *lowered_of(Program *program, Function *function);

// Adds a function whose body has already been through `pass_lift`, and may be set later.
Function *add_lifted(Program *program, Function *parent, const char *name, Origin origin, const GPtrArray *parameters);

// Turns each MATCH into CASE and TRY.
Expr *pass_match(Program *program, Expr *body);

// In the body of a function without parameters, stops retaining the constants that nothing else uses.
Expr *pass_constants(Program *program, Expr *body);

// Full laziness: moves each maximal free expression out of the lambdas that do not affect it.
Expr *pass_hoist(Program *program, Function *function, Expr *body);

// Splits each LET into nested ones that are recursive only where they must be, and drops unused bindings.
Expr *pass_groups(Program *program, Expr *body);

// Turns each LAMBDA into a function that takes its free variables first.
Expr *pass_lift(Program *program, Function *function, Expr *body);

// Binds a call that occurs several times to one variable.
Expr *pass_subterms(Program *program, Expr *body);

// Inlines small library functions, turns tests of conditions into jumps, and moves bindings to their uses.
Expr *pass_simplify(Program *program, Expr *body);

// `let variable = value in body`, with the binding as deep as it goes without repeating work; `value` does not use
// `variable`, and `body` has no lambda.
Expr *sink_binding(Program *program, Variable *variable, Expr *value, Expr *body);

// Whether `expr` is a LET of one binding that does not use itself.
bool is_plain_let(const Expr *expr);

// Whether a function only takes a field of its one argument. If so, its symbol says which; see graph/selectors.h.
bool is_selector(Program *program, Function *function);

// Whether a LET's one binding gives a name to a field of a variable. It stays where it is: moved into a larger thunk or
// past a call, it would have that hold the variable's other fields too.
bool binds_selection(Program *program, const Expr *let);

// Whether `expr` may take one part of a lazy pair. Evaluated out of turn, it could run through a stream while the other
// part still holds the start.
bool reads_selection(Program *program, const Expr *expr);

// Binds a call that every outcome of a choice makes before the choice, in a program that calls out.
Expr *pass_common(Program *program, Expr *body);

// To A-normal form. Adds a part of `function` for each delayed expression that is more than a call.
Expr *pass_normal(Program *program, Function *function, Expr *body);
