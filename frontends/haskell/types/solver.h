// Finds the evidence for class constraints. A *wanted* is a predicate that some place needs, and a *given* is one that
// a signature or an instance grants. Wanteds pile up in the checker, so a binding's are those from some position on.
#pragma once
#include "frontends/haskell/types/state.h"

// The evidence means nothing until the wanted is solved.
HsEvidence *hs_want(HsChecker *checker, HsPredicate predicate, const HsTree *origin);

// The scheme's type with `arguments` for its variables. Its predicates become wanted, and `evidence` gets their list.
HsType *hs_instantiate(HsChecker *checker, const HsScheme *scheme, HsType *const *arguments, const HsTree *origin,
                       const HsEvidences **evidence);

// A new parameter for each of the scheme's predicates.
const HsEvidences *hs_new_parameters(HsChecker *checker, const HsScheme *scheme);

// `givens`, with the scheme's predicates and all their superclasses in front.
const HsGiven *hs_add_givens(HsChecker *checker, const HsGiven *givens, const HsScheme *scheme,
                             const HsEvidences *evidence);

// Between `hs_assume` and `hs_discharge`, the scheme's variables are fixed, at a level of their own, and its predicates
// are given.
typedef struct {
    const HsGiven *givens;
    guint scope;
} HsAssumption;

HsAssumption hs_assume(HsChecker *checker, const HsScheme *scheme, const HsEvidences *evidence);
void hs_discharge(HsChecker *checker, HsAssumption assumption);

// Solves what can be solved of the wanteds from position `from` on, and leaves the rest there. Refuses nothing.
void hs_simplify(HsChecker *checker, guint from);

// Whether a predicate holds, or still might when more is known.
bool hs_may_hold(HsChecker *checker, HsPredicate predicate);

typedef enum {
    SETTLE_BINDING, // what depends on a top-level binding's unknown type is left for the end of the module
    SETTLE_MODULE,
    SETTLE_PROMPT, // with the wider defaulting of GHC's prompt
} HsSettling;

// Solves the wanteds from `from` on, with defaults for ambiguous types, or fails.
void hs_settle(HsChecker *checker, guint from, HsSettling settling);
