// Checks instances, and the definitions of methods. Each of these starts at the top of the present unit.
#pragma once
#include "frontends/haskell/types/state.h"

// Finds the evidence that evidence.h lists for an instance.
void hs_check_instance_head(HsChecker *checker, HsInstance *instance);

// Checks a method's default, or its definition in an instance.
void hs_check_definition(HsChecker *checker, HsEntity *definition);
