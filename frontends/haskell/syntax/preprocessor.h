// The part of the C preprocessor that CPP stands for here: conditionals, and macros without parameters.
#pragma once
#include "frontends/haskell/syntax/context.h"

// Returns `text` after preprocessing, in `arena`. Both texts have the same line numbers as `source`.
const char *hs_preprocess(HsContext *context, Arena *arena, const Source *source, const char *text);
