// The integer expressions of `#if`, and what GHC 9.0 answers to MIN_VERSION_base and its like.
#pragma once
#include "frontends/haskell/syntax/context.h"

// Whether `text` is other than zero. Macros and `defined` have been replaced in it. Errors are reported at `at`.
bool hs_condition_holds(HsContext *context, Span at, const char *text);

bool hs_is_version_test(const char *name);
