// The specializer's insides, shared by the files of this folder.
//
// To *drive* an expression is to evaluate it as far as what is known allows, and to write *residual* code for the rest.
//
// Calls that differ only in the names of their unknowns are one *version* of their function. A version is driven once,
// knowing nothing of its caller. If its result has a known constructor, it is unfolded at its calls, so that the caller
// knows the constructor too. A result that lies behind a few tests is *suspended*: if the same block (path.h) goes on
// to need it, the tests are made there, and what follows is driven once for each outcome.
//
// An *attempt* drives the whole expression once. One that exceeds a bound *overflows* and is thrown away, and the next
// knows less of the argument that grew. An attempt is also repeated if it has counted on something that proves false:
// the shape of a loop's result (packing.c), or that a list has one consumer (fusion.c).
#pragma once
#include "strategies/transform/specialize/compute.h"

// What all the paths through some code have in common.
typedef struct {
    uint32_t leaves, depth; // how many results it has, and the most tests before one
    uint64_t cost;          // of unfolding the calls that are its results
    bool opaque;            // it tests, forces or fails, or its result is not a term
    bool endless;           // a result is a call that may recur
    bool informs;           // some result is known, at least in part
    bool teaches;           // a test is of an unknown from outside, or a result is more than a truth value
} CodeSummary;

// What all the results of some code have in common, and how it hands over the rest. See packing.c.
typedef struct {
    Term *shape;          // with an unknown for each part that varies; NULL if there is never a result
    const Symbol *escape; // NULL, or a constructor such as `Left`: a result with that is returned as it is
    const Symbol *pack;   // holds those parts
    const Symbol *unpack; // heads the call term that makes a result of a pack
    bool is_boxed;        // its one part may not be evaluated early, so it needs a constructor around it
} Packing;

typedef struct Version {
    // Stands for the version in residual code until that has a name. It is the first field, so that `version_of` can
    // cast a pointer to it.
    Function stub;
    Function *source;
    Term **arguments; // over the stub's parameters
    struct Version *caller;
    // How many versions are being driven around this one, and how many of the innermost in a row are only unfolded.
    uint32_t depth, library_depth;

    GBytes *key;          // owned by the table of versions
    Term **thunks;        // the unknowns in its arguments that it computes itself, inner ones first
    uint32_t thunk_count; // a version that has any thunks is called *fused*
    // NULL if it returns its result as the source does. Until the version is done, this is only an assumption.
    Packing *packing;
    bool may_pack;
    bool keeps_tags; // its results differ in shape, and hold constructors of the user's

    bool done, recursive;
    // True if it may become a function of the residual program. Any other version is one of the library's that is only
    // unfolded.
    bool is_written;
    bool calls_copy;     // it calls a written version of the library's, or a fused one
    bool handles_thunks; // its code has claims or pending bindings
    bool general;        // it knows nothing of its arguments
    // True if its code cannot be written: it uses something that a residual program cannot name, or one of a library
    // function's equations that may be meant for another type.
    bool tainted;
    bool tests;         // it has written a test
    bool library_tests; // library code in it tests an unknown
    uint64_t cost;      // of unfolding it
    // How many calls of lambdas and of list producers it has driven in place, without making versions for them.
    uint32_t lambdas, producers;
    CodeSummary summary;
    uint64_t first_serial; // of its parameters' unknowns, which follow each other
    Term *result;          // over its parameters, if it does no more than force some of them and give this

    // For polish.c.
    uint32_t calls;
    bool held;     // it is partly applied, or is a constant
    uint32_t mark; // the latest pass to reach it
    bool visiting;
    bool *unready; // for each parameter, whether some call passes what may not be evaluated early
    Function *function;
} Version;

// How much of what is known about an argument is forgotten, so that its function gets fewer versions.
typedef enum { KEEP_ALL, FORGET_NUMBERS, FORGET_ALL } Forgetting;

// How a number among a fused call's arguments has risen.
typedef struct {
    double highest;
    uint32_t rises;
} Counter;

