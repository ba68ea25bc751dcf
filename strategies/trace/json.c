#include "strategies/trace/json.h"

#include <inttypes.h>
#include <stdbool.h>

// Controls, halves of surrogate pairs, line separators and what changes the direction of text.
static bool is_unprintable(gunichar character)
{
    return character < ' ' || (character >= 0x7F && character < 0xA0) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || (character >= 0xD800 && character < 0xE000);
}

void json_append_character(GString *json, gunichar character)
{
    if (character == '"' || character == '\\')
        g_string_append_c(g_string_append_c(json, '\\'), (char)character);
    else if (character == '\n')
        g_string_append(json, "\\n");
    else if (character == '\t')
        g_string_append(json, "\\t");
    else if (is_unprintable(character))
        g_string_append_printf(json, "\\u%04x", character);
    else
        g_string_append_unichar(json, character);
}

void json_append_string(GString *json, const char *text)
{
    if (!text) {
        g_string_append(json, "null");
        return;
    }
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    g_string_append_c(json, '"');
    for (const char *at = mended ? mended : text; *at; at = g_utf8_next_char(at))
        json_append_character(json, g_utf8_get_char(at));
    g_string_append_c(json, '"');
}

void json_append_seconds(GString *json, int64_t microseconds)
{
    int64_t time = MAX(microseconds, 0);
    g_string_append_printf(json, "%" PRId64 ".%06" PRId64, time / G_USEC_PER_SEC, time % G_USEC_PER_SEC);
}
