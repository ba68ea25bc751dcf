// One run of a program under one setting of the strategy's parameters. Use it inside the heap's gate.
#pragma once
#include "frontends/options.h"

enum { MOST_SHARED = 3, MOST_TUNED_ARGUMENTS = 64 };

// A function that can be shared, as one run saw it.
typedef struct {
    const char *name;        // interned, as are the other names
    const char *owner;       // the function at the top that it is local to, or NULL
    const char *description; // see `function_describe`
    bool made;               // true if the compiler made the function, so its name is not in the source
    uint32_t arity;          // without captured variables
    const char *arguments[MOST_TUNED_ARGUMENTS];
    uint64_t calls, hits;
    double saved;
} Candidate;

typedef struct {
    const Candidate *function;
    uint64_t dynamic; // a bit for each argument
} Share;

typedef struct {
    StrategyKind kind;
    uint64_t depth;
    uint32_t count;
    Share shares[MOST_SHARED];
} Setting;

typedef struct {
    double total; // steps, and a share of the work; infinite unless the run ended well
    Counters counters;
    bool scalable; // the query has numbers to multiply
} Cost;

// Returns the setting as options of `atonce run`. The caller frees the text.
char *setting_flags(const Setting *setting);

// Runs the query with the numbers in it multiplied by `scale`, until it costs `most`. Adds the functions that were
// shared to `candidates`, unless that is NULL. A run that does not end well sets `error`, which may be NULL.
Cost setting_cost(const Options *options, const Setting *setting, uint64_t scale, double most, GArray *candidates,
                  GError **error);
