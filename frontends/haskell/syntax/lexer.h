// Splits Haskell source into tokens, and passes over blanks, comments and pragmas.
#pragma once
#include "frontends/haskell/syntax/parse.h"

typedef struct {
    HsContext *context;
    HsDialect dialect;
    const char *text, *cursor;
    Span at;
    uint32_t indentation;
    bool at_line_start;
    bool is_past_pragmas; // a token has been read, so further pragmas have no effect
    uint32_t extensions;  // a bit for each HsExtension, and HS_EXPLICIT_FORALL
} HsLexer;

// Reads `text`, which is the source's own or has the same lines.
HsLexer hs_lexer_new(HsContext *context, const Source *source, const char *text, HsDialect dialect);
void hs_lexer_next(HsLexer *lexer, HsToken *token);

// Moves the cursor to the next token.
void hs_lexer_skip_blanks(HsLexer *lexer);

// Moves the cursor forward to `place`.
void hs_lexer_move(HsLexer *lexer, const char *place);
