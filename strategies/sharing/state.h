// The insides of the sharing strategies, shared by the files of this folder.
//
// A function's derived rules lie in a trie or in flat tables. A trie follows the order in which a call reads its
// arguments, and can open them; a call is a walk down it. A table keys the same arguments of every call, whole, and is
// several times cheaper. `memo`, `partial` and `ultimate` start with tries, and `auto` uses tables alone.
//
// A call leaves for the machine whenever an argument must be evaluated or a rule derived, and a hook takes it up again.
// If it is stopped instead, it becomes an ordinary thunk of the function once more, and later starts again.
#pragma once
#include "rules/passes/strictness.h"
#include "strategies/machine/extension.h"
#include "strategies/native/pages.h"
#include "strategies/sharing/selection.h"
#include "strategies/sharing/sharing.h"
#include "strategies/sharing/table.h"

// Sums of costs stay finite, though the cost of `fib 2000` is past what a double holds.
#define HIGHEST_COST 1e280

typedef struct Sharing Sharing;

// What is known of one argument of a function.
typedef struct {
    uint64_t reads;     // how often a walk was told apart by it
    uint32_t rest;      // for how many calls it is not evaluated ahead of need, after that has failed
    uint64_t rest_ends; // in calls of the function
} ArgumentNotes;

// A set of arguments by which a function's calls might be worth keying; see observe.c.
typedef struct {
    Mask mask;
    double worth; // the most steps that a call has been seen to take on these alone
    double gain;  // an estimate of what a table would have saved in this window
    double best;  // the most steps that one repeat in this window took
    uint32_t repeats;
} Prospect;

enum { MOST_PROSPECTS = 6 };

typedef struct {
    Prospect prospects[MOST_PROSPECTS];
    uint32_t prospect_count;
    uint32_t quota, looked; // calls in this window: still to look at, and looked at
    uint32_t waiting;       // calls of this round whose arguments are being gathered for a look
    uint32_t novel;         // those of them that met no print
    double calls_per_step;  // in the last window
    uint64_t window_start;
    bool probe_is_due, was_probed, had_prospect;
    bool is_probing;      // the next call is the one that a probe makes
    uint32_t dull, sleep; // probes in a row that found no prospect, and rounds left without one
} Observation;

// A function whose calls are taken over.
typedef struct Shared {
    SharingTotals totals;
    const Symbol *plain; // heads a call of it that is not taken over
    const bool *dynamic; // for each argument; NULL if none is

    Rule *root;          // as last found
    uint64_t unfinished; // derivations
    bool needs_trie;     // a rule has opened an argument, or pinned a thunk
    bool stays_in_trie;

    bool is_tabled;
    bool keys_whole; // its tables take even the calls that its trie would open
    Mask statics;    // the arguments that tables may key
    Mask eager;      // those that are keyed whenever they are evaluated, and not only once a rule has needed them
    uint32_t whole;  // the key of a constructor that was last found not worth opening
    RuleTable *tables;
    uint64_t outermost; // how many hooks lie beneath the first busy row's
    const Demand *demand;
    struct Lookup *spare;

    // The accounts of `auto`; see auto.c.
    double balance;
    double credit;         // of its last table, beyond the least
    double grant;          // its balance when it got that table
    double presumed;       // the part of its gains that is credited for thunks in results
    bool holds_thunks;     // it has made a row with such a result since the last tick
    double stored_balance; // of the rules that came from a store, which are consulted while it is positive
    Mask stored_reads;     // the arguments that those test
    uint32_t failures;     // tables that were given up
    size_t survivors;      // bytes, when it got its table
    Observation observation;

    ArgumentNotes positions[];
} Shared;

// A call on its way down a trie.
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

// An evaluation whose outcome is to become a rule of a trie.
typedef struct Derivation {
    Record record;
    struct Derivation *outer;
    Walk *walk;
    uint64_t started, nested; // steps: before it, and in the derivations within it
    double used;              // the level-0 steps that the rules it applied stand for, beyond one each
    uint32_t level;           // the highest of those rules'
    bool open;                // it has variables
    bool was_open;            // what `Sharing.open` was before it
    Value nodes[]; // what stands for its variables, or under `memo` its watches; NO_VALUE for one that it lacks
} Derivation;

