// The specializer's insides, shared by the files of this folder.
//
// Each call that is met, taken up to the names of its unknowns, is a *version* of its function, and is driven once,
// knowing nothing of its caller. A version whose result has a known constructor is unfolded at its calls, so that the
// caller knows it too. A result that lies behind a few tests is *suspended*: if the same block goes on to need it, the
// tests are made there, and what follows is driven once for each outcome.
//
// An attempt that makes too many versions is thrown away, and the next knows less of the argument that grew.
#pragma once
#include "strategies/transform/specialize/compute.h"

// What all the paths through some code have in common.
typedef struct {
    uint32_t leaves, depth; // results, and the most tests before one
    uint64_t cost;          // of unfolding the calls that are its results
    bool opaque;            // it tests, forces or fails, or its result is not a term
    bool endless;           // a result is a call that may recur
    bool informs;           // some result is known, at least in part
    bool teaches;           // a test is of an unknown from outside, or a result is more than a truth value
} Summary;

typedef struct Version {
    Function stub; // stands for it in residual code until it has a name; first, so that it leads back here
    Function *source;
    Term **arguments; // over the stub's parameters
    struct Version *caller;
    uint32_t depth, library_depth; // of versions being driven; of those in the library, since the user's last

    bool done, recursive;
    bool general;       // it knows nothing of its arguments
    bool tainted;       // it uses something private, or a library function's equation for another type
    bool tests;         // it has written a test
    bool library_tests; // library code in it tests an unknown
    uint64_t cost;      // of unfolding it
    Summary summary;
    uint64_t first_serial; // of its parameters' unknowns, which follow each other
    Term *result;          // over its parameters, if it does no more than force some of them and give this

    // For polish.c.
    uint32_t calls;
    bool held;     // it is partly applied, or is a constant
    uint32_t mark; // the latest pass to reach it
    bool visiting;
    Function *function;
} Version;

// How much of an argument is given up.
typedef enum { KEEP_ALL, FORGET_NUMBERS, FORGET_ALL } Forgetting;

// What is known about one function of the source.
typedef struct {
    Expr *body; // see prepare.c
    Forgetting *forgetting;
    const Version *latest; // of those being driven
    uint64_t versions;     // in this attempt
    uint64_t testing;      // those of them that test an unknown, and are not known to end soon after
} Profile;

typedef struct {
    Program *program;
    const Specialization *how;
    Terms terms;
    Computer *computer;
    Target *target;
    GHashTable *profiles; // by function
    GHashTable *closures; // an expression to the function of its free variables
    bool library_closed;  // no library function is unfolded
    GHashTable *kept;     // names of the source's functions that are left as they are
    GHashTable *slow;     // functions with a closed call that ran out of steps

    // These last for one attempt.
    GHashTable *versions; // by key
    GHashTable *tables;   // a large closed term to its version
    uint64_t fuel;
    uint32_t nesting;
    Version *overflow; // what was being driven when a bound was reached
    Version *leaked;   // the first version of the user's that is tainted
} Specializer;

static inline Version *version_of(const Expr *expr)
{
    return expr->kind == EXPR_FUNCTION && !expr->function->symbol ? (Version *)expr->function : NULL;
}

static inline bool can_name(const Specializer *specializer, const Function *function)
{
    return naming_allows(&specializer->how->naming, function->symbol);
}

static inline bool is_kept(const Specializer *specializer, const Function *function)
{
    return function->origin == ORIGIN_PROGRAM && !function->parent &&
           g_hash_table_contains(specializer->kept, function->name);
}

enum { NODES_PER_STEP = 8 }; // visiting so many nodes of a term is charged as one step of driving

// Charges for work on behalf of `version`. Returns false once the attempt is over.
static inline bool spend(Specializer *specializer, Version *version, uint64_t work)
{
    if (work > specializer->fuel && !specializer->overflow)
        specializer->overflow = version;
    specializer->fuel -= MIN(work, specializer->fuel);
    return !specializer->overflow;
}

// prepare.c
Profile *profile_of(Specializer *specializer, Function *function);
Function *closure_for(Specializer *specializer, Function *owner, Expr *expr); // its parameters are the free variables

// versions.c
typedef enum {
    SEE_PLAINLY,   // what a residual call may rely on
    SEE_PRECISELY, // also what is known about arguments that are themselves unknown
    SEE_NOTHING,
} Sight;

// The version for a call, driven unless it is being driven. Adds to `actuals` the terms to pass it.
Version *version_for(Specializer *specializer, Version *caller, Function *function, Term *const *arguments, Sight sight,
                     GPtrArray *actuals);
Version *version_new(Specializer *specializer, Function *source, uint32_t arity);

// drive.c
void drive_version(Specializer *specializer, Version *version);

// residual.c: terms and calls as code, for use in `user`.
Expr *residual_term(Specializer *specializer, Version *user, Term *term);
Expr *residual_call(Specializer *specializer, Version *user, Expr *head, uint32_t count, Term *const *arguments);
Expr *residual_source(Specializer *specializer, Version *user, Function *function); // of the library's
void taint_version(Specializer *specializer, Version *version);

// growth.c. After an overflow, gives up more of one argument. Returns false if there is none to give up.
bool generalise_worst(Specializer *specializer);

// polish.c. Adds to the target all that `root` needs.
void polish_versions(Specializer *specializer, Version *root);
