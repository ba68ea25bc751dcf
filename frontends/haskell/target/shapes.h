// The shapes of Haskell types, from which values are generated to test a law.
#pragma once
#include "frontends/haskell/reading.h"
#include "frontends/haskell/types/type.h"
#include "strategies/transform/laws/law.h"

// Sets the shapes of a case, whose `type` is that of a function from its variables to a list of its sides. Fails if a
// type has constructors that the library hides, since not all that those can build is a value.
bool hs_set_shapes(HsReading *reading, HsType *type, LawCase *tested, GError **error);
