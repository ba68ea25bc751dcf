#include "frontends/prolog/syntax/lexer.h"

#include <gmp.h>
#include <string.h>

bool pl_is_alphanumeric(gunichar c)
{
    if (c < 128)
        return g_ascii_isalnum(c) || c == '_';
    return g_unichar_isalpha(c) || g_unichar_isdigit(c) || g_unichar_ismark(c);
}

bool pl_starts_variable(gunichar c)
{
    return c == '_' || g_unichar_isupper(c);
}

bool pl_is_symbol(gunichar c)
{
    if (c < 128)
        return c && strchr("+-*/\\^<>=~:.?@#&$", (int)c);
    return g_unichar_ispunct(c);
}

static bool is_layout(gunichar c)
{
    return c == '\v' || g_unichar_isspace(c);
}

static gunichar peek(const PlLexer *lexer)
{
    return g_utf8_get_char(lexer->rest);
}

// Takes one character, which must not be the end of the text.
static gunichar take(PlLexer *lexer)
{
    gunichar c = peek(lexer);
    lexer->rest = g_utf8_next_char(lexer->rest);
    lexer->at.line += c == '\n';
    lexer->at.column = c == '\n' ? 1 : lexer->at.column + 1;
    return c;
}

static bool take_text(PlLexer *lexer, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(lexer->rest, text, length) != 0)
        return false;
    while (length--)
        take(lexer);
    return true;
}

static void take_while(PlLexer *lexer, bool (*belongs)(gunichar), GString *text)
{
    while (*lexer->rest && belongs(peek(lexer))) {
        gunichar c = take(lexer);
        if (text)
            g_string_append_unichar(text, c);
    }
}

static bool is_in_line(gunichar c)
{
    return c != '\n';
}

static bool is_digit(gunichar c)
{
    return c >= '0' && c <= '9';
}

static bool fail(GError **error, Span at, const char *message)
{
    span_error(error, ERROR_SOURCE, at, "syntax error: %s", message);
    return false;
}

PlLexer pl_lexer_start(const Source *source)
{
    PlLexer lexer = {source->text, {source, 1, 1}};
    if (take_text(&lexer, "#!"))
        take_while(&lexer, is_in_line, NULL);
    return lexer;
}

static bool skip_layout(PlLexer *lexer, GError **error)
{
    for (;;) {
        take_while(lexer, is_layout, NULL);
        Span start = lexer->at;
        if (take_text(lexer, "%")) {
            take_while(lexer, is_in_line, NULL);
        } else if (take_text(lexer, "/*")) {
            for (; !take_text(lexer, "*/"); take(lexer))
                if (!*lexer->rest)
                    return fail(error, start, "this comment is never closed; end it with */");
        } else {
            return true;
        }
    }
}

static bool is_digit_in(char c, int base)
{
    return g_ascii_isalnum(c) && (g_ascii_isdigit(c) ? c - '0' : g_ascii_tolower(c) - 'a' + 10) < base;
}

// Reads a character's code, of exactly `count` digits, or if that is 0 of any number and an optional backslash.
static bool read_code(PlLexer *lexer, int base, int count, gunichar *code)
{
    int taken = 0;
    for (*code = 0; is_digit_in(*lexer->rest, base) && *code <= 0x10ffff && (!count || taken < count); taken++)
        *code = *code * base + g_ascii_xdigit_value((char)take(lexer));
    if (!count)
        take_text(lexer, "\\");
    return taken > 0 && taken >= count && g_unichar_validate(*code);
}

// Reads an escape sequence from its backslash on.
static bool read_escape(PlLexer *lexer, gunichar *code, GError **error)
{
    static const char letters[] = "abefnrstv\\'\"`", meanings[] = "\a\b\033\f\n\r \t\v\\'\"`";
    Span start = lexer->at;
    take(lexer);
    char c = *lexer->rest;
    const char *letter = c ? strchr(letters, c) : NULL;
    if (letter) {
        take(lexer);
        *code = (gunichar)meanings[letter - letters];
        return true;
    }
    bool hexadecimal = c == 'x' || c == 'u' || c == 'U';
    if (!hexadecimal && !is_digit_in(c, 8))
        return fail(error, start, "this is not an escape sequence; write \\\\ for a backslash");
    if (hexadecimal)
        take(lexer);
    return read_code(lexer, hexadecimal ? 16 : 8,
                     c == 'u'   ? 4
                     : c == 'U' ? 8
                                : 0,
                     code) ||
           fail(error, start, "this is not the code of a character; write one as \\x41\\ or \\u0041");
}

static bool is_blank(gunichar c)
{
    return c != '\n' && is_layout(c);
}

static bool read_quoted(PlLexer *lexer, GString *text, GError **error)
{
    Span start = lexer->at;
    gunichar quote = take(lexer);
    while (*lexer->rest && *lexer->rest != '\n') {
        Span at = lexer->at;
        gunichar c = peek(lexer);
        if (take_text(lexer, "\\c")) {
            take_while(lexer, is_layout, NULL);
            continue;
        }
        if (take_text(lexer, "\\\n")) {
            take_while(lexer, is_blank, NULL);
            continue;
        }
        if (c == '\\') {
            if (!read_escape(lexer, &c, error))
                return false;
        } else if (take(lexer) == quote) {
            if (peek(lexer) != quote)
                return true;
            take(lexer);
        }
        if (!c)
            return fail(error, at, "quoted text cannot hold the character 0; use a list of codes");
        g_string_append_unichar(text, c);
    }
    return fail(error, start, "this quote is not closed on its line; close it, and write \\n for a new line");
}

