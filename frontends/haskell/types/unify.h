// Makes two types equal, or tells how far they are from it.
#pragma once
#include "frontends/haskell/types/type.h"

typedef enum {
    HS_UNIFIED,
    HS_CLASH,    // the two parts in `types->clash` differ
    HS_INFINITE, // the first of them, an unknown, occurs in the second
    HS_ESCAPE,   // the first, an unknown, is at an outer level to the second, a variable
} HsUnification;

// A failure undoes all its links, so a message can show the types as they were.
HsUnification hs_unify(HsTypes *types, HsType *left, HsType *right);

// How alike two types are, from the closest to the farthest.
typedef enum {
    HS_SAME,
    HS_UNSURE,   // whether they are equal depends on what an unknown becomes
    HS_DISTINCT, // they differ, but only where one has a variable
    HS_APART,
} HsLikeness;

// Changes neither type.
HsLikeness hs_compare(HsTypes *types, HsType *left, HsType *right);

// Compares `target` with the scheme's type, whose variables may stand for anything. On HS_SAME, `arguments` holds what
// each variable stands for.
HsLikeness hs_match(HsTypes *types, const HsScheme *scheme, HsType *target, HsType **arguments);
