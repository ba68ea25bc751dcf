#include "frontends/haskell/target/reader.h"

#include <string.h>

#include "frontends/haskell/syntax/token.h"

bool script_fail(ScriptReader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reader->error = g_error_new_valist(ATONCE_ERROR, ERROR_SOURCE, format, arguments);
    va_end(arguments);
    return false;
}

void skip_blanks(ScriptReader *reader)
{
    while (g_str_has_prefix(reader->at += strspn(reader->at, BLANKS), "--"))
        reader->at = strchrnul(reader->at, '\n');
    reader->blame = reader->at;
}

char *read_word(ScriptReader *reader, const char *stops)
{
    skip_blanks(reader);
    const char *start = reader->at;
    size_t length = strcspn(start, stops);
    reader->at += length;
    bool bracketed = length > 2 && *start == '(' && start[length - 1] == ')';
    return g_strndup(start + bracketed, length - (bracketed ? 2 : 0));
}

bool read_option(ScriptReader *reader, const char *keyword, uint64_t *number)
{
    const char *start = reader->at;
    g_autofree char *word = read_word(reader, BLANKS);
    if (strcmp(word, keyword) != 0) {
        reader->at = start;
        return true;
    }
    g_autofree char *digits = read_word(reader, BLANKS);
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 1, G_MAXUINT32, &value, NULL))
        return script_fail(reader, "'%s' takes a number from 1 on", keyword);
    *number = value;
    return true;
}

bool read_keyword(ScriptReader *reader, const char *keyword, const char *stops)
{
    const char *start = reader->at;
    g_autofree char *word = read_word(reader, stops);
    if (strcmp(word, keyword) != 0)
        reader->at = start;
    return reader->at != start;
}

bool read_place(ScriptReader *reader, uint64_t *position, uint64_t *rule)
{
    return read_option(reader, "at", position) && read_option(reader, "in", rule) &&
           (*position > 0 || read_option(reader, "at", position));
}

bool read_end(ScriptReader *reader, const char *form)
{
    skip_blanks(reader);
    if (*reader->at != '\0')
        return script_fail(reader, "this does not belong here; the step is written '%s'", form);
    reader->blame = reader->step;
    return true;
}

void blame_source(ScriptReader *reader, const GError *error, const char *start, size_t added_lines, size_t added)
{
    char *rest = NULL;
    guint64 line = g_ascii_strtoull(error->message + (*error->message == ':'), &rest, 10);
    guint64 column = *rest == ':' ? g_ascii_strtoull(rest + 1, &rest, 10) : 0;
    line -= MIN(line, added_lines);
    column -= line == 1 ? MIN(column, added) : 0;
    for (; line > 1 && strchr(start, '\n'); line--)
        start = strchr(start, '\n') + 1;
    for (; column > 1 && *start != '\0' && *start != '\n'; column--)
        start = g_utf8_next_char(start);
    reader->blame = start;
    rest += strspn(rest, ": ");
    script_fail(reader, "%.*s", (int)strcspn(rest, "\n"), rest);
}

bool is_variable_name(const char *word)
{
    static const char *const reserved[] = {
#define X(name, text) text,
        HS_RESERVED(X)
#undef X
            NULL};
    return g_regex_match_simple("^[\\p{Ll}_][\\p{L}\\p{Nd}_']*$", word, 0, 0) && !g_strv_contains(reserved, word);
}

const char *find_text(const char *text, const char *expression)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = (int)strlen(text);
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return text + start;
}
