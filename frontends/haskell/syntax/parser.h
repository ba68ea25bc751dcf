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
    HsName *module;           // the name in the header, or NULL
    GArray *imports;          // of HsImport
    GPtrArray *missing_types; // an untyped program's uses of Double and the like: errors unless it declares them
} HsParser;

typedef struct {
    guint start;
    Span span;
} HsMark;

HsParser hs_parser_new(Arena *arena, HsLexer lexer);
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

static inline bool hs_is_typed(const HsParser *parser)
{
    return parser->layout.lexer.dialect != HS_UNTYPED;
}

// The kind of the token after the next one.
HsTokenKind hs_peek_second(const HsParser *parser);

HsToken hs_take(HsParser *parser);

static inline bool hs_accept(HsParser *parser, HsTokenKind kind)
{
    if (hs_peek(parser) != kind)
        return false;
    hs_layout_advance(&parser->layout);
    return true;
}

// For the words and operators that are special only in some places, such as `hiding` and `-`.
bool hs_is_at(const HsParser *parser, const char *text);
bool hs_accept_text(HsParser *parser, const char *text);

// What a rule returns after an error.
HsTree *hs_stand_in(HsParser *parser);

// Fails because `constructs`, which belong to GHC's `extension`, are not supported. Returns a stand-in.
HsTree *hs_refuse(HsParser *parser, Span at, const char *constructs, const char *extension, const char *advice);

// Fails in an untyped program, with `advice` on what to write instead.
void hs_need_types(HsParser *parser, Span at, const char *constructs, const char *advice);

// Like `hs_need_types`, but also fails in a typed program that lacks the extension.
void hs_need(HsParser *parser, Span at, HsExtension extension, const char *constructs, const char *advice);

// Fails, saying that `what` should stand here. Returns a stand-in.
HsTree *hs_expected(HsParser *parser, const char *what);
void hs_expect(HsParser *parser, HsTokenKind kind);

// Passes the bracket that closes `opener`.
void hs_expect_closer(HsParser *parser, HsToken opener);

HsMark hs_mark(const HsParser *parser);
void hs_push(HsParser *parser, HsTree *tree);
HsTree *hs_finish(HsParser *parser, HsMark mark, HsTreeKind kind);
HsTree *hs_leaf(HsParser *parser, HsTreeKind kind, Span span, HsName *name);

// Finishes a tree of `kind`, or gives its item if it has just one.
HsTree *hs_finish_unless_single(HsParser *parser, HsMark mark, HsTreeKind kind);

// "()", "(,)" and so on.
HsName *hs_tuple_name(HsParser *parser, Span span, guint commas);

// { item , ... , item }, perhaps with no item. `item` pushes what it parses.
void hs_parse_record_braces(HsParser *parser, void (*item)(HsParser *));

// { item ; ... ; item }, with braces or by layout. `item` pushes what it parses.
void hs_parse_block(HsParser *parser, void (*item)(HsParser *), bool may_align);

// names.c
HsTree *hs_name_tree(HsParser *parser, HsToken token);
HsTree *hs_parse_operator(HsParser *parser);               // NULL if none stands here
HsTree *hs_parse_name(HsParser *parser, const char *what); // a word, or symbols in brackets
HsTree *hs_parse_variable(HsParser *parser, const char *what);
HsTree *hs_parse_name_list(HsParser *parser, bool is_export); // NULL if none stands here

// expressions.c
HsTree *hs_parse_expression(HsParser *parser);
HsTree *hs_parse_chain(HsParser *parser);
void hs_push_chain(HsParser *parser, bool may_be_section);
HsTree *hs_parse_annotation(HsParser *parser, HsTree *tree);
HsTree *hs_parse_statement(HsParser *parser);
void hs_push_statement(HsParser *parser);
void hs_check_patterns(HsParser *parser, HsMark mark); // of all that was pushed since the mark

// atoms.c
bool hs_is_at_atom(const HsParser *parser);
HsTree *hs_parse_atom(HsParser *parser);

// declarations.c
void hs_parse_declaration(HsParser *parser);
HsTree *hs_parse_declarations(HsParser *parser, void (*declaration)(HsParser *));
HsTree *hs_parse_guards(HsParser *parser, HsTokenKind separator);
HsTree *hs_parse_body(HsParser *parser, HsTokenKind separator);

// types.c
bool hs_is_at_type_atom(const HsParser *parser);
HsTree *hs_parse_type_atom(HsParser *parser);
HsTree *hs_parse_type(HsParser *parser);      // with no `forall` and no context
HsTree *hs_parse_signature(HsParser *parser); // the type after `::`; a WILDCARD in an untyped program
HsTree *hs_parse_head(HsParser *parser);
HsTree *hs_finish_type_application(HsParser *parser, HsMark mark);

// type_declarations.c
HsTree *hs_parse_data(HsParser *parser);
HsTree *hs_parse_synonym(HsParser *parser);
HsTree *hs_parse_class(HsParser *parser);
HsTree *hs_parse_instance(HsParser *parser);
HsTree *hs_parse_derived(HsParser *parser);
HsTree *hs_parse_default(HsParser *parser);

// untyped.c
HsTree *hs_skip_type(HsParser *parser); // gives a WILDCARD
void hs_skip_name_list(HsParser *parser);
HsTree *hs_parse_untyped_head(HsParser *parser);
HsTree *hs_parse_untyped_form(HsParser *parser);
void hs_check_untyped_deriving(HsParser *parser, const HsTree *class, bool has_fields);
void hs_check_untyped_import(HsParser *parser, Span at, const HsName *module);
void hs_check_missing_types(HsParser *parser);
