// The grammar of a whole file.
#include "frontends/haskell/syntax/extensions.h"
#include "frontends/haskell/syntax/parser.h"
#include "frontends/haskell/syntax/text.h"

static HsName *parse_module_name(HsParser *parser)
{
    if (hs_peek(parser) == HS_CONSTRUCTOR)
        return hs_take(parser).name;
    hs_expected(parser, "the name of a module");
    return NULL;
}

// import [qualified] Module [as Name] [[hiding] names]
static void parse_import(HsParser *parser)
{
    Span keyword = hs_take(parser).span;
    if (hs_is_typed(parser) && parser->stack->len > 0)
        hs_fail(parser->context, keyword, "imports must stand before all other declarations");
    HsImport import = {.is_qualified = hs_accept_text(parser, "qualified")};
    import.span = hs_here(parser);
    if (hs_peek(parser) == HS_LITERAL)
        hs_refuse(parser, import.span, "packages in imports", "PackageImports", "name only the module");
    import.module = parse_module_name(parser);
    if (import.module && !hs_is_typed(parser))
        hs_check_untyped_import(parser, import.span, import.module);
    if (hs_is_at(parser, "qualified"))
        hs_refuse(parser, hs_here(parser), "imports with 'qualified' after the module", "ImportQualifiedPost",
                  "put it before");
    import.alias = hs_accept_text(parser, "as") ? parse_module_name(parser) : import.module;
    bool is_hiding = hs_accept_text(parser, "hiding");
    import.names = hs_parse_name_list(parser, false);
    import.is_hiding = is_hiding && import.names;
    if (is_hiding && !import.names && hs_is_typed(parser))
        hs_expected(parser, "the names to hide in brackets");
    g_array_append_val(parser->imports, import);
}

static void parse_top_declaration(HsParser *parser)
{
    HsTokenKind kind = hs_peek(parser);
    switch (kind) {
    case HS_IMPORT:
        parse_import(parser);
        break;
    case HS_DATA:
    case HS_NEWTYPE:
        hs_push(parser, hs_parse_data(parser));
        break;
    case HS_TYPE: {
        HsTree *synonym = hs_parse_synonym(parser);
        if (hs_is_typed(parser))
            hs_push(parser, synonym);
        break;
    }
    case HS_CLASS:
    case HS_INSTANCE:
    case HS_DEFAULT:
    case HS_DERIVING:
        if (!hs_is_typed(parser))
            hs_fail(parser->context, hs_here(parser),
                    "'%s' declarations are not supported without types; pass functions as arguments",
                    parser->layout.token.name->text);
        else
            hs_push(parser, kind == HS_CLASS      ? hs_parse_class(parser)
                            : kind == HS_INSTANCE ? hs_parse_instance(parser)
                            : kind == HS_DEFAULT  ? hs_parse_default(parser)
                                                  : hs_parse_derived(parser));
        break;
    case HS_FOREIGN:
        hs_fail(parser->context, hs_here(parser), "'foreign' declarations are not supported");
        break;
    default:
        hs_parse_declaration(parser);
    }
}

static void finish_text(HsParser *parser, const char *what)
{
    HsTokenKind kind = hs_peek(parser);
    if (kind == HS_CLOSE || kind == HS_CLOSE_BRACKET || kind == HS_CLOSE_BRACE)
        hs_fail(parser->context, hs_here(parser), "this '%s' closes nothing", parser->layout.token.name->text);
    if (hs_is_at(parser, "#") && hs_here(parser).column == 1)
        hs_need(parser, hs_here(parser), HS_CPP, "lines that start with '#'", "leave them out");
    if (kind != HS_END)
        hs_expected(parser, what);
    hs_check_missing_types(parser);
}

// [module Name [names] where] { declaration ; ... }
HsFile *hs_parse_file(HsContext *context, Arena *arena, const Source *source, HsDialect dialect)
{
    const char *text = hs_program_text(context, arena, source, dialect);
    g_auto(HsParser) parser = hs_parser_new(arena, hs_lexer_new(context, source, text, dialect));
    HsFile *file = ARENA_NEW(arena, HsFile, 1);
    file->span = (Span){source, 1, 1};
    file->extensions = parser.layout.lexer.extensions & ~(1U << HS_EXPLICIT_FORALL);
    if (hs_is_at(&parser, ">"))
        hs_fail(context, hs_here(&parser), "this looks like a literate program, whose file's name must end in .lhs");
    if (hs_accept(&parser, HS_MODULE)) {
        file->span = hs_here(&parser);
        file->name = parser.module = parse_module_name(&parser);
        file->exports = hs_parse_name_list(&parser, true);
        hs_expect(&parser, HS_WHERE);
    }
    file->declarations = hs_parse_declarations(&parser, parse_top_declaration);
    file->import_count = parser.imports->len;
    file->imports = arena_copy(arena, parser.imports->data, parser.imports->len * sizeof(HsImport));
    finish_text(&parser, "the end of the declaration");
    return file;
}

HsTree *hs_parse_lone_expression(HsContext *context, Arena *arena, const Source *source, HsDialect dialect)
{
    g_auto(HsParser) parser = hs_parser_new(arena, hs_lexer_new(context, source, source->text, dialect));
    if (dialect != HS_UNTYPED)
        parser.layout.lexer.extensions = HS_ALL_EXTENSIONS;
    HsTree *expression = hs_parse_expression(&parser);
    finish_text(&parser, "the end of the expression");
    return expression;
}
