#include "strategies/trace/scanner.h"

#include <string.h>

#include "strategies/trace/json.h"

bool scanner_fail(JsonScanner *scanner, const char *problem)
{
    scanner->problem = problem;
    return false;
}

bool scanner_at_end(JsonScanner *scanner)
{
    while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at))
        scanner->at++;
    return scanner->at == scanner->end;
}

static bool take(JsonScanner *scanner, const char *token)
{
    size_t length = strlen(token);
    bool found = (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, token, length) == 0;
    scanner->at += found ? length : 0;
    return found;
}

bool scanner_accept(JsonScanner *scanner, const char *token)
{
    return !scanner_at_end(scanner) && *scanner->at == *token && take(scanner, token);
}

static bool take_code_unit(JsonScanner *scanner, gunichar *unit)
{
    *unit = 0;
    for (int i = 0; i < 4; i++, scanner->at++) {
        if (scanner->at == scanner->end || !g_ascii_isxdigit(*scanner->at))
            return scanner_fail(scanner, "expected four hexadecimal digits");
        *unit = *unit << 4 | (gunichar)g_ascii_xdigit_value(*scanner->at);
    }
    return true;
}

// Reads what follows a backslash. Half a surrogate pair stands for itself.
static bool take_escape(JsonScanner *scanner, gunichar *character)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = scanner->at < scanner->end ? memchr(letters, *scanner->at, sizeof letters - 1) : NULL;
    if (letter) {
        scanner->at++;
        *character = (gunichar)meanings[letter - letters];
        return true;
    }
    if (!take(scanner, "u"))
        return scanner_fail(scanner, "there is no such escape");
    if (!take_code_unit(scanner, character))
        return false;

    JsonScanner ahead = *scanner;
    gunichar low = 0;
    if (*character >> 10 == 0xD800 >> 10 && take(&ahead, "\\u") && take_code_unit(&ahead, &low) &&
        low >> 10 == 0xDC00 >> 10) {
        *character = 0x10000 + ((*character & 0x3FF) << 10 | (low & 0x3FF));
        *scanner = ahead;
    }
    return true;
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

static bool append_characters(JsonScanner *scanner, GString *text, bool escapes_quotes)
{
    if (!scanner_accept(scanner, "\""))
        return scanner_fail(scanner, "expected a string");
    for (;;) {
        const char *start = scanner->at;
        while (scanner->at < scanner->end && is_plain(*scanner->at))
            scanner->at++;
        g_string_append_len(text, start, scanner->at - start);
        if (take(scanner, "\""))
            return true;
        if (scanner->at == scanner->end || (guchar)*scanner->at < ' ')
            return scanner_fail(scanner, "the string does not end");

        gunichar character = g_utf8_get_char(scanner->at);
        scanner->at = g_utf8_next_char(scanner->at);
        if (character == '\\' && !take_escape(scanner, &character))
            return false;
        if (!escapes_quotes && (character == '"' || character == '\\'))
            g_string_append_c(text, (char)character);
        else
            json_append_character(text, character);
    }
}

bool scanner_text(JsonScanner *scanner, GString *text)
{
    return append_characters(scanner, g_string_truncate(text, 0), false);
}

static bool copy_string(JsonScanner *scanner, GString *json)
{
    bool copied = append_characters(scanner, g_string_append_c(json, '"'), true);
    g_string_append_c(json, '"');
    return copied;
}

static bool take_digits(JsonScanner *scanner)
{
    const char *start = scanner->at;
    while (scanner->at < scanner->end && g_ascii_isdigit(*scanner->at))
        scanner->at++;
    return scanner->at > start;
}

static bool take_number(JsonScanner *scanner)
{
    take(scanner, "-");
    if (!(take(scanner, "0") || take_digits(scanner)) || (take(scanner, ".") && !take_digits(scanner)))
        return false;
    if (!take(scanner, "e") && !take(scanner, "E"))
        return true;
    if (!take(scanner, "+"))
        take(scanner, "-");
    return take_digits(scanner);
}

bool scanner_number(JsonScanner *scanner, double *number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    scanner_at_end(scanner);
    const char *start = scanner->at;
    if (!take_number(scanner) || (size_t)(scanner->at - start) >= sizeof digits) {
        scanner->at = start;
        return scanner_fail(scanner, "expected a number");
    }
    memcpy(digits, start, scanner->at - start);
    *number = g_ascii_strtod(digits, NULL);
    return true;
}

static bool take_colon(JsonScanner *scanner)
{
    return scanner_accept(scanner, ":") || scanner_fail(scanner, "expected ':'");
}

static bool copy_value(JsonScanner *scanner, GString *json, unsigned depth);

static bool copy_items(JsonScanner *scanner, GString *json, bool named, unsigned depth)
{
    const char *closer = named ? "}" : "]";
    if (depth == SCANNER_MAX_DEPTH)
        return scanner_fail(scanner, "values are nested more than " G_STRINGIFY(SCANNER_MAX_DEPTH) " deep");
    g_string_append_c(json, named ? '{' : '[');
    for (bool first = true; !scanner_accept(scanner, closer); first = false) {
        if (!first && !scanner_accept(scanner, ","))
            return scanner_fail(scanner, named ? "expected ',' or '}'" : "expected ',' or ']'");
        g_string_append(json, first ? "" : ", ");
        if (named && !(copy_string(scanner, json) && take_colon(scanner)))
            return false;
        if (!copy_value(scanner, g_string_append(json, named ? ": " : ""), depth + 1))
            return false;
    }
    g_string_append(json, closer);
    return true;
}

static bool copy_value(JsonScanner *scanner, GString *json, unsigned depth)
{
    if (scanner_accept(scanner, "{"))
        return copy_items(scanner, json, true, depth);
    if (scanner_accept(scanner, "["))
        return copy_items(scanner, json, false, depth);
    const char *start = scanner->at;
    if (start < scanner->end && *start == '"')
        return copy_string(scanner, json);
    if (!take(scanner, "null") && !take(scanner, "true") && !take(scanner, "false") && !take_number(scanner))
        return scanner_fail(scanner, "expected a JSON value");
    g_string_append_len(json, start, scanner->at - start);
    return true;
}

bool scanner_copy(JsonScanner *scanner, GString *json)
{
    return copy_value(scanner, json, 0);
}

bool scanner_object(JsonScanner *scanner, GString *name, MemberReader *member, void *data)
{
    if (!scanner_accept(scanner, "{"))
        return scanner_fail(scanner, "expected a JSON object");
    for (bool first = true; !scanner_accept(scanner, "}"); first = false) {
        if (!first && !scanner_accept(scanner, ","))
            return scanner_fail(scanner, "expected ',' or '}'");
        if (!scanner_text(scanner, name) || !take_colon(scanner) || !member(scanner, name->str, data))
            return false;
    }
    return true;
}