// A rule that a call has found, and that needs an argument by which the call is to be told apart further.
typedef struct {
    Template body;
    float cost;
    uint32_t level;
    Mask keyed; // the arguments that the next rule must key; 0 if the call has found no such rule
} Stem;

// A call on its way to a table.
typedef struct Lookup {
    Record record;
    Shared *shared;
    Step (*then)(Sharing *sharing, struct Lookup *call); // once its arguments are gathered
    bool in_frame; // it has not yet waited, so the running frame still holds its arguments
    Stem stem;

    // See gather.c.
    Mask unripe;  // the arguments that are still to be evaluated ahead of need
    Mask glanced; // those among them that are wanted only for observing
    Mask spoilt;  // those that turned out to have no useful key
    bool is_ripening;
    uint32_t room;           // how many more nodes of this argument it may visit
    uint32_t glanced_visits; // in all the arguments that are wanted only for observing
    uint64_t calls;          // of its function, when it started on this argument
    size_t base;             // where its part of the path starts
    uint64_t deadline, outer_deadline, outer_owner;

    Value arguments[];
} Lookup;

// A row that is being derived.
typedef struct {
    RuleTable *table;
    uint32_t number;
    float stem_cost;
} PendingRow;

// What the innermost pending row has cost so far. The rows beneath hold their own while they wait.
typedef struct {
    uint64_t mark; // the steps when it was last brought up to date
    uint64_t own;  // steps outside the rows within it
    double cost;   // level-0 steps
    uint32_t level;
} Meter;

// Evaluation ahead of need; see gather.c.
typedef struct {
    Values path;             // a node and the index of a field, for each constructor that is being ripened
    uint64_t deadline;       // in steps; the earliest of those in progress
    uint64_t owner;          // how many hooks lie beneath the one whose deadline that is
    uint64_t started;        // the steps when the outermost began
    uint64_t steps, overdue; // in all, and in those that met their deadline
} Ahead;

// The schedule of `auto`'s observations; see observe.c.
typedef struct {
    struct Prints *prints;
    uint64_t next_round, next_window, window_end; // in steps
    uint64_t spacing;                             // steps between rounds of probes
    uint64_t eager_until;                         // in steps: a while after the last table was given
    size_t new_keys, most_keys;                   // taken for observing since the last window opened
    double spent, spent_glancing;                 // since the last round; the second on ripening arguments
    double on_rounds, on_glances, on_windows;     // spent before it; `on_glances` is the rounds' ripening
    bool rounds_may_glance;                       // `on_glances` is still within its share
    bool is_lean;                                 // the last window came after windows had spent their share
    bool is_eager;                                // but it came so soon after a table that it may spend more
    bool was_in_window;                           // the last round
} Observer;

struct Sharing {
    Extension extension; // first, so that it leads back here
    Machine *machine;
    Program *program;
    Counters *counters;
    Strategy strategy;
    Step (*call)(Sharing *sharing, Shared *shared, const Value *arguments);
    Step (*advance)(Sharing *sharing, Walk *walk);

    Selection *selection;
    GHashTable *claims; // a function to its Shared
    Values shared;      // the same, in order, for the collector to see
    RuleStore *store;
    bool is_persistent; // its rules come from a file, and go back to it
    Keys *keys;
    Scanner scanner;

    Derivation *derivation; // the innermost
    bool open;              // the innermost derivation of either kind has variables
    uint64_t nesting, most_nesting;
    uint64_t hooks;        // waiting on the stack
    uint64_t recall_floor; // how many of them a recall leaves
    Walk *spare;
    GPtrArray *edges; // work space of refine.c
    Values stand_ins;
    double saved;
    size_t collections; // when memory was last looked at
    bool was_reprieved; // at the last tick; see sharing.c

    Values tabled; // the functions to which `auto` has given a table
    PendingRow *pending;
    size_t pending_count, pending_capacity;
    Meter meter;
    uint64_t rows, most_rows; // ready or refused
    uint64_t billed_work;
    Ahead ahead;
    Pages pages;                    // see compiled.c
    uint64_t hits_before_compiling; // of one function, beyond its rules; UNLIMITED if nothing is compiled

    Function *watch;     // see memo.c and observe.c
    uint32_t watch_head; // of its thunks
    Observer observer;
    struct Onlooker *onlooker; // or NULL
};

static inline Shared *shared_at(const Sharing *sharing, size_t index)
{
    return value_record(sharing->shared.items[index]);
}

