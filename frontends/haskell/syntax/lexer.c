#include "frontends/haskell/syntax/lexer.h"

#include <string.h>

#include "frontends/haskell/syntax/extensions.h"
#include "frontends/haskell/syntax/literal.h"

enum { TAB_STOP = 8 };

HsLexer hs_lexer_new(HsContext *context, const Source *source, const char *text, HsDialect dialect)
{
    HsLexer lexer = {context, dialect, text, text, {source, 1, 1}, 1, true, false, 0};
    if (dialect == HS_LIBRARY)
        lexer.extensions = HS_ALL_EXTENSIONS;
    if (g_str_has_prefix(lexer.cursor, "#!"))
        hs_lexer_move(&lexer, lexer.cursor + strcspn(lexer.cursor, "\n"));
    return lexer;
}

void hs_lexer_move(HsLexer *lexer, const char *place)
{
    const char *at = lexer->cursor;
    uint32_t column = lexer->at.column;
    uint32_t indentation = lexer->indentation;
    for (; at < place; at = g_utf8_next_char(at)) {
        if (*at == '\n') {
            lexer->at.line++;
            column = indentation = 1;
        } else {
            column++;
            indentation += *at == '\t' ? TAB_STOP - (indentation - 1) % TAB_STOP : 1;
        }
    }
    lexer->cursor = at;
    lexer->at.column = column;
    lexer->indentation = indentation;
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

static inline bool is_symbol(const char *at)
{
    static const bool is_special[128] = {
        ['('] = true, [')'] = true, [','] = true, [';'] = true, ['['] = true, [']'] = true,
        ['`'] = true, ['{'] = true, ['}'] = true, ['_'] = true, ['"'] = true, ['\''] = true,
    };
    if (is_ascii(at))
        return g_ascii_ispunct(*at) && !is_special[(guchar)*at];
    return g_unichar_ispunct(g_utf8_get_char(at)) && !is_typographic_quote(at);
}

static inline bool starts_word(const char *at)
{
    return is_ascii(at) ? g_ascii_isalpha(*at) || *at == '_' : g_unichar_isalpha(g_utf8_get_char(at));
}

static bool starts_constructor(const char *at)
{
    if (is_ascii(at))
        return g_ascii_isupper(*at);
    return g_unichar_isupper(g_utf8_get_char(at)) || g_unichar_istitle(g_utf8_get_char(at));
}

static inline bool continues_word(const char *at)
{
    if (is_ascii(at))
        return g_ascii_isalnum(*at) || *at == '_' || *at == '\'';
    return g_unichar_isalnum(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at));
}

static inline bool is_blank(const char *at)
{
    return is_ascii(at) ? g_ascii_isspace(*at) || *at == '\v' : g_unichar_isspace(g_utf8_get_char(at));
}

static inline const char *skip(const char *at, bool (*belongs)(const char *))
{
    while (belongs(at))
        at = is_ascii(at) ? at + 1 : g_utf8_next_char(at);
    return at;
}

static bool is_keyword(const char *start, const char *end, const char *keyword)
{
    return (size_t)(end - start) == strlen(keyword) && g_ascii_strncasecmp(start, keyword, strlen(keyword)) == 0;
}

// Extensions are the words of a LANGUAGE pragma, and in a typed program also the -X flags of an OPTIONS_GHC pragma.
static void read_pragma(HsLexer *lexer, const char *end)
{
    bool is_typed = lexer->dialect != HS_UNTYPED;
    const char *keyword = skip(lexer->cursor + strlen("{-#"), is_blank);
    const char *at = skip(keyword, continues_word);
    bool has_flags = is_typed && (is_keyword(keyword, at, "OPTIONS_GHC") || is_keyword(keyword, at, "OPTIONS"));
    if ((!has_flags && !is_keyword(keyword, at, "LANGUAGE")) || (is_typed && lexer->is_past_pragmas))
        return;
    while (at < end) {
        const char *word = at;
        if (is_typed && !has_flags && at[0] == '-' && at[1] == '-') {
            at += strcspn(at, "\n");
        } else if (!starts_word(word)) {
            at = g_utf8_next_char(at);
        } else {
            at = skip(word, continues_word);
            hs_lexer_move(lexer, word);
            const char *name = hs_intern(lexer->context, word, (size_t)(at - word))->text;
            if (has_flags && word[-1] == '-' && strcmp(name, "cpp") == 0)
                hs_switch_extension(lexer, "CPP");
            else if (!has_flags || (word[-1] == '-' && *name == 'X'))
                hs_switch_extension(lexer, name + has_flags);
        }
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
        read_pragma(lexer, at);
    hs_lexer_move(lexer, at);
}

void hs_lexer_skip_blanks(HsLexer *lexer)
{
    for (;;) {
        const char *at = lexer->cursor;
        if (*at == ' ') {
            lexer->cursor++;
            lexer->at.column++;
            lexer->indentation++;
        } else if (is_blank(at)) {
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

// Whether the character at `at` starts an atom, and none ends just before it. GHC tells `f !x` from `a!i` by this.
static bool is_prefix(const HsLexer *lexer, const char *at)
{
    const char *before = g_utf8_find_prev_char(lexer->text, at);
    if (before && (continues_word(before) || strchr(")]\"", *before) ||
                   (*before == '}' && before > lexer->text && before[-1] != '-')))
        return false;
    return continues_word(at + 1) || at[1] == '(' || at[1] == '[' || at[1] == '"';
}

void hs_lexer_next(HsLexer *lexer, HsToken *token)
{
    Span after_last = lexer->at;
    hs_lexer_skip_blanks(lexer);
    *token = (HsToken){HS_END, lexer->at, lexer->indentation, lexer->at_line_start, false, NULL, NO_VALUE, NO_VALUE};
    lexer->at_line_start = false;
    lexer->is_past_pragmas = true;
    const char *at = lexer->cursor;
    if (*at == '\0' || lexer->context->error) {
        token->span = after_last;
        return;
    }

    if (starts_word(at) || is_symbol(at)) {
        token->name = read_name(lexer);
        token->is_prefix = (*at == '!' || *at == '@') && lexer->dialect != HS_UNTYPED && is_prefix(lexer, at);
    } else if (g_ascii_isdigit(*at) || *at == '"' || *at == '\'') {
        token->kind = HS_LITERAL;
        token->value = program_keep(lexer->context->program, hs_read_literal(lexer, &token->exponent));
    } else if (g_ascii_ispunct(*at)) {
        token->name = hs_intern(lexer->context, at, 1);
        hs_lexer_move(lexer, at + 1);
    } else {
        hs_fail(lexer->context, lexer->at, "the character U+%04X cannot stand here%s", g_utf8_get_char(at),
                is_typographic_quote(at) ? "; use the straight quotes \" and '" : "");
    }
    if (token->name)
        token->kind = token->is_prefix && *at == '!' ? HS_BANG : token->name->kind;
}
