// Numbers as people read them, whatever the locale. The caller frees each text.
#pragma once
#include "core/counters.h"

char *figure_count(uint64_t count);   // 1,234,567
char *figure_bytes(uint64_t bytes);   // 12.5 MB
char *figure_seconds(double seconds); // 0.012 s
char *figure_factor(double factor);   // 12.3x

// "steps 1,234, rules 10, 0.012 s": the counters that are not zero.
char *figure_counters(const Counters *counters);
