// The shapes of Haskell types, from which values are generated to test a law.
#pragma once
#include "frontends/haskell/reading.h"
#include "frontends/haskell/types/type.h"
#include "strategies/transform/laws/law.h"

// Sets the shapes of a law's case, whose `type` is that of a function from its variables to a list of its sides. Fails
// if a type has constructors that the library hides, since those can also build invalid values, such as an unbalanced
// map.
bool hs_set_shapes(HsReading *reading, HsType *type, LawCase *tested, GError **error);
