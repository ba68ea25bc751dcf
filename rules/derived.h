// Derived rules: for each function a trie, whose edges say what is known of a call's arguments.
//
// A rule's variables are the function's arguments, followed by the fields of each constructor opened on the way to it.
// Dropping a rule may cost steps but never changes a result, so callers treat a miss as normal; a dropped rule stays
// valid for whoever still holds it. Stores and rules live in the collected heap.
#pragma once
#include "graph/keys.h"
#include "graph/template.h"
#include "rules/program.h"

enum { NO_VARIABLE = UINT16_MAX };

typedef enum {
    EDGE_ROOT, // the key is the function
    EDGE_OPEN, // the variable has this constructor, whose fields are new variables
    EDGE_KEY,  // the variable, evaluated, has this key
    EDGE_PIN,  // the variable has this key as it stands, and is not evaluated
} EdgeKind;

typedef struct {
    EdgeKind kind;
    uint32_t variable;
    Key key;
    Value value; // one that has the key, for listing; for EDGE_OPEN the constructor's atom
} Edge;

typedef enum {
    RULE_FORK, // no body: it only leads to its children
    RULE_BUSY, // being derived
    RULE_READY,
    RULE_REFUSED, // too large, or of too high a level
} RuleState;

// Each rule holds its own children, a few as a list and more in buckets. One table for all would send every lookup,
// and the collector, to a cold part of memory.
typedef struct Rule {
    Key key;
    struct Rule *next; // among its siblings, or those in its bucket
    union {
        struct Rule *first;
        struct RuleBuckets *buckets;
    };
    uint16_t variable; // of its edge
    uint16_t waits;    // the variable that its body needs next, or NO_VARIABLE
    uint16_t size;     // how many variables it has
    uint8_t edge : 2, state : 2;
    bool has_buckets : 1;
    bool opens : 1;    // the awaited variable lies within the depth that a pattern may open
    bool forwards : 1; // its body is applied without waiting
    bool pins : 1;     // of a fork: its children are told apart without evaluating
    bool applied : 1;  // it or a descendant has answered a call
    bool fruitful : 1; // a later call has gained by coming this way
    bool dropped : 1;

    Template body;
    double cost;   // the level-0 steps that it stands for
    uint64_t uses; // calls that it answered after the one that derived it
    struct Rule *parent;
    Value tested;
    uint32_t stamp; // when it was last derived or used
    uint32_t level, children;
    uint32_t spent; // steps on it and its ancestors, outside nested derivations
} Rule;

// Their number is prime, so that keys in a row fall in a row and yet no stride crowds them.
typedef struct RuleBuckets {
    size_t count;
    Rule *first[];
} RuleBuckets;

typedef struct {
    Rule top;                 // its children are the roots
    uint64_t count, capacity; // of the rules that are ready or refused
    uint64_t clock, next_sweep;
} RuleStore;

RuleStore *rule_store_new(uint64_t capacity);

static inline Edge edge_to_root(const Function *function)
{
    return (Edge){EDGE_ROOT, 0, (Key)function, NO_VALUE};
}

// `parent` is NULL for a root.
static inline Rule *rule_store_find(const RuleStore *store, const Rule *parent, Edge edge)
{
    parent = parent ? parent : &store->top;
    Rule *rule = parent->has_buckets ? parent->buckets->first[edge.key % parent->buckets->count] : parent->first;
    while (rule && (rule->key != edge.key || rule->edge != edge.kind || rule->variable != edge.variable))
        rule = rule->next;
    return rule;
}

// Adds a fork with `size` variables.
Rule *rule_store_add(RuleStore *store, Rule *parent, Edge edge, uint32_t size);

// Makes a busy rule or a fork ready or refused. A full store first drops its least useful rules; if it finds none to
// drop, it returns false and leaves the rule as it is.
bool rule_store_settle(RuleStore *store, Rule *rule, RuleState state);

// Gives up a busy rule.
void rule_store_abandon(RuleStore *store, Rule *rule);

// Drops all the rules of a function.
void rule_store_drop(RuleStore *store, const Function *function);

// The rules that are ready, in no order. The array keeps them alive only while the store is not changed.
GPtrArray *rule_store_list(const RuleStore *store);

Function *rule_function(const Rule *rule);

// An instance of the rule's body, over new variable nodes.
Value rule_open_body(const Symbols *symbols, const Rule *rule);

// How many constructors lie above a variable in the rule's left-hand side.
uint32_t rule_depth(const Rule *rule, uint32_t variable);

// The level-0 steps that its uses have saved.
static inline double rule_savings(const Rule *rule)
{
    return (double)rule->uses * MAX(rule->cost - 1, 0);
}
