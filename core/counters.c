#include "core/counters.h"

#include <inttypes.h>

void counters_add(Counters *total, const Counters *part)
{
    uint64_t levels = MAX(total->levels, part->levels);
#define X(name) total->name += part->name;
    COUNTERS(X)
#undef X
    total->levels = levels;
    total->saved += part->saved;
    total->seconds += part->seconds;
}

Counters counters_since(Counters now, const Counters *before)
{
    uint64_t levels = now.levels;
#define X(name) now.name -= before->name;
    COUNTERS(X)
#undef X
    now.levels = levels;
    now.saved -= before->saved;
    now.seconds -= before->seconds;
    return now;
}

double counters_cost(const Counters *counters)
{
    enum { WORK_PER_STEP = 4 };
    return (double)counters->steps + (double)counters->work / WORK_PER_STEP;
}

char *counters_to_json(const Counters *counters)
{
    GString *json = g_string_new("{");
#define X(name) g_string_append_printf(json, "\"" #name "\": %" PRIu64 ", ", counters->name);
    COUNTERS(X)
#undef X
    char saved[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(saved, sizeof saved, "%.12g", counters->saved);
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(seconds, sizeof seconds, "%.6f", counters->seconds);
    g_string_append_printf(json, "\"saved\": %s, \"seconds\": %s}", saved, seconds);
    return g_string_free(json, FALSE);
}
