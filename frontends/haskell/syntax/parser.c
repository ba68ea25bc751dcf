#include "frontends/haskell/syntax/parser.h"

#include <string.h>

static const char *const quoted[] = {
#define X(name, text) [HS_##name] = "'" text "'",
    HS_RESERVED(X)
#undef X
};

HsParser hs_parser_new(Arena *arena, HsLexer lexer)
{
    return (HsParser){
        .context = lexer.context,
        .arena = arena,
        .layout = hs_layout_new(lexer),
        .stack = g_ptr_array_new(),
        .imports = g_array_new(false, false, sizeof(HsImport)),
        .missing_types = g_ptr_array_new(),
    };
}

void hs_parser_clear(HsParser *parser)
{
    g_ptr_array_unref(parser->stack);
    g_array_unref(parser->imports);
    g_ptr_array_unref(parser->missing_types);
}

HsTokenKind hs_peek_second(const HsParser *parser)
{
    HsLayout ahead = parser->layout;
    hs_layout_advance(&ahead);
    return hs_layout_peek(&ahead);
}

HsToken hs_take(HsParser *parser)
{
    HsToken token = parser->layout.token;
    hs_layout_advance(&parser->layout);
    return token;
}

bool hs_is_at(const HsParser *parser, const char *text)
{
    HsTokenKind kind = hs_peek(parser);
    return (kind == HS_VARIABLE || kind == HS_OPERATOR) && strcmp(parser->layout.token.name->text, text) == 0;
}

bool hs_accept_text(HsParser *parser, const char *text)
{
    return hs_is_at(parser, text) && hs_accept(parser, hs_peek(parser));
}

HsTree *hs_stand_in(HsParser *parser)
{
    return hs_leaf(parser, TREE_WILDCARD, hs_here(parser), NULL);
}

HsTree *hs_refuse(HsParser *parser, Span at, const char *constructs, const char *extension, const char *advice)
{
    hs_fail(parser->context, at, "%s are not supported (%s); %s", constructs, extension, advice);
    return hs_stand_in(parser);
}

void hs_need_types(HsParser *parser, Span at, const char *constructs, const char *advice)
{
    if (!hs_is_typed(parser))
        hs_fail(parser->context, at, "%s are not supported without types; %s", constructs, advice);
}

void hs_need(HsParser *parser, Span at, HsExtension extension, const char *constructs, const char *advice)
{
    hs_need_types(parser, at, constructs, advice);
    hs_need_extension(parser->context, parser->layout.lexer.extensions, extension, at, constructs);
}

HsTree *hs_expected(HsParser *parser, const char *what)
{
    const HsToken *token = &parser->layout.token;
    HsTokenKind kind = hs_peek(parser);
    if (kind == HS_END) {
        hs_fail(parser->context, token->span, "expected %s, but the text ends here", what);
    } else if (kind == HS_NEW_ITEM || kind == HS_BLOCK_END) {
        hs_fail(parser->context, token->span, "expected %s before this line; indent it further if it carries on", what);
    } else {
        hs_fail(parser->context, token->span, "expected %s, but found %s%s%s%s", what, token->name ? "'" : "a literal",
                token->name ? token->name->text : "", token->name ? "'" : "",
                token->starts_line ? "; check the indentation of this line" : "");
    }
    return hs_stand_in(parser);
}

void hs_expect(HsParser *parser, HsTokenKind kind)
{
    if (!hs_accept(parser, kind))
        hs_expected(parser, quoted[kind]);
}

void hs_expect_closer(HsParser *parser, HsToken opener)
{
    HsTokenKind kind = hs_peek(parser);
    if (kind == HS_END || kind == HS_NEW_ITEM || kind == HS_BLOCK_END)
        hs_fail(parser->context, opener.span, "this %s is not closed", quoted[opener.kind]);
    hs_expect(parser, opener.kind == HS_OPEN           ? HS_CLOSE
                      : opener.kind == HS_OPEN_BRACKET ? HS_CLOSE_BRACKET
                                                       : HS_CLOSE_BRACE);
}

