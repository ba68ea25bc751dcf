// What is known of the variables at one point of a clause, before the program runs.
// A variable without a binding is either *unknown*, so that a run may have bound it to anything, or *local*, so that it
// is sure to be unbound and to be part of no unknown's value. All work is counted. Once `exhausted` is set, every
// function returns quickly with a result that is safe to use but means nothing, and the caller must discard it.
#pragma once
#include "frontends/prolog/transform/plain.h"

typedef enum { CL_NO, CL_YES, CL_MAYBE } ClVerdict;

// Two terms that a test has shown to differ.
typedef struct ClDifference {
    PlTerm *left, *right;
    const struct ClDifference *next;
} ClDifference;

typedef struct {
    Arena *arena;
    GArray *cells, *trail;
    const ClDifference *apart;    // these do not unify, which stays true
    const ClDifference *distinct; // these are not identical, which is true until an unknown is bound
    int64_t work;                 // how much is left
    bool exhausted;               // the work has run out, or a term has grown too large
} ClBindings;

// A state to go back to.
typedef struct {
    unsigned trail;
    const ClDifference *apart, *distinct;
} ClMark;

ClBindings cl_bindings(Arena *arena, int64_t work);
void cl_bindings_clear(ClBindings *bindings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClBindings, cl_bindings_clear)

// Counts work, and says whether to go on.
bool cl_spend(ClBindings *bindings, int64_t work);

ClMark cl_mark(const ClBindings *bindings);
void cl_undo(ClBindings *bindings, ClMark mark);

PlTerm *cl_fresh(ClBindings *bindings, const char *name); // a local variable
PlTerm *cl_follow(const ClBindings *bindings, PlTerm *term);
bool cl_is_unknown(const ClBindings *bindings, const PlTerm *variable);

// Binds an unbound local variable to a fresh one.
void cl_rename(ClBindings *bindings, PlTerm *variable);

// Makes all the variables of `term` unknown.
void cl_expose(ClBindings *bindings, PlTerm *term);

// Copies a plain term, with the variable numbered N replaced by `variables[N]`. If that is NULL it gets a fresh one.
PlTerm *cl_instance(ClBindings *bindings, PlTerm *plain, PlTerm **variables);

// Returns what `term` is now, as a plain term.
PlTerm *cl_snapshot(ClBindings *bindings, PlTerm *term);

// CL_YES means that the terms are equal after the new bindings. If those bind an unknown, a run may still fail to make
// them. CL_MAYBE means that a term would be cyclic. Only CL_YES leaves bindings.
ClVerdict cl_unify(ClBindings *bindings, PlTerm *left, PlTerm *right);

// Says what ==/2 would find.
ClVerdict cl_identical(ClBindings *bindings, PlTerm *left, PlTerm *right);

bool cl_bound_unknown(const ClBindings *bindings, ClMark since);

// Adds a plain goal `Unknown = Value` for each unknown that has been bound.
void cl_add_equations(ClBindings *bindings, ClMark since, GPtrArray *goals);

// Notes what follows if the plain goal `test` has succeeded, or has failed. Its variables must be unknown.
void cl_assume(ClBindings *bindings, const PlTerm *test, bool succeeded);
