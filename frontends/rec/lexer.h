// The tokens of a REC specification, in both of its spellings.
// A lexer is a plain value: a copy carries on from the same place. Names are interned, so equal names are one pointer.
#pragma once
#include <stdbool.h>

#include "core/source.h"

typedef enum {
    REC_END,
    REC_NAME,
    REC_KEYWORD, // the name of a section, first on its line
    REC_INCLUDE, // `#include "text"`
    REC_OPEN,
    REC_CLOSE,
    REC_COMMA,
    REC_COLON,
    REC_ARROW,
    REC_EQUAL,
    REC_UNEQUAL,
} RecTokenKind;

typedef struct {
    RecTokenKind kind;
    const char *text;
    Span span;
    bool starts_line;
} RecToken;

typedef struct {
    RecToken token; // the next one
    const char *cursor;
    Span at;
    GStringChunk *names; // borrowed
} RecLexer;

bool rec_lexer_start(RecLexer *lexer, const Source *source, GStringChunk *names, GError **error);
bool rec_lexer_advance(RecLexer *lexer, GError **error);

// Whether the next token ends the lines of a section: it is a keyword, an include directive or the end of the text.
static inline bool rec_lexer_ends_passage(const RecLexer *lexer)
{
    return lexer->token.kind == REC_END || lexer->token.kind == REC_KEYWORD || lexer->token.kind == REC_INCLUDE;
}

// Fails with "expected `what`" and what stands there.
bool rec_lexer_expected(const RecLexer *lexer, const char *what, GError **error);

// Passes a token of `kind`, and copies it to `taken` unless that is NULL.
bool rec_lexer_take(RecLexer *lexer, RecTokenKind kind, const char *what, RecToken *taken, GError **error);
