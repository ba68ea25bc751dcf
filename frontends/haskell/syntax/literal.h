// Reads numbers, characters and strings.
#pragma once
#include "frontends/haskell/syntax/lexer.h"

// The cursor is at a digit or a quote. Sets `exponent` only for a fraction, which is the result * 10^`exponent`.
Value hs_read_literal(HsLexer *lexer, Value *exponent);
