// The tokens of Haskell.
#pragma once
#include "core/source.h"
#include "graph/node.h"

// The tokens that have one spelling.
#define HS_RESERVED(X)      \
    X(CASE, "case")         \
    X(CLASS, "class")       \
    X(DATA, "data")         \
    X(DEFAULT, "default")   \
    X(DERIVING, "deriving") \
    X(DO, "do")             \
    X(ELSE, "else")         \
    X(FOREIGN, "foreign")   \
    X(IF, "if")             \
    X(IMPORT, "import")     \
    X(IN, "in")             \
    X(INFIX, "infix")       \
    X(INFIXL, "infixl")     \
    X(INFIXR, "infixr")     \
    X(INSTANCE, "instance") \
    X(LET, "let")           \
    X(MODULE, "module")     \
    X(NEWTYPE, "newtype")   \
    X(OF, "of")             \
    X(THEN, "then")         \
    X(TYPE, "type")         \
    X(WHERE, "where")       \
    X(UNDERSCORE, "_")      \
    X(DOTS, "..")           \
    X(HAS_TYPE, "::")       \
    X(EQUALS, "=")          \
    X(BACKSLASH, "\\")      \
    X(BAR, "|")             \
    X(LEFT_ARROW, "<-")     \
    X(RIGHT_ARROW, "->")    \
    X(DOUBLE_ARROW, "=>")   \
    X(AT, "@")              \
    X(TILDE, "~")           \
    X(OPEN, "(")            \
    X(CLOSE, ")")           \
    X(OPEN_BRACKET, "[")    \
    X(CLOSE_BRACKET, "]")   \
    X(OPEN_BRACE, "{")      \
    X(CLOSE_BRACE, "}")     \
    X(COMMA, ",")           \
    X(SEMICOLON, ";")       \
    X(BACKQUOTE, "`")

typedef enum {
    HS_END,
    HS_NEW_ITEM,  // from the layout: a line that starts at its block's indentation
    HS_BLOCK_END, // from the layout: a line that starts left of it
    HS_LITERAL,
    HS_VARIABLE,
    HS_CONSTRUCTOR,
    HS_OPERATOR,
    HS_CONSTRUCTOR_OPERATOR,
    HS_BANG, // in a typed program, a '!' that clings to what follows and not to what precedes
#define X(name, text) HS_##name,
    HS_RESERVED(X)
#undef X
} HsTokenKind;

typedef struct HsName HsName;

typedef struct {
    HsTokenKind kind;
    Span span;
    uint32_t indentation; // its column, with a tab stop at every eighth
    bool starts_line;
    bool is_prefix; // of a '!' or an '@': it clings to what follows and not to what precedes
    HsName *name;   // of all but a literal and the end
    Value value;    // of a literal: an integer, a character or a list of those. The program keeps it alive
    Value exponent; // of a literal with a point or an exponent, which is `value` * 10^`exponent`; otherwise NO_VALUE
} HsToken;
