#include "frontends/haskell/syntax/lexer.h"

#include <string.h>

#include "frontends/haskell/syntax/literal.h"

enum { TAB_STOP = 8 };

// The extensions that concern only types, or that are in force anyway.
static const char *const harmless_extensions[] = {
    "ExtendedDefaultRules",
    "Haskell98",
    "Haskell2010",
    "EmptyDataDecls",
    "ExplicitForAll",
    "FlexibleContexts",
    "NoMonomorphismRestriction",
    "PatternGuards",
    "RankNTypes",
    "ScopedTypeVariables",
    NULL,
};

HsLexer hs_lexer_new(HsContext *context, const Source *source)
{
    HsLexer lexer = {context, source->text, {source, 1, 1}, 1, true};
    if (g_str_has_prefix(lexer.cursor, "#!"))
        hs_lexer_move(&lexer, lexer.cursor + strcspn(lexer.cursor, "\n"));
    return lexer;
}

void hs_lexer_move(HsLexer *lexer, const char *place)
{
    for (; lexer->cursor < place; lexer->cursor = g_utf8_next_char(lexer->cursor)) {
        if (*lexer->cursor == '\n') {
            lexer->at.line++;
            lexer->at.column = lexer->indentation = 1;
        } else {
            lexer->at.column++;
            lexer->indentation += *lexer->cursor == '\t' ? TAB_STOP - (lexer->indentation - 1) % TAB_STOP : 1;
        }
    }
}

static bool is_ascii(const char *at)
{
    return (unsigned char)*at < 0x80;
}

static bool is_typographic_quote(const char *at)
{
    GUnicodeType type = g_unichar_type(g_utf8_get_char(at));
    return type == G_UNICODE_INITIAL_PUNCTUATION || type == G_UNICODE_FINAL_PUNCTUATION;
}

static bool is_symbol(const char *at)
{
    if (is_ascii(at))
        return g_ascii_ispunct(*at) && !strchr("(),;[]`{}_\"'", *at);
    return g_unichar_ispunct(g_utf8_get_char(at)) && !is_typographic_quote(at);
}

static bool starts_word(const char *at)
{
    return is_ascii(at) ? g_ascii_isalpha(*at) || *at == '_' : g_unichar_isalpha(g_utf8_get_char(at));
}

static bool starts_constructor(const char *at)
{
    if (is_ascii(at))
        return g_ascii_isupper(*at);
    return g_unichar_isupper(g_utf8_get_char(at)) || g_unichar_istitle(g_utf8_get_char(at));
}

static bool continues_word(const char *at)
{
    if (is_ascii(at))
        return g_ascii_isalnum(*at) || *at == '_' || *at == '\'';
    return g_unichar_isalnum(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at));
}

static bool is_blank(const char *at)
{
    return is_ascii(at) ? g_ascii_isspace(*at) || *at == '\v' : g_unichar_isspace(g_utf8_get_char(at));
}

static inline const char *skip(const char *at, bool (*belongs)(const char *))
{
    while (belongs(at))
        at = g_utf8_next_char(at);
    return at;
}

static void check_pragma(HsLexer *lexer, const char *end)
{
    static const char keyword[] = "LANGUAGE";
    const char *at = skip(lexer->cursor + strlen("{-#"), is_blank);
    if (g_ascii_strncasecmp(at, keyword, strlen(keyword)) != 0)
        return;
    for (at += strlen(keyword); at < end; at = g_utf8_next_char(at)) {
        if (!starts_word(at))
            continue;
        hs_lexer_move(lexer, at);
        at = skip(at, continues_word);
        const char *extension = hs_intern(lexer->context, lexer->cursor, (size_t)(at - lexer->cursor))->text;
        if (!g_strv_contains(harmless_extensions, extension))
            hs_fail(lexer->context, lexer->at, "the extension %s is not supported; this is Haskell 98", extension);
    }
}

