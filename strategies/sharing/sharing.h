// The strategies that derive rules: `memo`, `partial`, `ultimate` and `auto`.
// A machine that follows one must be given closed graphs only: the variables in it are the strategy's own.
#pragma once
#include "rules/derived.h"
#include "strategies/strategy.h"

// Makes a new machine follow `strategy`, if that derives rules. Fails with an ERROR_USAGE if `share` is wrong.
bool sharing_attach(Machine *machine, const Strategy *strategy, GError **error);

// The machine's derived rules, or NULL if it derives none. They change whenever it evaluates.
const RuleStore *sharing_rules(const Machine *machine);

// Totals for a function whose calls a strategy has taken over.
typedef struct {
    Function *function;
    uint64_t calls, hits, rules;
    double saved; // level-0 steps
} SharingTotals;

// The totals of each such function that has been called, in order of first call. The caller frees the array.
GArray *sharing_totals(const Machine *machine);

// The level-0 steps that derived rules have saved: with the steps taken, about what lazy evaluation would take.
// A thunk that several results share is counted once, so this errs on the low side.
double sharing_saved(const Machine *machine);
