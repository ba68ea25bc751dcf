// Translates grammar rules into clauses.
#pragma once
#include "frontends/prolog/syntax/term.h"

// Replaces a sentence `Head --> Body` by its clause, which has more variables, each named "_". Any other sentence is
// left as it is. A string in the body stands for its codes, and a variable becomes a call of phrase/3.
bool pl_translate_grammar(Arena *arena, PlSentence *sentence, GError **error);
