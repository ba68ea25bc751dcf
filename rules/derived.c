#include "rules/derived.h"

enum { LONGEST_LIST = 4, GROWTH = 3, RULES_PER_SWEEP_STEP = 16, SAMPLE_SIZE = 1024 };

RuleStore *rule_store_new(uint64_t capacity)
{
    RuleStore *store = heap_allocate(sizeof *store);
    store->capacity = capacity;
    return store;
}

static Rule *holder_of(RuleStore *store, const Rule *rule)
{
    return rule->parent ? rule->parent : &store->top;
}

static Rule **list_for(Rule *holder, Key key)
{
    return holder->has_buckets ? &holder->buckets->first[key % holder->buckets->count] : &holder->first;
}

static void link_child(Rule *holder, Rule *rule)
{
    Rule **list = list_for(holder, rule->key);
    rule->next = *list;
    *list = rule;
}

static void add_children(const Rule *holder, GPtrArray *rules)
{
    Rule *const *lists = holder->has_buckets ? holder->buckets->first : &holder->first;
    for (size_t i = 0; i < (holder->has_buckets ? holder->buckets->count : 1); i++) {
        for (Rule *rule = lists[i]; rule; rule = rule->next)
            g_ptr_array_add(rules, rule);
    }
}

static size_t prime_from(size_t number)
{
    number |= 1;
    for (size_t divisor = 3; divisor * divisor <= number; divisor += 2) {
        if (number % divisor == 0) {
            number += 2;
            divisor = 1;
        }
    }
    return number;
}

static void spread_children(Rule *holder)
{
    size_t count = prime_from((size_t)GROWTH * holder->children);
    RuleBuckets *buckets = heap_allocate_small(sizeof *buckets + count * sizeof(Rule *));
    buckets->count = count;
    g_autoptr(GPtrArray) children = g_ptr_array_sized_new(holder->children);
    add_children(holder, children);
    holder->buckets = buckets;
    holder->has_buckets = true;
    for (guint i = 0; i < children->len; i++)
        link_child(holder, children->pdata[i]);
}

Rule *rule_store_add(RuleStore *store, Rule *parent, Edge edge, uint32_t size)
{
    Rule *rule = heap_allocate_small(sizeof *rule);
    rule->parent = parent;
    rule->key = edge.key;
    rule->tested = edge.value;
    rule->edge = edge.kind;
    rule->variable = (uint16_t)edge.variable;
    rule->waits = NO_VARIABLE;
    rule->size = (uint16_t)size;
    rule->dropped = parent && parent->dropped;
    if (rule->dropped)
        return rule;

    Rule *holder = holder_of(store, rule);
    if (holder->children == (holder->has_buckets ? holder->buckets->count : LONGEST_LIST))
        spread_children(holder);
    link_child(holder, rule);
    holder->children++;
    return rule;
}

static void mark_dropped(RuleStore *store, Rule *rule)
{
    store->count -= rule->state == RULE_READY || rule->state == RULE_REFUSED;
    rule->dropped = true;
    rule->tested = NO_VALUE;
    rule->next = rule->first = NULL;
    rule->has_buckets = false;
}

static void unlink_child(Rule *holder, const Rule *rule)
{
    Rule **link = list_for(holder, rule->key);
    while (*link != rule)
        link = &(*link)->next;
    *link = rule->next;
    holder->children--;
}

// Drops a rule without children, and the forks that led to it alone.
static void drop_leaf(RuleStore *store, Rule *rule)
{
    do {
        unlink_child(holder_of(store, rule), rule);
        mark_dropped(store, rule);
        rule = rule->parent;
    } while (rule && rule->state == RULE_FORK && rule->children == 0);
}

void rule_store_abandon(RuleStore *store, Rule *rule)
{
    rule->state = RULE_FORK;
    if (!rule->dropped && rule->children == 0)
        drop_leaf(store, rule);
}

// Lists the rules below `holder` that are `wanted`, or all if that is NULL. It goes depth first, since a rule mostly
// lies near its parent in memory.
static GPtrArray *descendants_of(const Rule *holder, bool (*wanted)(const Rule *))
{
    GPtrArray *rules = g_ptr_array_new();
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    add_children(holder, pending);
    while (pending->len > 0) {
        Rule *rule = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        if (!wanted || wanted(rule))
            g_ptr_array_add(rules, rule);
        add_children(rule, pending);
    }
    return rules;
}

