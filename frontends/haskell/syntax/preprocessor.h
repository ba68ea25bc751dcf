// The part of the C preprocessor that CPP stands for here: conditionals, and macros without parameters.
#pragma once
#include "frontends/haskell/syntax/context.h"

// `text` has the lines of `source`, and so has the result, which lives in `arena`.
const char *hs_preprocess(HsContext *context, Arena *arena, const Source *source, const char *text);
