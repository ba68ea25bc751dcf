// The grammar of single names, and of the lists of them that a module imports and exports.
#include "frontends/haskell/syntax/parser.h"

HsTree *hs_name_tree(HsParser *parser, HsToken token)
{
    bool is_constructor = token.kind == HS_CONSTRUCTOR || token.kind == HS_CONSTRUCTOR_OPERATOR;
    return hs_leaf(parser, is_constructor ? TREE_CONSTRUCTOR : TREE_VARIABLE, token.span, token.name);
}

static bool is_at_symbols(const HsParser *parser)
{
    return hs_peek(parser) == HS_OPERATOR || hs_peek(parser) == HS_CONSTRUCTOR_OPERATOR;
}

// symbols | `name`
HsTree *hs_parse_operator(HsParser *parser)
{
    if (is_at_symbols(parser))
        return hs_name_tree(parser, hs_take(parser));
    if (!hs_accept(parser, HS_BACKQUOTE))
        return NULL;
    if (hs_peek(parser) != HS_VARIABLE && hs_peek(parser) != HS_CONSTRUCTOR)
        return hs_expected(parser, "a name between the backquotes");
    HsTree *name = hs_name_tree(parser, hs_take(parser));
    hs_expect(parser, HS_BACKQUOTE);
    return name;
}

HsTree *hs_parse_name(HsParser *parser, const char *what)
{
    if (hs_peek(parser) == HS_VARIABLE || hs_peek(parser) == HS_CONSTRUCTOR)
        return hs_name_tree(parser, hs_take(parser));
    HsToken opener = parser->layout.token;
    if (!hs_accept(parser, HS_OPEN) || !is_at_symbols(parser))
        return hs_expected(parser, what);
    HsTree *name = hs_name_tree(parser, hs_take(parser));
    hs_expect_closer(parser, opener);
    return name;
}

HsTree *hs_parse_variable(HsParser *parser, const char *what)
{
    HsTree *name = hs_parse_name(parser, what);
    if (name->kind == TREE_CONSTRUCTOR)
        hs_fail(parser->context, name->span, "expected %s, but found the constructor '%s'", what, name->name->text);
    return name;
}

// variable | Name [(..) | (name, ...)] | module Name
static HsTree *parse_listed(HsParser *parser, bool is_export)
{
    HsMark mark = hs_mark(parser);
    if (is_export && hs_accept(parser, HS_MODULE)) {
        if (hs_peek(parser) != HS_CONSTRUCTOR)
            return hs_expected(parser, "the name of a module");
        return hs_leaf(parser, TREE_LISTED_MODULE, mark.span, hs_take(parser).name);
    }
    HsTree *name = hs_parse_name(parser, is_export ? "a name to export" : "a name to import");
    if (!is_export && name->name && name->name->qualifier)
        hs_fail(parser->context, name->span, "a name in an import list is written without its module");
    if (name->kind != TREE_CONSTRUCTOR)
        return name;

    HsToken opener = parser->layout.token;
    if (hs_accept(parser, HS_OPEN)) {
        if (hs_peek(parser) == HS_DOTS) {
            hs_push(parser, hs_leaf(parser, TREE_WILDCARD, hs_take(parser).span, NULL));
        } else {
            for (bool more = hs_peek(parser) != HS_CLOSE; more; more = hs_accept(parser, HS_COMMA))
                hs_push(parser, hs_parse_name(parser, "a constructor, a field or a method"));
        }
        hs_expect_closer(parser, opener);
    }
    HsTree *type = hs_finish(parser, mark, TREE_LISTED_TYPE);
    type->name = name->name;
    return type;
}

// (listed, ...), where spare commas do no harm
HsTree *hs_parse_name_list(HsParser *parser, bool is_export)
{
    if (!hs_is_typed(parser)) {
        hs_skip_name_list(parser);
        return NULL;
    }
    HsMark mark = hs_mark(parser);
    HsToken opener = parser->layout.token;
    if (!hs_accept(parser, HS_OPEN))
        return NULL;
    do {
        if (hs_peek(parser) != HS_COMMA && hs_peek(parser) != HS_CLOSE)
            hs_push(parser, parse_listed(parser, is_export));
    } while (hs_accept(parser, HS_COMMA));
    hs_expect_closer(parser, opener);
    return hs_finish(parser, mark, TREE_NAME_LIST);
}
