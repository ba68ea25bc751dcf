// Counters of what a run cost. One table names them for the struct, for `--stats` and for Python's `run.stats`.
#pragma once
#include <glib.h>
#include <stdint.h>

#define COUNTERS(X)                                                                 \
    X(steps)        /* rules of any level applied, and primitive operations      */ \
    X(work)         /* nodes copied, scanned or keyed, and trie steps            */ \
    X(rules)        /* rules derived                                             */ \
    X(hits)         /* calls answered by a rule that was derived before the call */ \
    X(levels)       /* the highest level of a derived rule                       */ \
    X(calls)        /* annotated calls made                                      */ \
    X(calls_shared) /* annotated calls answered by an equal call or by the store */ \
    X(calls_wasted) /* annotated calls started and never needed                  */ \
    X(fallbacks)    /* Python functions that ran in order, uncompiled            */

typedef struct {
#define X(name) uint64_t name;
    COUNTERS(X)
#undef X
    double saved; // level-0 steps that derived rules stood for; an estimate
    double seconds;
} Counters;

// Adds `part` to `total`; `levels` takes the higher of the two.
void counters_add(Counters *total, const Counters *part);

// Returns what was counted after `before`. `levels` stays the highest so far.
Counters counters_since(Counters now, const Counters *before);

// Returns one figure by which to rank runs: the steps, with `work` added at a fraction of a step each.
double counters_cost(const Counters *counters);

// Returns the counters as one JSON object, without a final newline. The caller frees it.
char *counters_to_json(const Counters *counters);
