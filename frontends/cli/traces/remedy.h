// Advice on calls that waited, were wasted or were slow, for `explain` and `report`. A Remedy owns its `advice` and
// `paste`. tests/trace/test_advice.py follows each piece of advice.
#pragma once
#include "strategies/trace/timing.h"

typedef struct {
    const char *cause; // a few words
    char *advice;
    char *paste; // a flag or a line of Python that the advice leads up to; or NULL
} Remedy;

Remedy remedy_for_holdup(const Trace *trace, const Holdup *holdup);
Remedy remedy_for_waste(const Waste *waste);
Remedy remedy_for_slow_call(const TraceSite *call);

void remedy_clear(Remedy *remedy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remedy, remedy_clear)
