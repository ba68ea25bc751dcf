#include "frontends/cli/html.h"

#include <glib.h>

char *html_page(PageParts parts, const char *data_id, const char *json)
{
    GString *page = g_string_new(parts.markup);
    g_string_append_printf(page, "<style>\n%s</style>\n<script id=\"%s\" type=\"application/json\">", parts.style,
                           data_id);
    for (const char *at = json; *at; at++) {
        if (*at == '<') // only this character can end the element
            g_string_append(page, "\\u003c");
        else
            g_string_append_c(page, *at);
    }
    g_string_append_printf(page, "</script>\n<script>\n%s</script>\n", parts.script);
    return g_string_free(page, FALSE);
}
