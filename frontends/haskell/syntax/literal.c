#include "frontends/haskell/syntax/literal.h"

#include <string.h>

#include "graph/integer.h"

enum { DELETE = 127, NO_CHARACTER = -1 };

// The names of the control characters, in the order of their codes. SOH is found before SO, which it starts with.
static const char *const control_names[] = {
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS", "HT",  "LF",  "VT", "FF", "CR", "SO", "SI", "DLE",
    "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC", "FS", "GS", "RS", "US", "SP",
};

static bool is_digit(char letter, int base)
{
    return g_ascii_isxdigit(letter) && g_ascii_xdigit_value(letter) < base;
}

// 16 or 8 if `at` holds x or o and then such a digit; otherwise 10.
static int base_at(const char *at)
{
    int base = g_ascii_tolower(*at) == 'x' ? 16 : g_ascii_tolower(*at) == 'o' ? 8 : 10;
    return base != 10 && is_digit(at[1], base) ? base : 10;
}

static Value read_digits(HsLexer *lexer, const char *start, int base)
{
    enum { SURELY_SMALL = 15 }; // digits
    const char *end = start;
    intptr_t number = 0;
    for (; is_digit(*end, base); end++)
        number = end - start < SURELY_SMALL ? number * base + g_ascii_xdigit_value(*end) : 0;
    hs_lexer_move(lexer, end);
    if (end - start <= SURELY_SMALL)
        return value_of_small(number);
    g_autofree char *digits = g_strndup(start, (gsize)(end - start));
    return integer_parse(digits, base);
}

static bool starts_decimals(const char *at)
{
    return at[0] == '.' && g_ascii_isdigit(at[1]);
}

static bool starts_exponent(const char *at)
{
    return g_ascii_tolower(at[0]) == 'e' && g_ascii_isdigit(at[at[1] == '+' || at[1] == '-' ? 2 : 1]);
}

// [. digits] [e [sign] digits], after the digits that start at `start`. Returns all the digits as one integer.
static Value read_fraction(HsLexer *lexer, const char *start, Value *exponent)
{
    g_autoptr(GString) digits = g_string_new_len(start, lexer->cursor - start);
    size_t decimals = 0;
    if (starts_decimals(lexer->cursor)) {
        decimals = strspn(lexer->cursor + 1, "0123456789");
        g_string_append_len(digits, lexer->cursor + 1, (gssize)decimals);
        hs_lexer_move(lexer, lexer->cursor + 1 + decimals);
    }
    *exponent = value_of_small(-(intptr_t)decimals);
    if (starts_exponent(lexer->cursor)) {
        char sign = lexer->cursor[1];
        Value written = read_digits(lexer, lexer->cursor + (g_ascii_isdigit(sign) ? 1 : 2), 10);
        *exponent = integer_compute(sign == '-' ? mpz_sub : mpz_add, *exponent, written);
        program_keep(lexer->context->program, *exponent);
    }
    return integer_parse(digits->str, 10);
}

static Value read_number(HsLexer *lexer, Value *exponent)
{
    Span start = lexer->at;
    const char *first = lexer->cursor;
    int base = *first == '0' ? base_at(first + 1) : 10;
    Value number = read_digits(lexer, first + (base == 10 ? 0 : 2), base);
    if (base == 10 && (starts_decimals(lexer->cursor) || starts_exponent(lexer->cursor))) {
        if (lexer->dialect == HS_UNTYPED)
            hs_fail(lexer->context, start,
                    "floating-point numbers are not supported without types; there are only integers");
        number = read_fraction(lexer, first, exponent);
    }
    const char *at = lexer->cursor;
    if (at[0] == '_' && g_ascii_isdigit(at[1]))
        hs_fail(lexer->context, start, "underscores in numbers are not supported (NumericUnderscores); leave them out");
    else if (number == value_of_small(0) && g_ascii_tolower(at[0]) == 'b' && is_digit(at[1], 2))
        hs_fail(lexer->context, start, "binary literals are not supported (BinaryLiterals); write it in hexadecimal");
    return number;
}