HsMark hs_mark(const HsParser *parser)
{
    return (HsMark){parser->stack->len, hs_here(parser)};
}

void hs_push(HsParser *parser, HsTree *tree)
{
    g_ptr_array_add(parser->stack, tree);
}

HsTree *hs_finish(HsParser *parser, HsMark mark, HsTreeKind kind)
{
    GPtrArray *stack = parser->stack;
    guint count = stack->len - mark.start;
    HsTree *tree =
        hs_tree_new(parser->arena, kind, mark.span, count, count ? (HsTree **)&stack->pdata[mark.start] : NULL);
    stack->len = mark.start;
    return tree;
}

HsTree *hs_leaf(HsParser *parser, HsTreeKind kind, Span span, HsName *name)
{
    HsTree *tree = hs_tree_new(parser->arena, kind, span, 0, NULL);
    tree->name = name;
    return tree;
}

HsTree *hs_finish_unless_single(HsParser *parser, HsMark mark, HsTreeKind kind)
{
    if (parser->stack->len == mark.start + 1)
        return parser->stack->pdata[--parser->stack->len];
    return hs_finish(parser, mark, kind);
}

HsName *hs_tuple_name(HsParser *parser, Span span, guint commas)
{
    char text[HS_MAX_WIDTH + 2] = "(";
    guint length = 1;
    if (hs_check_width(parser->context, span, commas + 1, "components")) {
        while (length <= commas)
            text[length++] = ',';
    }
    text[length++] = ')';
    return hs_intern(parser->context, text, length);
}

// The layout rule does not apply here, as it does not within any braces.
void hs_parse_record_braces(HsParser *parser, void (*item)(HsParser *))
{
    HsToken opener = parser->layout.token;
    HsLayoutBlock block = hs_layout_open(&parser->layout, false);
    for (bool more = hs_peek(parser) != HS_CLOSE_BRACE; more; more = hs_accept(parser, HS_COMMA))
        item(parser);
    hs_expect_closer(parser, opener);
    hs_layout_close(&parser->layout, block);
}

static bool accept_separator(HsParser *parser)
{
    return hs_accept(parser, HS_NEW_ITEM) || hs_accept(parser, HS_SEMICOLON);
}

// Whether the next token belongs to a construct around the block, so that it ends the block whatever its indentation.
static bool is_past_block(const HsParser *parser)
{
    switch (hs_peek(parser)) {
    case HS_END:
    case HS_BLOCK_END:
    case HS_CLOSE:
    case HS_CLOSE_BRACKET:
    case HS_CLOSE_BRACE:
    case HS_COMMA:
    case HS_IN:
    case HS_THEN:
    case HS_ELSE:
    case HS_OF:
    case HS_WHERE:
    case HS_BAR:
    case HS_BACKQUOTE:
    case HS_CONSTRUCTOR_OPERATOR:
        return true;
    case HS_HAS_TYPE:
    case HS_DOTS:
    case HS_EQUALS:
    case HS_RIGHT_ARROW:
        return hs_is_typed(parser);
    case HS_OPERATOR:
        return !hs_is_at(parser, "-") && !hs_is_at(parser, "!");
    default:
        return false;
    }
}

void hs_parse_block(HsParser *parser, void (*item)(HsParser *), bool may_align)
{
    HsToken opener = parser->layout.token;
    if (!hs_descend(parser->context, opener.span, 1))
        return;
    HsLayoutBlock block = hs_layout_open(&parser->layout, may_align);
    for (bool more = !block.is_empty; more;) {
        if (accept_separator(parser))
            continue;
        if (is_past_block(parser))
            break;
        item(parser);
        more = accept_separator(parser);
    }
    if (block.has_braces)
        hs_expect_closer(parser, opener);
    hs_layout_close(&parser->layout, block);
    hs_ascend(parser->context, 1);
}
