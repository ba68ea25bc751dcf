// The insides of the sharing strategies, shared by the files of this folder.
//
// A call of a shared function is a walk down its trie. The walk leaves for the machine whenever an argument must be
// evaluated or a rule derived, and a hook takes it up again. If it is stopped instead, the call becomes an ordinary
// thunk of the function once more, and later starts again from the root.
#pragma once
#include "strategies/machine/extension.h"
#include "strategies/sharing/selection.h"
#include "strategies/sharing/sharing.h"

enum { TALLIES = 8 };

// How telling calls apart by one variable has gone; see auto.c.
typedef struct {
    uint32_t made, fruitful; // rules
    uint32_t passed_over;    // chances to make one, since the last was
} Tally;

// A function whose calls are taken over.
typedef struct {
    SharingTotals totals;
    const Symbol *plain; // heads a call of it that is not taken over
    const bool *dynamic; // for each argument; NULL if none is
    Rule *root;          // as last found
    bool on;
    uint64_t unfinished; // derivations

    // See auto.c.
    double balance, lifetime;
    uint64_t held, held_before; // rules: now, and at the last collection
    Tally tallies[TALLIES];
} Shared;

typedef struct {
    Record record;
    Shared *shared;
    Rule *rule;
    uint32_t capacity;
    bool derived;    // it has derived a rule, so the call is no hit
    bool booked;     // what it saves has been counted
    bool thorough;   // it derives the forks that it passes
    Value actuals[]; // for the rule's variables
} Walk;

// An evaluation whose outcome is to become a rule.
typedef struct Derivation {
    Record record;
    struct Derivation *outer;
    Walk *walk;
    uint64_t started, nested; // steps: before it, and in the derivations within it
    double used;              // the level-0 steps that the rules it applied stand for, beyond one each
    uint32_t level;           // the highest of those rules'
    bool open;                // it has variables
    Value nodes[]; // what stands for its variables, or under `memo` its watches; NO_VALUE for one that it lacks
} Derivation;

// The accounts of `auto`; see auto.c.
typedef struct {
    double last, next;                // the times of trials
    double allowance, credit, refill; // of this one: at its start, now, and after the next weeding
    double overhead;                  // all prices so far
    double pace;                      // how long one of the program's steps takes
    uint64_t billed_work;
    size_t allocated, survivors; // bytes, when last looked at
    size_t peak;                 // the most bytes that survived while no rule was held
    bool first;                  // this trial is
    bool untidy;                 // a function has been switched off
} Trials;

typedef struct Sharing {
    Extension extension; // first, so that it leads back here
    Machine *machine;
    Program *program;
    Counters *counters;
    Strategy strategy;
    Step (*advance)(struct Sharing *sharing, Walk *walk);

    Selection *selection;
    GHashTable *claims; // a function to its Shared
    Values shared;      // the same, in order, for the collector to see
    RuleStore *store;
    Keys *keys;
    Scanner scanner;

    Derivation *derivation; // the innermost
    uint64_t nesting, most_nesting;
    uint64_t hooks; // waiting on the stack
    Walk *spare;
    GPtrArray *edges; // work space of refine.c
    Values stand_ins;
    double saved;
    size_t collections; // when memory was last looked at

    Function *watch; // see memo.c
    Trials trials;
} Sharing;

// sharing.c. Drops a function's rules.
void sharing_forget(Sharing *sharing, Shared *shared);

// call.c: what the strategies have in common.
Walk *walk_start(Sharing *sharing, Shared *shared, const Value *arguments);
Walk *walk_widen(Walk *walk, uint32_t size); // may move it
Rule *walk_root(Sharing *sharing, Shared *shared);
Step walk_evaluate(Sharing *sharing, Walk *walk, Value actual); // and then advance again
Step walk_end(Sharing *sharing, Walk *walk, Value result);
Step walk_plainly(Sharing *sharing, Walk *walk);
Step walk_apply(Sharing *sharing, Walk *walk); // its rule

// Counts, once for each call, the steps that it saves by getting as far as `rule`, which may be NULL.
void walk_book_savings(Sharing *sharing, Walk *walk, Rule *rule);

// Has the machine evaluate `value` and call `hook`, which must count itself off `hooks`.
Step hook_wait(Sharing *sharing, Value value, const Hook *hook, const void *state);

// The end of a hook's `stopped`, for one that does not go on by itself: `graph` is what is left of its call.
bool hook_give_up(Sharing *sharing, Stop stop, Value graph, Step *next);

Derivation *derivation_start(Sharing *sharing, Walk *walk, uint32_t nodes);

// Ends the innermost derivation, and gives `rule`, unless it is NULL, its level and costs.
void derivation_end(Sharing *sharing, Rule *rule);

// Keeps a rule that has its body, or remembers that it is refused. Returns whether it is ready.
bool derivation_keep(Sharing *sharing, Shared *shared, Rule *rule, bool fits);

// Adds a rule's costs to the innermost derivation, which goes on with its body.
void derivation_use(Sharing *sharing, const Rule *rule);

// refine.c
Step refine_advance(Sharing *sharing, Walk *walk);

// memo.c
void memo_prepare(Sharing *sharing);
Step memo_advance(Sharing *sharing, Walk *walk);
Step memo_watch(Sharing *sharing, const Value *arguments);

// auto.c. Under the other strategies these do nothing.
enum { PRICE_OF_CALL = 8, PRICE_OF_DERIVATION = 50 };
void auto_charge(Sharing *sharing, Shared *shared, double price);
void auto_reward(Sharing *sharing, Shared *shared, Rule *rule);  // for a call that got as far as `rule`
void auto_endow(Sharing *sharing, Shared *shared, double worth); // with rules from a store
// Whether to derive a rule for the walk's value of `variable`, which has none.
bool auto_wants_rule(Sharing *sharing, const Walk *walk, uint32_t variable);
bool auto_tick(Sharing *sharing, bool collected); // whether the collector has run since the last
