// What a derived instance needs of other instances, and the context that follows from that.
#pragma once
#include "frontends/haskell/types/instances.h"

// Appends the predicates that a derived instance's methods need, in terms of its variables, to an array of HsPredicate.
// Sets the instance's representation if it has one, and then that is the only predicate.
void hs_derived_needs(HsChecker *checker, HsInstanceTyping *typing, GArray *needs);

// Gives an instance from a `deriving` clause the least context under which its needs and its superclasses hold.
// Does nothing to one that has a context.
void hs_infer_context(HsChecker *checker, HsInstanceTyping *typing);
