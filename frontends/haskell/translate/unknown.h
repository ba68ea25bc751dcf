// Explains a name that has no meaning: why it is left out of the library, or what it may have been meant to be.
#pragma once
#include "frontends/haskell/syntax/tree.h"

void hs_fail_unknown(HsContext *context, const HsTree *use);

// Returns "; did you mean 'x'?" for a name in scope that is close to `name`, or "". The caller frees it.
char *hs_spelling_hint(const HsContext *context, const HsName *name);