static inline bool is_dynamic(const Shared *shared, uint32_t variable)
{
    return shared->dynamic && variable < shared->plain->arity && shared->dynamic[variable];
}

static inline Mask all_arguments(const Shared *shared)
{
    return (Mask)(((uint64_t)1 << shared->plain->arity) - 1);
}

// sharing.c. Has the next tick stop the evaluation down to `floor` hooks, the lowest of which then carries on.
void sharing_recall(Sharing *sharing, uint64_t floor);

// call.c: what the strategies have in common.
Walk *walk_start(Sharing *sharing, Shared *shared, const Value *arguments);
Walk *walk_widen(Walk *walk, uint32_t size); // may move it
Rule *walk_root(Sharing *sharing, Shared *shared);
Step walk_evaluate(Sharing *sharing, Walk *walk, Value actual); // and then advance again
extern const Hook walk_waiting;                                 // the hook of that
Step walk_end(Sharing *sharing, Walk *walk, Value result);
Step walk_plainly(Sharing *sharing, Walk *walk);
Step walk_apply(Sharing *sharing, Walk *walk); // its rule

// Counts, once for each call, the steps that it saves by getting as far as `rule`, which may be NULL.
void walk_book_savings(Sharing *sharing, Walk *walk, Rule *rule);

// Has the machine evaluate `value` and call `hook`, which must count itself off `hooks`.
static inline Step hook_wait(Sharing *sharing, Value value, const Hook *hook, const void *state)
{
    sharing->hooks++;
    return (Step){value, hook, value_of_record(state)};
}

// The end of a hook's `stopped`, for one that does not go on by itself: `graph` is what is left of its call.
bool hook_give_up(Sharing *sharing, Stop stop, Value graph, Step *next);

Derivation *derivation_start(Sharing *sharing, Walk *walk, uint32_t nodes);

// Ends the innermost derivation, and gives `rule`, unless it is NULL, its level and costs.
void derivation_end(Sharing *sharing, Rule *rule);

// Keeps a rule that has its body, or remembers that it is refused. Returns whether it is ready.
bool derivation_keep(Sharing *sharing, Shared *shared, Rule *rule, bool fits);

// Adds the costs of a rule to the innermost derivation, which goes on with its body.
static inline void derivation_use(Sharing *sharing, double cost, uint32_t level)
{
    Derivation *derivation = sharing->derivation;
    sharing->meter.level = MAX(sharing->meter.level, level);
    if (derivation) {
        derivation->used = MIN(derivation->used + cost - 1, HIGHEST_COST);
        derivation->level = MAX(derivation->level, level);
    }
}

// Counts the level-0 steps that a call saves.
static inline void book_savings(Sharing *sharing, Shared *shared, double saved)
{
    shared->totals.saved += saved;
    sharing->saved += saved;
    sharing->meter.cost += saved;
}

// Freezes a rule's body, unless it is too large for the steps that were spent on it.
bool body_freeze(Sharing *sharing, Value graph, uint64_t spent, Template *body);

bool is_surely_closed(Sharing *sharing, Value value);

// NO_KEY unless `value` is closed.
Key key_if_closed(Sharing *sharing, Value value);

// Like `key_if_closed`, but at once where the key is known. `value` is resolved.
static inline Key key_of(Sharing *sharing, Value value)
{
    return keys_known(value) ? keys_known(value) : key_if_closed(sharing, value);
}

// onlooker.c. Call these only if there is an onlooker, before a call is answered by what an earlier one has derived.
void onlooker_see_rule(Sharing *sharing, const Walk *walk, const Rule *rule);
void onlooker_see_row(Sharing *sharing, const Shared *shared, const Value *arguments, uint32_t level);

// refine.c
Step refine_advance(Sharing *sharing, Walk *walk);
bool is_worth_opening(const Symbols *symbols, const Node *node);

// promote.c. A call under `partial` or `ultimate`, by its function's trie or by its tables.
Step promote_call(Sharing *sharing, Shared *shared, const Value *arguments);

// memo.c. A watch is a thunk of the identity on its first field, whose evaluation the strategy takes over.
enum { WATCH_ARGUMENT, WATCH_OWNER, WATCH_POSITION, WATCH_FIELDS };
void watch_prepare(Sharing *sharing);
Step memo_advance(Sharing *sharing, Walk *walk);
Step memo_call(Sharing *sharing, Shared *shared, const Value *arguments);
Step memo_watch(Sharing *sharing, const Value *arguments);

