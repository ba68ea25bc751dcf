// The text that the lexer reads: a source without the prose of a literate program, and after CPP if it asks for that.
#pragma once
#include "frontends/haskell/syntax/parse.h"

// The result is the source's own text, or lives in `arena`. Each line keeps its number.
const char *hs_program_text(HsContext *context, Arena *arena, const Source *source, HsDialect dialect);
