// Groups a chain of operators by the fixities that are in scope.
#pragma once
#include "frontends/haskell/translate/scope.h"

// Returns a CHAIN as trees of APPLY and NEGATE, and any other tree as it is.
const HsTree *hs_group_operators(HsScope *scope, const HsTree *tree);
