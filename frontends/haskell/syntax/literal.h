// Reads integers, characters and strings.
#pragma once
#include "frontends/haskell/syntax/lexer.h"

// Passes the literal that starts at the cursor, with a digit or a quote, and returns its value.
Value hs_read_literal(HsLexer *lexer);
