// Splits Haskell source into tokens, and passes over blanks, comments and pragmas.
#pragma once
#include "frontends/haskell/syntax/context.h"

typedef struct {
    HsContext *context;
    const char *cursor;
    Span at;
    uint32_t indentation;
    bool at_line_start;
} HsLexer;

HsLexer hs_lexer_new(HsContext *context, const Source *source);
HsToken hs_lexer_next(HsLexer *lexer);

// Moves the cursor forward to `place`.
void hs_lexer_move(HsLexer *lexer, const char *place);