// Reads what follows 0'.
static bool read_character(PlLexer *lexer, GString *text, GError **error)
{
    gunichar code = '\'';
    if (!*lexer->rest)
        return fail(error, lexer->at, "a character must follow 0'");
    if (*lexer->rest == '\\') {
        if (!read_escape(lexer, &code, error))
            return false;
    } else if (!take_text(lexer, "''")) {
        code = take(lexer);
    }
    g_string_printf(text, "%u", code);
    return true;
}

// Digits may be grouped by an underscore or by one space.
static void read_digits(PlLexer *lexer, int base, GString *text)
{
    g_string_truncate(text, 0);
    while (is_digit_in(*lexer->rest, base)) {
        g_string_append_c(text, (char)take(lexer));
        if ((*lexer->rest == '_' || (*lexer->rest == ' ' && base == 10)) && is_digit_in(lexer->rest[1], base))
            take(lexer);
    }
    mpz_t number;
    mpz_init_set_str(number, text->str, base);
    g_string_set_size(text, mpz_sizeinbase(number, 10) + 1);
    g_string_truncate(text, strlen(mpz_get_str(text->str, 10, number)));
    mpz_clear(number);
}

// Reads the fraction and the exponent of a float, and says whether there was either.
static bool read_fraction(PlLexer *lexer, GString *text)
{
    const char *start = lexer->rest;
    if (start[0] == '.' && g_ascii_isdigit(start[1])) {
        take(lexer);
        take_while(lexer, is_digit, NULL);
        if (!take_text(lexer, "Inf"))
            take_text(lexer, "NaN");
    }
    const char *rest = lexer->rest;
    if (g_ascii_tolower(rest[0]) == 'e' && g_ascii_isdigit(rest[1 + (rest[1] == '+' || rest[1] == '-')])) {
        take(lexer);
        take(lexer);
        take_while(lexer, is_digit, NULL);
    }
    g_string_append_len(text, start, lexer->rest - start);
    return lexer->rest > start;
}

static bool read_number(PlLexer *lexer, PlToken *token, GString *text, GError **error)
{
    token->kind = PL_TOKEN_INTEGER;
    if (take_text(lexer, "0'"))
        return read_character(lexer, text, error);
    const char *rest = lexer->rest;
    int base = rest[0] != '0' ? 0 : rest[1] == 'x' ? 16 : rest[1] == 'o' ? 8 : rest[1] == 'b' ? 2 : 0;
    if (base && is_digit_in(rest[2], base)) {
        take(lexer);
        take(lexer);
        read_digits(lexer, base, text);
        return true;
    }
    read_digits(lexer, 10, text);
    rest = lexer->rest;
    base = text->len <= 2 ? (int)g_ascii_strtoll(text->str, NULL, 10) : 0;
    if (rest[0] == '\'' && base >= 2 && base <= 36 && is_digit_in(rest[1], base)) {
        take(lexer);
        read_digits(lexer, base, text);
    } else if (rest[0] == 'r' && g_ascii_isdigit(rest[1])) {
        span_error(error, ERROR_SOURCE, token->at, "rational numbers are not supported; use a pair of integers");
        return false;
    } else if (read_fraction(lexer, text)) {
        token->kind = PL_TOKEN_FLOAT;
    }
    return true;
}

static bool read_token(PlLexer *lexer, PlToken *token, GString *text, GError **error)
{
    gunichar c = peek(lexer);
    if (is_digit(c))
        return read_number(lexer, token, text, error);
    if (c == '\'' || c == '"' || c == '`') {
        token->kind = c == '\'' ? PL_TOKEN_QUOTED_NAME : c == '"' ? PL_TOKEN_STRING : PL_TOKEN_CODES;
        return read_quoted(lexer, text, error);
    }
    if (!c) {
        token->kind = PL_TOKEN_END;
    } else if (pl_is_alphanumeric(c)) {
        token->kind = pl_starts_variable(c) ? PL_TOKEN_VARIABLE : PL_TOKEN_NAME;
        take_while(lexer, pl_is_alphanumeric, text);
    } else if (c >= 0x2018 && c <= 0x201d) {
        return fail(error, token->at, "this is a typographic quote; write ' or \" instead");
    } else if (pl_is_symbol(c)) {
        take_while(lexer, pl_is_symbol, text);
        bool stops = strcmp(text->str, ".") == 0 && (!*lexer->rest || *lexer->rest == '%' || is_layout(peek(lexer)));
        token->kind = stops ? PL_TOKEN_FULL_STOP : PL_TOKEN_NAME;
    } else if (c < 128 && strchr("!;()[]{},|", (int)c)) {
        token->kind = c == '!' || c == ';' ? PL_TOKEN_NAME : PL_TOKEN_PUNCTUATION;
        g_string_append_c(text, (char)take(lexer));
    } else {
        span_error(error, ERROR_SOURCE, token->at, "syntax error: the character U+%04X cannot stand here; delete it",
                   c);
        return false;
    }
    return true;
}

bool pl_lex(PlLexer *lexer, PlToken *token, GError **error)
{
    if (!skip_layout(lexer, error))
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    token->at = lexer->at;
    token->start = lexer->rest;
    if (!read_token(lexer, token, text, error))
        return false;
    token->text = pl_intern(text->str);
    token->next = *lexer->rest;
    return true;
}