// What is known about one function of the source.
typedef struct {
    Expr *body; // see prepare.c
    Forgetting *forgetting;
    Counter *counters;  // for each parameter
    bool gives_scalars; // it has returned a number or a truth value, so no packing is assumed of it
    // True if it must not be fused: as a thunk its value is used twice, or as a consumer its code cannot be written.
    bool stays_apart;
    bool is_untied;        // it is a cyclic constant that takes work to build
    const Version *first;  // in this attempt
    const Version *latest; // of those being driven
    uint64_t versions;     // in this attempt
    uint64_t testing;      // how many of those test an unknown and may go on for long
} FunctionProfile;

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
    GHashTable *large;    // functions with a closed call whose value is too large to write down
    bool fuses, packs;
    GHashTable *producers;   // an expression to what fusion.c has found out about it
    GHashTable *knots;       // a recursive LET, and each function made of it, to its Knot
    GHashTable *packings;    // by both their symbols
    GHashTable *shapes;      // the packings again, as a set
    GHashTable *assumptions; // the key of a recursive version to its packing, or to NULL for none
    Function *equalities[3]; // see `equality_step`

    // These last for one attempt.
    GHashTable *claims;   // the variable of a claim (fusion.c) to the function of its thunk
    bool is_outdated;     // something has been learnt that the next attempt has to know from its start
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
FunctionProfile *profile_of(Specializer *specializer, Function *function);
Function *closure_for(Specializer *specializer, Function *owner, Expr *expr); // its parameters are the free variables

// Whether a function is small, does not loop and uses nothing private, as the library's `>>=` of a monad.
bool is_glue(Specializer *specializer, Function *function);
Function *equality_step(Specializer *specializer, Function *primitive,
                        const Term *list); // of a list with that closed one

// versions.c

// How much a version is told about the arguments of its call.
typedef enum {
    SEE_PLAINLY,   // what a residual call may rely on
    SEE_PRECISELY, // also what is known about arguments that are themselves unknown
    SEE_THUNKS,    // as SEE_PLAINLY, and how delayed lists are computed; makes a written version
    SEE_AS_VALUE,  // as SEE_PLAINLY, for a function that is passed on and so cannot pack its result
    SEE_NOTHING,
} Visibility;

// What a call hands to its version.
typedef struct {
    GPtrArray *actuals; // the terms to pass
    GPtrArray *thunks;  // the unknowns that the version computes in the caller's place
} Passed;

static inline Passed passed_new(void)
{
    return (Passed){g_ptr_array_new(), g_ptr_array_new()};
}

static inline void passed_clear(Passed *passed)
{
    g_ptr_array_unref(passed->actuals);
    g_ptr_array_unref(passed->thunks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Passed, passed_clear)

// Returns the version for a call. A new one is driven first.
Version *version_for(Specializer *specializer, Version *caller, Function *function, Term *const *arguments,
                     Visibility sight, Passed *passed);
Version *version_new(Specializer *specializer, Function *source, uint32_t arity);

// drive.c
void drive_version(Specializer *specializer, Version *version);

// fusion.c
void drive_pending(Unknown *unknown);
bool is_counter(Specializer *specializer, Function *function, uint32_t position, const Term *argument);
void settle_claims(Specializer *specializer, Version *version); // checks and removes those in its body

// packing.c
#define NOT_REACHED "not reached" // the message after the evaluation of something that never has a value
GHashTable *packing_set_new(void);
Packing *packing_of(const Specializer *specializer, const Symbol *symbol); // NULL for any other symbol
Packing *packing_assumed(Specializer *specializer, const Version *version);
Expr *residual_unpacked(Specializer *specializer, Version *user, const Packing *packing, Expr *pack);

// boxes.c. Takes the constructor off each pack of one part where that is safe. `versions` are all that are used.
void remove_boxes(Specializer *specializer, const GPtrArray *versions);
// Removes the `seq`s that do nothing, such as those that `remove_boxes` leaves.
void remove_seqs(Specializer *specializer, const GPtrArray *versions);

// prune.c. Drops parameters that nothing needs, and redirects calls of versions that are alike to one of them.
void prune_versions(Program *program, const GPtrArray *versions);

// notes.c. Says what is left unspecialized in the versions that are used, and why.
void note_leftovers(Specializer *specializer, const GPtrArray *versions);

// residual.c: terms and calls as code, for use in `user`.
Expr *residual_term(Specializer *specializer, Version *user, Term *term);
Expr *residual_call(Specializer *specializer, Version *user, Expr *head, uint32_t count, Term *const *arguments);
Expr *residual_source(Specializer *specializer, Version *user, Function *function); // of the library's
void taint_version(Specializer *specializer, Version *version);

// growth.c. After an overflow, gives up more of one argument. Returns false if there is none to give up.
bool generalise_worst(Specializer *specializer);

// polish.c. Adds to the target all that `root` needs. Returns false, and adds nothing, if a map would have to be built.
bool polish_versions(Specializer *specializer, Version *root);
