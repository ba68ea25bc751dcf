// Sharing for logic programs: the answers to a call are recorded as they are found, and replayed to equal calls.
//
// A *run* is an ordinary evaluation of a call that records its answers. It is as lazy as any other, so a rule may hold
// only the first few. A call that needs more starts another run, which passes over those that the call has had. What a
// run does between two answers is recorded only if `Logic.effects` stands still meanwhile. So no analysis has to show
// that a predicate is pure, and replaying changes neither the order of the answers nor their number.
//
// Each predicate has a *credit* in steps, which recording spends and replaying earns. One that is in debt is not looked
// at for a while, which doubles each time. `memo` differs from `auto` only in starting with much more.
#pragma once
#include "frontends/prolog/sharing/answers.h"
#include "strategies/machine/extension.h"
#include "strategies/sharing/own.h"

// The most steps that the way to one answer is counted as.
#define MOST_COST (UINT64_C(1) << 40)

// A predicate whose calls may be shared.
typedef struct {
    Predicate *predicate;
    const Function *plain; // the predicate's function without the interception that shares its calls
    int64_t credit, allowance;
    // After a debt, the predicate goes unshared for `rest` steps, until step `wakes_at`. That is 0 while it is shared.
    uint64_t rest, wakes_at;
    uint64_t calls, hits, rules;
    uint64_t impure, unkeyed; // calls that had an effect, and calls whose arguments or answers were too large
    double saved;
} SharedPredicate;

// It is a root of the heap.
typedef struct {
    OwnSharing own; // comes first, so that a pointer to it is also one to the Memo
    Extension extension;
    Logic *logic;
    Strategy strategy;
    RuleStore *store;    // NULL under a strategy that derives no rules
    GHashTable *sharers; // by function
    uint64_t skipped;    // steps that replays have stood for; it may wrap around
    uint64_t next_wake;
    double saved;
    uint32_t deepest; // the highest level of a rule that the running stretch has used
    size_t collections;
    Function *answered, *exhausted, *resumed, *replay;

    // If set, it is told before a recorded answer, or a recorded failure, is replayed to a goal.
    void (*on_replay)(void *onlooker, Value goal, const Answers *answers);
    void *onlooker;
} Memo;

// Installs the Memo as the way in which the Logic's program shares calls.
Memo *memo_new(Logic *logic);
void memo_free(Memo *memo);

// report.c
char *memo_report(OwnSharing *own, const ReportOptions *options);
char *memo_verdict(OwnSharing *own, const Function *function, char **advice);

// saved.c
bool memo_load(OwnSharing *own, Store *store, GError **error);
bool memo_save(OwnSharing *own, Store *store, GError **error);