static bool is_droppable(const Rule *rule)
{
    return rule->children == 0 && (rule->state == RULE_READY || rule->state == RULE_REFUSED);
}

// A rule is worth what it has saved and would save once more, and less the longer it has lain idle.
static double worth_of(const RuleStore *store, const Rule *rule)
{
    double idle = (double)((uint32_t)store->clock - rule->stamp) / (double)store->capacity;
    return (rule->cost + rule_savings(rule)) / (1 + idle * idle);
}

static gint by_worth(gconstpointer first, gconstpointer second, gpointer store)
{
    const Rule *left = *(Rule *const *)first;
    const Rule *right = *(Rule *const *)second;
    double difference = worth_of(store, left) - worth_of(store, right);
    if (difference == 0)
        difference = (double)left->stamp - (double)right->stamp;
    return (difference > 0) - (difference < 0);
}

// The median of an even sample. Sorting millions of rules would miss the cache at each comparison.
static Rule *middling_rule(RuleStore *store, const GPtrArray *rules)
{
    g_autoptr(GPtrArray) sample = g_ptr_array_new();
    for (guint i = 0; i < rules->len; i += rules->len / SAMPLE_SIZE + 1)
        g_ptr_array_add(sample, rules->pdata[i]);
    g_ptr_array_sort_with_data(sample, by_worth, store);
    return sample->len > 0 ? sample->pdata[(sample->len - 1) / 2] : NULL;
}

// Drops about half the leaves. Sweeps are spaced so that their cost is spread over the rules that they make room for.
static void sweep(RuleStore *store)
{
    g_autoptr(GPtrArray) leaves = descendants_of(&store->top, is_droppable);
    store->next_sweep = store->clock + store->count / RULES_PER_SWEEP_STEP;
    Rule *middling = middling_rule(store, leaves);
    for (guint i = 0, dropped = 0; i < leaves->len && 2 * dropped < leaves->len; i++) {
        if (by_worth(&leaves->pdata[i], &middling, store) <= 0) {
            drop_leaf(store, leaves->pdata[i]);
            dropped++;
        }
    }
}

bool rule_store_settle(RuleStore *store, Rule *rule, RuleState state)
{
    rule->stamp = (uint32_t)++store->clock;
    if (store->count == store->capacity && store->clock >= store->next_sweep)
        sweep(store);
    if (store->count == store->capacity || rule->dropped)
        return false;
    store->count++;
    rule->state = state;
    return true;
}

void rule_store_drop(RuleStore *store, const Function *function)
{
    Rule *root = rule_store_find(store, NULL, edge_to_root(function));
    if (!root)
        return;
    g_autoptr(GPtrArray) rules = descendants_of(root, NULL);
    unlink_child(&store->top, root);
    mark_dropped(store, root);
    for (guint i = 0; i < rules->len; i++)
        mark_dropped(store, rules->pdata[i]);
}

static bool is_ready(const Rule *rule)
{
    return rule->state == RULE_READY;
}

GPtrArray *rule_store_list(const RuleStore *store)
{
    return descendants_of(&store->top, is_ready);
}

Function *rule_function(const Rule *rule)
{
    while (rule->parent)
        rule = rule->parent;
    return (Function *)rule->key;
}

Value rule_open_body(const Symbols *symbols, const Rule *rule)
{
    Value *variables = heap_allocate(rule->size * sizeof(Value));
    for (uint32_t i = 0; i < rule->size; i++)
        variables[i] = value_of_node(node_new(NODE_VARIABLE, i, 0));
    uint64_t work = 0;
    Scanner scanner = {.symbols = symbols, .work = &work};
    return template_fill(&scanner, rule->body, variables);
}

uint32_t rule_depth(const Rule *rule, uint32_t variable)
{
    uint32_t depth = 0;
    for (; rule->parent; rule = rule->parent) {
        if (variable >= rule->parent->size) {
            depth++;
            variable = rule->variable;
        }
    }
    return depth;
}
