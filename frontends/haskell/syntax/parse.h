// Parses Haskell by recursive descent. The trees go into `arena`, and mean nothing if the context has an error.
#pragma once
#include "frontends/haskell/syntax/tree.h"

// Returns DECLARATIONS. The header and the imports leave no tree: they make names stand for modules.
HsTree *hs_parse_module(HsContext *context, Arena *arena, const Source *source);

HsTree *hs_parse_lone_expression(HsContext *context, Arena *arena, const Source *source);
