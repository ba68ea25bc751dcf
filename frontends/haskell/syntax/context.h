// What all passes over Haskell source share: the program, interned names, and the first error.
//
// An error is kept and not returned. After one, the lexer gives only the end of the text and every pass builds harmless
// stand-ins, so a pass checks for failure once, when it is over.
#pragma once
#include "frontends/haskell/syntax/token.h"
#include "rules/program.h"

enum {
    HS_MAX_NESTING = 2000, // of expressions, patterns and types; each operator of a chain is a level
    HS_MAX_WIDTH = 250,    // arguments, fields, and the variables of a lazy pattern
};

// Equal names are one object.
struct HsName {
    const char *text;
    HsTokenKind kind;
    HsName *qualifier, *unqualified; // of `List.sort`; otherwise NULL
    bool is_own_type;                // an untyped program declares it, so it does not mean the library's Double
    struct HsEntity *local;          // the resolver's own: the local value that the name means at present
};

typedef struct {
    Program *program; // borrowed
    Arena *arena;     // holds the names, and whatever else lasts as long as the module
    GHashTable *names;
    HsName *short_names[128]; // those of one ASCII character, which are half of all tokens
    GString *key;
    unsigned nesting;
    GError *error;
} HsContext;

HsContext *hs_context_new(Program *program);
void hs_context_free(HsContext *context);

// A new name's kind is HS_END until the lexer meets it.
HsName *hs_intern(HsContext *context, const char *text, size_t length);
HsName *hs_name(HsContext *context, const char *text);

void hs_fail(HsContext *context, Span at, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Adds `levels` to the nesting depth. At the limit, or after any error, it returns false and leaves the depth as it
// was.
bool hs_descend(HsContext *context, Span at, unsigned levels);
void hs_ascend(HsContext *context, unsigned levels);

// Fails if `count` of `what` are too many.
bool hs_check_width(HsContext *context, Span at, size_t count, const char *what);
