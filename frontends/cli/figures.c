#include "frontends/cli/figures.h"

#include <inttypes.h>

char *figure_count(uint64_t count)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *figure_bytes(uint64_t bytes)
{
    double megabytes = (double)bytes / (1 << 20);
    return megabytes < 1024 ? g_strdup_printf("%.1f MB", megabytes) : g_strdup_printf("%.2f GB", megabytes / 1024);
}

char *figure_seconds(double seconds)
{
    return g_strdup_printf(seconds < 10 ? "%.3f s" : "%.1f s", seconds);
}

char *figure_factor(double factor)
{
    return g_strdup_printf(factor < 1e6 ? "%.1fx" : "%.1ex", factor);
}

static void append_counter(GString *text, const char *name, uint64_t count)
{
    g_autofree char *figure = figure_count(count);
    if (count > 0)
        g_string_append_printf(text, "%s %s, ", name, figure);
}

char *figure_counters(const Counters *counters)
{
    GString *text = g_string_new(NULL);
#define X(name) append_counter(text, #name, counters->name);
    COUNTERS(X)
#undef X
    g_autofree char *seconds = figure_seconds(counters->seconds);
    return g_string_free(g_string_append(text, seconds), FALSE);
}
