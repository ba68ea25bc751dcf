#include "frontends/cli/compare/sizes.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NUMBERS = 1000 };

#define MARK "{n}"

// The name n outside string and character literals.
#define NAME_PATTERN "(?:\"(?:\\\\.|[^\"\\\\])*\"|(?<!\\w)'(?:\\\\.|[^'\\\\])*')(*SKIP)(*FAIL)|(?<![\\w'])n(?![\\w'])"

// Reads a number, or a range whose step is its distance from the number before.
static bool read_item(const char *name, const char *item, GArray *numbers, GError **error)
{
    g_auto(GStrv) ends = g_strsplit(item, "..", 2);
    const char *from = ends[0] ? g_strstrip(ends[0]) : "";
    const char *to = ends[0] && ends[1] ? g_strstrip(ends[1]) : from;
    uint64_t first = 0;
    uint64_t last = 0;
    if (!option_read_count(name, from, &first, error) || !option_read_count(name, to, &last, error))
        return false;

    uint64_t before = numbers->len > 0 ? g_array_index(numbers, uint64_t, numbers->len - 1) : first;
    uint64_t step = before < first ? first - before : 1;
    if (last < first || numbers->len + MIN((last - first) / step, MOST_NUMBERS) >= MOST_NUMBERS) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--%s takes at most %d numbers, and ranges that rise; not '%s'",
                    name, MOST_NUMBERS, item);
        return false;
    }
    for (uint64_t i = 0; i <= (last - first) / step; i++)
        g_array_append_vals(numbers, &(uint64_t){first + i * step}, 1);
    return true;
}

static int ascending(const void *left, const void *right)
{
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

bool sizes_read(const char *name, const char *text, GArray *numbers, GError **error)
{
    if (!*text)
        return read_item(name, text, numbers, error);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        if (!read_item(name, *item, numbers, error))
            return false;
    }
    g_array_sort(numbers, ascending);
    for (unsigned i = numbers->len - 1; i > 0; i--) {
        if (g_array_index(numbers, uint64_t, i) == g_array_index(numbers, uint64_t, i - 1))
            g_array_remove_index(numbers, i);
    }
    return true;
}

static char *fill(const char *text, const char *pattern, uint64_t size)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *number = g_strdup_printf("%" PRIu64, size);
    return g_regex_replace_literal(regex, text, -1, 0, number, 0, NULL);
}

static char *fill_marks(const char *text, uint64_t size)
{
    return fill(text, "\\Q" MARK "\\E", size);
}

char *sizes_fill_expression(const char *expression, uint64_t size)
{
    if (!expression)
        return NULL;
    return strstr(expression, MARK) ? fill_marks(expression, size) : fill(expression, NAME_PATTERN, size);
}

char **sizes_fill_arguments(char **arguments, uint64_t size)
{
    char **filled = g_new0(char *, g_strv_length(arguments) + 1);
    for (size_t i = 0; arguments[i]; i++)
        filled[i] = fill_marks(arguments[i], size);
    return filled;
}

bool sizes_have_place(const Options *options)
{
    g_autofree char *expression = sizes_fill_expression(options->expression, 0);
    g_auto(GStrv) arguments = sizes_fill_arguments(options->arguments, 0);
    return g_strcmp0(expression, options->expression) != 0 ||
           !g_strv_equal((const char *const *)arguments, (const char *const *)options->arguments);
}
