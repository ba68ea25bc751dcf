// Turns the types that were inferred for a group of bindings into schemes.
#pragma once
#include "frontends/haskell/types/state.h"

// A use of one of a group's values inside the group, in the declaration at position `member`.
typedef struct {
    HsTree *tree;
    uint32_t member;
} HsRecursiveUse;

// Declarations without signatures that are inferred together.
typedef struct HsBindingGroup {
    HsTree *const *members;
    uint32_t count;
    uint32_t current; // the member that is being checked
    HsGiven *givens;  // for each member, the stand-in for its predicates
    GPtrArray *values;
    GArray *uses;
    guint wanteds; // where the group's own wanteds start among the checker's
    bool is_restricted;
} HsBindingGroup;

// The members have been checked, one level deeper. Gives the values their schemes, parameters and recursive evidence.
void hs_generalize(HsChecker *checker, const HsBindingGroup *group);
