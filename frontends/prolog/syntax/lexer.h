// Splits Prolog text into tokens. The classes of characters are also the writer's, so what it writes reads back.
#pragma once
#include "frontends/prolog/syntax/term.h"

typedef enum {
    PL_TOKEN_NAME,
    PL_TOKEN_QUOTED_NAME,
    PL_TOKEN_VARIABLE,
    PL_TOKEN_INTEGER,
    PL_TOKEN_FLOAT,
    PL_TOKEN_STRING,
    PL_TOKEN_CODES, // text in back quotes
    PL_TOKEN_PUNCTUATION,
    PL_TOKEN_FULL_STOP,
    PL_TOKEN_END,
} PlTokenKind;

typedef struct {
    PlTokenKind kind;
    const char *text; // interned; without quotes and escapes, and in decimal for an integer
    Span at;
    const char *start; // in the source's text
    char next;         // the byte that follows the token
} PlToken;

typedef struct {
    const char *rest;
    Span at; // of `rest`
} PlLexer;

PlLexer pl_lexer_start(const Source *source);
bool pl_lex(PlLexer *lexer, PlToken *token, GError **error);

bool pl_is_alphanumeric(gunichar c); // which includes '_'
bool pl_starts_variable(gunichar c);
bool pl_is_symbol(gunichar c);