static void skip_block_comment(HsLexer *lexer)
{
    const char *at = lexer->cursor;
    size_t depth = 0;
    do {
        int change = at[0] == '{' && at[1] == '-' ? 1 : at[0] == '-' && at[1] == '}' ? -1 : 0;
        depth += (size_t)change;
        at += change ? 2 : 1;
    } while (depth > 0 && *at);

    if (depth > 0)
        hs_fail(lexer->context, lexer->at, "this comment is never closed; comments nest, so each '{-' needs its '-}'");
    else if (lexer->cursor[2] == '#')
        check_pragma(lexer, at);
    hs_lexer_move(lexer, at);
}

static void skip_blanks(HsLexer *lexer)
{
    for (;;) {
        const char *at = lexer->cursor;
        if (is_blank(at)) {
            lexer->at_line_start |= *at == '\n';
            hs_lexer_move(lexer, g_utf8_next_char(at));
        } else if (at[0] == '-' && at[1] == '-' && !is_symbol(at + strspn(at, "-"))) {
            hs_lexer_move(lexer, at + strcspn(at, "\n"));
        } else if (at[0] == '{' && at[1] == '-') {
            skip_block_comment(lexer);
        } else {
            return;
        }
    }
}

static HsName *plain_name(HsContext *context, const char *start, const char *end)
{
    HsName *name = hs_intern(context, start, (size_t)(end - start));
    if (name->kind != HS_END)
        return name;
    if (starts_word(start))
        name->kind = starts_constructor(start) ? HS_CONSTRUCTOR : HS_VARIABLE;
    else
        name->kind = *start == ':' ? HS_CONSTRUCTOR_OPERATOR : HS_OPERATOR;
    return name;
}

static const char *end_of_plain_name(const char *at)
{
    return starts_word(at) ? skip(at, continues_word) : skip(at, is_symbol);
}

// {Module.} (word | symbols)
static HsName *read_name(HsLexer *lexer)
{
    const char *start = lexer->cursor;
    const char *last = start;
    const char *end = end_of_plain_name(last);
    while (*end == '.' && starts_constructor(last) && (starts_word(end + 1) || is_symbol(end + 1))) {
        last = end + 1;
        end = end_of_plain_name(last);
    }
    hs_lexer_move(lexer, end);
    HsName *plain = plain_name(lexer->context, last, end);
    if (last == start)
        return plain;

    HsName *name = hs_intern(lexer->context, start, (size_t)(end - start));
    name->kind = plain->kind == HS_CONSTRUCTOR || plain->kind == HS_CONSTRUCTOR_OPERATOR ? plain->kind
                 : starts_word(last)                                                     ? HS_VARIABLE
                                                                                         : HS_OPERATOR;
    name->qualifier = hs_intern(lexer->context, start, (size_t)(last - 1 - start));
    name->unqualified = plain;
    return name;
}

HsToken hs_lexer_next(HsLexer *lexer)
{
    Span after_last = lexer->at;
    skip_blanks(lexer);
    HsToken token = {HS_END, lexer->at, lexer->indentation, lexer->at_line_start, NULL, NO_VALUE};
    lexer->at_line_start = false;
    const char *at = lexer->cursor;
    if (*at == '\0' || lexer->context->error) {
        token.span = after_last;
        return token;
    }

    if (starts_word(at) || is_symbol(at)) {
        token.name = read_name(lexer);
    } else if (g_ascii_isdigit(*at) || *at == '"' || *at == '\'') {
        token.kind = HS_LITERAL;
        token.value = program_keep(lexer->context->program, hs_read_literal(lexer));
    } else if (g_ascii_ispunct(*at)) {
        token.name = hs_intern(lexer->context, at, 1);
        hs_lexer_move(lexer, at + 1);
    } else {
        hs_fail(lexer->context, lexer->at, "the character U+%04X cannot stand here%s", g_utf8_get_char(at),
                is_typographic_quote(at) ? "; use the straight quotes \" and '" : "");
    }
    if (token.name)
        token.kind = token.name->kind;
    return token;
}
