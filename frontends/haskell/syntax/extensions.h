// The names that a LANGUAGE pragma may hold, and what each one switches on.
#pragma once
#include "frontends/haskell/syntax/lexer.h"

enum {
    HS_EXPLICIT_FORALL = HS_EXTENSION_COUNT, // the part of ScopedTypeVariables that only the parser needs to know of
    HS_ALL_EXTENSIONS = ((1U << (HS_EXPLICIT_FORALL + 1)) - 1) & ~(1U << HS_CPP),
};

// Changes the lexer's extensions, or fails at its place if `name` is not supported.
void hs_switch_extension(HsLexer *lexer, const char *name);