// The code of the escape with a name or a letter at `*at`, which is moved past it.
static int named_escape(const char **at)
{
    static const char letters[] = "abfnrtv\\\"'";
    const char *text = *at;
    const char *letter = *text ? strchr(letters, *text) : NULL;
    if (letter) {
        *at += 1;
        return "\a\b\f\n\r\t\v\\\"'"[letter - letters];
    }
    if (text[0] == '^' && text[1] >= '@' && text[1] <= '_') {
        *at += 2;
        return text[1] - '@';
    }
    for (int code = 0; code <= ' ' + 1; code++) {
        const char *name = code <= ' ' ? control_names[code] : "DEL";
        if (strncmp(text, name, strlen(name)) == 0) {
            *at += strlen(name);
            return code <= ' ' ? code : DELETE;
        }
    }
    return NO_CHARACTER;
}

// Passes a backslash and what it escapes. `\&` and a gap stand for no character.
static int read_escape(HsLexer *lexer)
{
    Span start = lexer->at;
    const char *at = lexer->cursor + 1;
    int base = base_at(at);
    if (base != 10 || g_ascii_isdigit(*at)) {
        Value code = read_digits(lexer, at + (base != 10), base);
        if (value_is_small(code) && value_small(code) <= LAST_CHARACTER)
            return (int)value_small(code);
        hs_fail(lexer->context, start, "the last character is '\\%d'", LAST_CHARACTER);
        return NO_CHARACTER;
    }
    size_t gap = strspn(at, " \t\n\f\v");
    if (*at == '&' || (gap > 0 && at[gap] == '\\')) {
        hs_lexer_move(lexer, at + gap + 1);
        return NO_CHARACTER;
    }
    int code = named_escape(&at);
    if (code == NO_CHARACTER)
        hs_fail(lexer->context, start, "this is not an escape; write a backslash as \\\\");
    hs_lexer_move(lexer, at);
    return code;
}

static int read_character(HsLexer *lexer)
{
    if (*lexer->cursor == '\\')
        return read_escape(lexer);
    gunichar letter = g_utf8_get_char(lexer->cursor);
    hs_lexer_move(lexer, g_utf8_next_char(lexer->cursor));
    return (int)letter;
}

static bool is_inside(const HsLexer *lexer, char quote)
{
    return *lexer->cursor != quote && *lexer->cursor != '\n' && *lexer->cursor != '\0' && !lexer->context->error;
}

static bool close_quote(HsLexer *lexer, char quote)
{
    if (*lexer->cursor != quote)
        return false;
    hs_lexer_move(lexer, lexer->cursor + 1);
    return true;
}

static Value read_string(HsLexer *lexer, Span start)
{
    Value text = VALUE_NIL;
    Value *end = &text;
    while (is_inside(lexer, '"')) {
        int letter = read_character(lexer);
        if (letter != NO_CHARACTER) {
            *end = value_cons(value_of_character((gunichar)letter), VALUE_NIL);
            value_node(*end)->closed = true;
            end = &value_node(*end)->fields[1];
        }
    }
    if (!close_quote(lexer, '"'))
        hs_fail(lexer->context, start, "this string has no closing quote on its line");
    return text;
}

Value hs_read_literal(HsLexer *lexer, Value *exponent)
{
    Span start = lexer->at;
    char first = *lexer->cursor;
    if (g_ascii_isdigit(first))
        return read_number(lexer, exponent);
    hs_lexer_move(lexer, lexer->cursor + 1);
    if (first == '"')
        return read_string(lexer, start);

    int letter = is_inside(lexer, '\'') ? read_character(lexer) : NO_CHARACTER;
    if (letter != NO_CHARACTER && close_quote(lexer, '\''))
        return value_of_character((gunichar)letter);
    hs_fail(lexer->context, start, "single quotes hold exactly one character; a string has double quotes");
    return VALUE_NIL;
}
