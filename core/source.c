#include "core/source.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { EXCERPT_BEFORE = 70, EXCERPT_AFTER = 40 }; // characters of a long line shown around the caret

static char *with_plain_line_ends(const char *bytes, size_t *length)
{
    char *text = g_malloc(*length + 1);
    size_t used = 0;
    for (size_t i = 0; i < *length; i++) {
        if (bytes[i] != '\r')
            text[used++] = bytes[i];
        else if (i + 1 == *length || bytes[i + 1] != '\n')
            text[used++] = '\n';
    }
    text[used] = '\0';
    *length = used;
    return text;
}

static bool check_encoding(const Source *source, GError **error)
{
    const char *bad = NULL;
    if (g_utf8_validate_len(source->text, source->length, &bad))
        return true;

    unsigned line = 1;
    const char *line_start = source->text;
    for (const char *at = source->text; at < bad; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    bool utf16 = g_str_has_prefix(source->text, "\xff\xfe") || g_str_has_prefix(source->text, "\xfe\xff");
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "%s:%u:%ld: this is not UTF-8 text (%s 0x%02x); save it as UTF-8",
                source->name, line, g_utf8_strlen(line_start, bad - line_start) + 1,
                utf16 ? "it looks like UTF-16, from the byte" : "it holds the byte", (unsigned char)*bad);
    return false;
}

Source *source_new(const char *name, const char *bytes, size_t length, GError **error)
{
    if (length > SOURCE_MAX_BYTES) {
        g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "%s:1:1: a source may hold at most %u MB", name,
                    SOURCE_MAX_BYTES >> 20);
        return NULL;
    }
    if (length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        bytes += 3;
        length -= 3;
    }
    g_autoptr(Source) source = g_new(Source, 1);
    source->name = g_strdup(name);
    source->text = with_plain_line_ends(bytes, &length);
    source->length = length;
    return check_encoding(source, error) ? g_steal_pointer(&source) : NULL;
}

Source *source_read(const char *path, GError **error)
{
    bool from_stdin = strcmp(path, "-") == 0;
    FILE *file = from_stdin ? stdin : fopen(path, "rb");
    int failure = file ? 0 : errno;
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (file) {
        char block[1 << 16];
        size_t count;
        while (bytes->len <= SOURCE_MAX_BYTES && (count = fread(block, 1, sizeof block, file)) > 0)
            g_string_append_len(bytes, block, (gssize)count);
        failure = ferror(file) ? errno : 0;
        if (!from_stdin)
            fclose(file);
    }
    if (failure) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot read %s: %s", path, g_strerror(failure));
        return NULL;
    }
    return source_new(from_stdin ? "<stdin>" : path, bytes->str, bytes->len, error);
}

void source_free(Source *source)
{
    if (!source)
        return;
    g_free(source->name);
    g_free(source->text);
    g_free(source);
}

static const char *find_line(const Source *source, uint32_t line)
{
    const char *at = source->text;
    for (; at && line > 1; line--) {
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    return at;
}

// Appends the line and the caret. Control characters are blanked, so that a source cannot drive the terminal.
static void append_excerpt(GString *message, Span at)
{
    const char *cursor = find_line(at.source, at.line);
    if (!cursor || *cursor == '\0' || *cursor == '\n')
        return;

    uint32_t first = at.column > EXCERPT_BEFORE ? at.column - EXCERPT_BEFORE : 1;
    g_autoptr(GString) padding = g_string_new(first > 1 ? "   " : "");
    g_string_append_printf(message, "\n%5u | %s", at.line, first > 1 ? "..." : "");
    for (uint32_t column = 1; *cursor && *cursor != '\n'; column++, cursor = g_utf8_next_char(cursor)) {
        if (column < first)
            continue;
        if (column > MAX(at.column, EXCERPT_BEFORE) + EXCERPT_AFTER) {
            g_string_append(message, "...");
            break;
        }
        gunichar letter = g_utf8_get_char(cursor);
        g_string_append_unichar(message, letter != '\t' && g_unichar_iscntrl(letter) ? ' ' : letter);
        if (column < at.column && !g_unichar_iszerowidth(letter))
            g_string_append(padding, letter == '\t' ? "\t" : g_unichar_iswide(letter) ? "  " : " ");
    }
    g_string_append_printf(message, "\n      | %s^", padding->str);
}

void span_error(GError **error, ErrorCode code, Span at, const char *format, ...)
{
    g_autoptr(GString) message = g_string_new(NULL);
    if (at.source)
        g_string_printf(message, "%s:%u:%u: ", at.source->name, at.line, at.column);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    if (at.source)
        append_excerpt(message, at);
    g_set_error_literal(error, ATONCE_ERROR, code, message->str);
}
