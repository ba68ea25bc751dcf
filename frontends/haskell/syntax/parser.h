// The parser's state and its steps, shared by the files that hold the grammar.
// A rule gathers the items of a tree on a stack: it takes a mark, pushes them, and finishes the tree from the mark.
#pragma once
#include "frontends/haskell/syntax/layout.h"
#include "frontends/haskell/syntax/tree.h"

typedef struct {
    HsContext *context;
    Arena *arena;
    HsLayout layout;
    GPtrArray *stack;
    GPtrArray *missing_types; // uses of Double and the like, which are errors unless the file declares them
} HsParser;

typedef struct {
    guint start;
    Span span;
} HsMark;

HsParser hs_parser_new(HsContext *context, Arena *arena, const Source *source);
void hs_parser_clear(HsParser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HsParser, hs_parser_clear)

static inline HsTokenKind hs_peek(const HsParser *parser)
{
    return hs_layout_peek(&parser->layout);
}

static inline Span hs_here(const HsParser *parser)
{
    return parser->layout.token.span;
}

HsToken hs_take(HsParser *parser);
bool hs_accept(HsParser *parser, HsTokenKind kind);

// For the words and operators that are special only in some places, such as `hiding` and `-`.
bool hs_is_at(const HsParser *parser, const char *text);
bool hs_accept_text(HsParser *parser, const char *text);

// What a rule returns after an error.
HsTree *hs_stand_in(HsParser *parser);

// Fails because `constructs` of another dialect of Haskell "are not supported". Returns a stand-in.
HsTree *hs_refuse(HsParser *parser, Span at, const char *constructs, const char *advice);

// Fails, saying that `what` should stand here. Returns a stand-in.
HsTree *hs_expected(HsParser *parser, const char *what);
void hs_expect(HsParser *parser, HsTokenKind kind);

// The refusals that several rules make.
void hs_refuse_record(HsParser *parser);
HsTree *hs_refuse_bang(HsParser *parser, Span at);

// Passes the bracket that closes `opener`.
void hs_expect_closer(HsParser *parser, HsToken opener);

HsMark hs_mark(const HsParser *parser);
void hs_push(HsParser *parser, HsTree *tree);
HsTree *hs_finish(HsParser *parser, HsMark mark, HsTreeKind kind);
HsTree *hs_leaf(HsParser *parser, HsTreeKind kind, Span span, HsName *name);

// { item ; ... ; item }, with braces or by layout. `item` pushes what it parses.
void hs_parse_block(HsParser *parser, void (*item)(HsParser *), bool may_align);

// expressions.c
HsTree *hs_parse_expression(HsParser *parser);
HsTree *hs_parse_chain(HsParser *parser);
HsTree *hs_parse_atom(HsParser *parser);
HsTree *hs_parse_statement(HsParser *parser);
HsTree *hs_parse_operator(HsParser *parser); // NULL if none stands here

// declarations.c
void hs_parse_declaration(HsParser *parser);
HsTree *hs_parse_declarations(HsParser *parser, void (*declaration)(HsParser *));
HsTree *hs_parse_body(HsParser *parser, HsTokenKind separator);

// types.c
void hs_skip_type(HsParser *parser);
void hs_parse_type_declaration(HsParser *parser);
void hs_check_missing_types(HsParser *parser);
