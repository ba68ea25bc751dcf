// Reads the types that the source writes: signatures, and the declarations of types and classes.
#pragma once
#include "frontends/haskell/types/state.h"

// An entity's scheme, as state.h describes it. A value must be top-level with a signature, or have been given its type.
// After an error it is a stand-in, with no variable and no predicate.
const HsScheme *hs_scheme_of(HsChecker *checker, HsEntity *entity);

// Its variables must be in scope, and its kind must have been checked.
HsType *hs_read_type(HsChecker *checker, const HsTree *tree);

// Reads the context of a signature or a head into the scheme's predicates.
void hs_read_context(HsChecker *checker, const HsTree *tree, HsScheme *scheme);

// Checks and reads a signature in the present scope.
HsScheme hs_read_signature(HsChecker *checker, const HsTree *signature);

// The same for a pattern's signature, whose new variables stay in scope and stand for unknowns.
HsType *hs_read_pattern_signature(HsChecker *checker, const HsTree *signature);

// Fails if a predicate is about a variable that the scheme's type lacks, since no use could then choose an instance.
void hs_check_unambiguous(HsChecker *checker, const HsScheme *scheme, Span at);

// Reads a class that is applied to types.
HsPredicate hs_read_assertion(HsChecker *checker, const HsTree *assertion);
