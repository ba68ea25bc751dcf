// The search for a strategy's parameters.
//
// A run under `ultimate`, which shares all that can be shared, shows which functions' rules are used again. For each of
// those, arguments are made dynamic one by one while that costs nothing. Settings are then ranked by the cost that two
// sizes of the input predict for a larger one, so that a gain which grows beats a constant one.
#pragma once
#include "frontends/cli/tune/measure.h"

typedef struct {
    Setting setting;
    Cost small, large; // at half the scale, and at the scale; the same if that is 1
    double outlook;    // the cost to expect at four times the scale
} Finding;

typedef struct {
    uint64_t scale;
    bool scalable;
    unsigned runs;
    GArray *candidates; // of Candidate, the most promising first
    GArray *findings;   // of Finding, the best first; one is for `lazy`
} Tuning;

// Call it inside the heap's gate. Fails if the query does, or is too large to be run many times.
Tuning *tuning_search(const Options *options, GError **error);
void tuning_free(Tuning *tuning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tuning, tuning_free)
