#include "core/counters.h"

#include <inttypes.h>

void counters_add(Counters *total, const Counters *part)
{
    uint64_t levels = MAX(total->levels, part->levels);
#define X(name) total->name += part->name;
    COUNTERS(X)
#undef X
    total->levels = levels;
    total->seconds += part->seconds;
}

char *counters_to_json(const Counters *counters)
{
    GString *json = g_string_new("{");
#define X(name) g_string_append_printf(json, "\"" #name "\": %" PRIu64 ", ", counters->name);
    COUNTERS(X)
#undef X
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(seconds, sizeof seconds, "%.6f", counters->seconds);
    g_string_append_printf(json, "\"seconds\": %s}", seconds);
    return g_string_free(json, FALSE);
}