// gather.c
Lookup *lookup_start(Shared *shared, const Value *arguments, Step (*then)(Sharing *, Lookup *));
Step lookup_end(Lookup *call, Step step);
Step lookup_plainly(Lookup *call);

// Evaluates the arguments that the call is sure to need first, as far as `wanted` ones are among them, and the `unripe`
// ones ahead of need. Then it goes on with `then`.
Step lookup_gather(Sharing *sharing, Lookup *call, Mask wanted);
Step lookup_evaluate(Sharing *sharing, Lookup *call, Value argument); // and then go on with `then`
void ahead_tick(Sharing *sharing);

// tabled.c
Step tabled_call(Sharing *sharing, Shared *shared, const Value *arguments);

// compiled.c. Sets the `seek` of a table that has from 1 to WIDEST_QUICK keys, if the system allows.
void compile_seek(Sharing *sharing, RuleTable *table);

Step tabled_answer(Sharing *sharing, Lookup *lookup); // whose arguments are gathered
void tables_drop(Sharing *sharing, Shared *shared, bool all);
size_t tables_bytes(const Sharing *sharing);

// rows.c. Copies the rows of all tables into the tries, from which rules are listed and saved.
void rows_export(Sharing *sharing);

// Finds a rule of the function's trie that answers the call as its arguments stand, and returns its instance.
Value rows_match_stored(Sharing *sharing, Lookup *call, double *cost);

// observe.c
Step observe_call(Sharing *sharing, Shared *shared, const Value *arguments);
Step observe_watch(Sharing *sharing, const Value *arguments);

// What a call that misses in the function's table would have saved, if it repeats one from before there was a table.
double observe_missed_repeat(Sharing *sharing, const Shared *shared, const Key *keys);

// Whether it is still worth evaluating and keying an argument of the function, only to observe the call.
bool observe_may_glance(const Sharing *sharing, const Shared *shared);
void observe_pay_for_glance(Sharing *sharing, uint32_t visits, size_t new_keys); // at such an argument

void observe_admit(Sharing *sharing, Shared *shared); // a function that has just been claimed
void observe_tick(Sharing *sharing);

// A call that is being watched; see observe.c.
typedef struct {
    Record record;
    Shared *shared; // NULL once it has ended
    uint64_t started;
    double weight;
    double worth;     // of the last prospect
    Mask read, keyed; // arguments: read so far, and with a key
    Value *watches;   // only inside a derivation with variables, whose body must not keep them
    Key keys[];
} Probe;

// Whether a value is the watch of a running probe.
static inline bool observe_is_watching(const Sharing *sharing, Value value)
{
    return value_is_node(value) && value_node(value)->head == sharing->watch_head &&
           ((const Probe *)value_record(value_node(value)->fields[WATCH_OWNER]))->shared;
}

// What lies behind any such watches, which stays unread.
static inline Value observe_look_through(const Sharing *sharing, Value value)
{
    for (value = value_resolve(value); observe_is_watching(sharing, value);)
        value = value_resolve(value_node(value)->fields[WATCH_ARGUMENT]);
    return value;
}

// auto.c. Prices are in steps of lazy evaluation.
enum {
    PRICE_OF_LOOKUP = 6,
    PRICE_OF_ROW = 12,
    PRICE_OF_OPEN_ROW = 24,
    PRICE_OF_WORK = 3,
    PRICE_OF_VISIT = 4,  // to a thunk or a constructor of an argument that is evaluated ahead of need
    WORTH_OF_THUNK = 32, // presumed of each thunk in a result that is used again, since its steps are not recorded
};
Step auto_call(Sharing *sharing, Shared *shared, const Value *arguments);
bool auto_adopt(Sharing *sharing, Shared *shared, const Prospect *prospect); // gives it a table with that mask
void auto_endow(Sharing *sharing, Shared *shared, double worth);             // with rules from a store
SharingVerdict auto_verdict(const Shared *shared);
void auto_tick(Sharing *sharing, bool collected); // whether the collector has run since the last

// The price of the work that has been done since this was last asked.
static inline double unbilled_work(Sharing *sharing)
{
    int64_t work = (int64_t)(sharing->counters->work - sharing->billed_work);
    sharing->billed_work = sharing->counters->work;
    return (double)(PRICE_OF_WORK * work);
}
