// The strategies that derive rules: `memo`, `partial`, `ultimate` and `auto`.
// A machine that follows one must be given closed graphs only: the variables in it are the strategy's own.
#pragma once
#include "rules/derived.h"
#include "strategies/strategy.h"

// Makes a new machine follow `strategy`, if that derives rules. Fails with an ERROR_USAGE if `share` is wrong.
bool sharing_attach(Machine *machine, const Strategy *strategy, GError **error);

// The machine's derived rules, or NULL if it derives none. They change whenever it evaluates.
const RuleStore *sharing_rules(const Machine *machine);

// What `auto` has made of a function. Under the other strategies every function whose calls are taken over is shared.
typedef enum {
    VERDICT_SHARED,      // it has a table, or had one that saved more than it cost
    VERDICT_UNSEEN,      // none of its calls was observed
    VERDICT_TOO_CHEAP,   // its calls take fewer steps than a row costs, before they read an argument or return
    VERDICT_UNEVALUATED, // an argument mostly could not be evaluated ahead of need, and so equals no other
    VERDICT_NO_REPEATS,  // too few of its calls were seen to repeat
    VERDICT_DID_NOT_PAY, // it had a table, which cost more than it saved
} SharingVerdict;

// Totals for a function whose calls a strategy has taken over.
typedef struct {
    Function *function;
    uint64_t calls, hits, rules;
    double saved; // level-0 steps
    SharingVerdict verdict;
    uint32_t keyed;       // under `auto`, bit i is set if its last table keyed parameter i, captured ones included
    uint32_t unevaluated; // the same for the parameters that could not be evaluated ahead of need, time after time
} SharingTotals;

// The totals of each such function that has been called, in order of first call. The caller frees the array.
GArray *sharing_totals(const Machine *machine);

// The level-0 steps that derived rules have saved: with the steps taken, about what lazy evaluation would take.
// A thunk that several results share is counted once, so this errs on the low side.
double sharing_saved(const Machine *machine);
