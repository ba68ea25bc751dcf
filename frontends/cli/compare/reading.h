// Reads an order of growth from a series of runs. Where there is none, a note says why and which sizes to try next.
#pragma once
#include "frontends/cli/compare/comparison.h"

typedef struct {
    Growth growth;
    char *note; // NULL if the order is known, or if there are no sizes
} GrowthReading;

GrowthReading series_reading(const Comparison *comparison, Series series);

static inline void reading_clear(GrowthReading *reading)
{
    g_clear_pointer(&reading->note, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrowthReading, reading_clear)
