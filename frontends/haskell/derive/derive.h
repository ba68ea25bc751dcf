// Writes the methods of derived instances: Eq, Ord, Show, Read, Enum, Bounded, Ix, Functor, Foldable and Traversable.
#pragma once
#include "frontends/haskell/names/world.h"

// Why the instance's class cannot be derived for its type, as the end of a sentence; or NULL. The caller frees it.
char *hs_derive_obstacle(HsWorld *world, const HsInstance *instance);

// Adds a method's definition to a derived instance, resolved and not yet checked. NULL means that the default applies.
HsEntity *hs_derive_method(HsWorld *world, HsInstance *instance, HsEntity *method);
