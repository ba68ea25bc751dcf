// The grammar of a whole file.
#include "frontends/haskell/syntax/parse.h"
#include "frontends/haskell/syntax/parser.h"

static const char *const library_modules[] = {"Prelude",  "Data.List",  "Data.Char", "Data.Maybe",
                                              "Data.Ord", "Data.Array", "Data.Ix",   NULL};

// (name, Type(..), (+), ...). Every name of the library is in scope unless the file defines it, so these say nothing.
static void skip_name_list(HsParser *parser)
{
    HsToken opener = parser->layout.token;
    if (!hs_accept(parser, HS_OPEN))
        return;
    for (size_t depth = 1; depth > 0;) {
        HsTokenKind kind = hs_peek(parser);
        if (kind == HS_END || kind == HS_NEW_ITEM || kind == HS_BLOCK_END || kind == HS_WHERE) {
            hs_expect_closer(parser, opener);
            return;
        }
        depth += kind == HS_OPEN;
        depth -= kind == HS_CLOSE;
        hs_take(parser);
    }
}

static HsName *parse_module_name(HsParser *parser, HsModuleKind kind)
{
    if (hs_peek(parser) != HS_CONSTRUCTOR) {
        hs_expected(parser, "the name of a module");
        return NULL;
    }
    HsName *name = hs_take(parser).name;
    name->module = kind;
    return name;
}

// import [qualified] Module [as Name] [[hiding] names]
static void parse_import(HsParser *parser)
{
    hs_accept_text(parser, "qualified");
    Span span = hs_here(parser);
    const HsName *name = parse_module_name(parser, HS_LIBRARY_MODULE);
    if (name && !g_strv_contains(library_modules, name->text)) {
        g_autofree char *known = g_strjoinv(", ", (char **)library_modules);
        hs_fail(parser->context, span, "the module %s is not available; there are %s", name->text, known);
    }
    if (hs_accept_text(parser, "as"))
        parse_module_name(parser, HS_LIBRARY_MODULE);
    hs_accept_text(parser, "hiding");
    skip_name_list(parser);
}

static void parse_top_declaration(HsParser *parser)
{
    switch (hs_peek(parser)) {
    case HS_IMPORT:
        hs_take(parser);
        parse_import(parser);
        break;
    case HS_DATA:
    case HS_NEWTYPE:
    case HS_TYPE:
        hs_parse_type_declaration(parser);
        break;
    case HS_CLASS:
    case HS_INSTANCE:
    case HS_DEFAULT:
    case HS_DERIVING:
        hs_fail(parser->context, hs_here(parser),
                "'%s' declarations are not supported: there are no type classes; pass functions as arguments",
                parser->layout.token.name->text);
        break;
    case HS_FOREIGN:
        hs_fail(parser->context, hs_here(parser), "'foreign' declarations are not supported");
        break;
    default:
        hs_parse_declaration(parser);
    }
}

static HsTree *finish_text(HsParser *parser, HsTree *tree, const char *what)
{
    HsTokenKind kind = hs_peek(parser);
    if (kind == HS_CLOSE || kind == HS_CLOSE_BRACKET || kind == HS_CLOSE_BRACE)
        hs_fail(parser->context, hs_here(parser), "this '%s' closes nothing", parser->layout.token.name->text);
    if (kind != HS_END)
        hs_expected(parser, what);
    hs_check_missing_types(parser);
    return tree;
}

// [module Name [names] where] { declaration ; ... }
HsTree *hs_parse_module(HsContext *context, Arena *arena, const Source *source)
{
    g_auto(HsParser) parser = hs_parser_new(context, arena, source);
    hs_name(context, "Prelude")->module = HS_LIBRARY_MODULE;
    hs_name(context, "Main")->module = HS_OWN_MODULE;
    if (hs_is_at(&parser, ">"))
        hs_refuse(&parser, hs_here(&parser), "literate programs", "take the '>' off each line");
    if (hs_accept(&parser, HS_MODULE)) {
        parse_module_name(&parser, HS_OWN_MODULE);
        skip_name_list(&parser);
        hs_expect(&parser, HS_WHERE);
    }
    return finish_text(&parser, hs_parse_declarations(&parser, parse_top_declaration), "the end of the declaration");
}

HsTree *hs_parse_lone_expression(HsContext *context, Arena *arena, const Source *source)
{
    g_auto(HsParser) parser = hs_parser_new(context, arena, source);
    return finish_text(&parser, hs_parse_expression(&parser), "the end of the expression");
}
