#include "rules/derived.h"

enum { FIRST_BUCKETS = 64 };

static void rehash(RuleStore *store, size_t bucket_count)
{
    Rule **old = store->buckets;
    size_t old_count = store->bucket_count;
    store->buckets = heap_allocate(bucket_count * sizeof(Rule *));
    store->bucket_count = bucket_count;
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            Rule *rule = old[i];
            Rule **bucket = &store->buckets[hash_words((uintptr_t)rule->parent, rule->key) & (bucket_count - 1)];
            old[i] = rule->next;
            rule->next = *bucket;
            *bucket = rule;
        }
    }
}

RuleStore *rule_store_new(uint64_t capacity)
{
    RuleStore *store = heap_allocate(sizeof *store);
    store->capacity = capacity;
    rehash(store, FIRST_BUCKETS);
    return store;
}

static Rule **bucket_of(const RuleStore *store, const Rule *rule)
{
    return &store->buckets[hash_words((uintptr_t)rule->parent, rule->key) & (store->bucket_count - 1)];
}

Rule *rule_store_add(RuleStore *store, Rule *parent, Edge edge, uint32_t size)
{
    if (store->population == store->bucket_count)
        rehash(store, 4 * store->bucket_count);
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

    Rule **bucket = bucket_of(store, rule);
    rule->next = *bucket;
    *bucket = rule;
    store->population++;
    if (parent)
        parent->children++;
    return rule;
}

static void unlink_rule(RuleStore *store, Rule **link)
{
    Rule *rule = *link;
    *link = rule->next;
    rule->next = NULL;
    rule->dropped = true;
    store->population--;
    store->count -= rule->state == RULE_READY || rule->state == RULE_REFUSED;
    if (rule->parent)
        rule->parent->children--;
}

// Drops a rule without children, and the forks that led to it alone.
static void drop_leaf(RuleStore *store, Rule *rule)
{
    do {
        Rule **link = bucket_of(store, rule);
        while (*link != rule)
            link = &(*link)->next;
        unlink_rule(store, link);
        rule = rule->parent;
    } while (rule && rule->state == RULE_FORK && rule->children == 0);
}

void rule_store_abandon(RuleStore *store, Rule *rule)
{
    rule->state = RULE_FORK;
    if (!rule->dropped && rule->children == 0)
        drop_leaf(store, rule);
}

static GPtrArray *select_rules(const RuleStore *store, bool (*wanted)(const Rule *))
{
    GPtrArray *rules = g_ptr_array_new();
    for (size_t i = 0; i < store->bucket_count; i++) {
        for (Rule *rule = store->buckets[i]; rule; rule = rule->next) {
            if (wanted(rule))
                g_ptr_array_add(rules, rule);
        }
    }
    return rules;
}

static bool is_droppable(const Rule *rule)
{
    return rule->children == 0 && (rule->state == RULE_READY || rule->state == RULE_REFUSED);
}

// A rule is worth what it has saved and would save once more, and less the longer it has lain idle.
static gint by_worth(gconstpointer left, gconstpointer right, gpointer data)
{
    const RuleStore *store = data;
    const Rule *rules[] = {*(Rule *const *)left, *(Rule *const *)right};
    double worth[2];
    for (unsigned i = 0; i < 2; i++) {
        double idle = (double)(store->clock - rules[i]->stamp) / (double)store->capacity;
        worth[i] = (rules[i]->cost + rule_savings(rules[i])) / (1 + idle * idle);
    }
    if (worth[0] != worth[1])
        return worth[0] < worth[1] ? -1 : 1;
    return (rules[0]->stamp > rules[1]->stamp) - (rules[0]->stamp < rules[1]->stamp);
}

// Drops half the leaves. Sweeps are spaced so that their cost is spread over the rules that they make room for.
static void sweep(RuleStore *store)
{
    g_autoptr(GPtrArray) leaves = select_rules(store, is_droppable);
    g_ptr_array_sort_with_data(leaves, by_worth, store);
    for (guint i = 0; i < (leaves->len + 1) / 2; i++)
        drop_leaf(store, leaves->pdata[i]);
    store->next_sweep = store->clock + store->bucket_count / FIRST_BUCKETS;
}

bool rule_store_settle(RuleStore *store, Rule *rule, RuleState state)
{
    rule->stamp = ++store->clock;
    if (store->count == store->capacity && store->clock >= store->next_sweep)
        sweep(store);
    if (store->count == store->capacity || rule->dropped)
        return false;
    store->count++;
    rule->state = state;
    return true;
}

void rule_store_drop(RuleStore *store, FunctionTest *unwanted, void *data)
{
    for (size_t i = 0; i < store->bucket_count; i++) {
        for (Rule **link = &store->buckets[i]; *link;) {
            if (unwanted(data, rule_function(*link)))
                unlink_rule(store, link);
            else
                link = &(*link)->next;
        }
    }
    if (store->population < FIRST_BUCKETS && store->bucket_count > FIRST_BUCKETS)
        rehash(store, FIRST_BUCKETS);
}

static bool is_ready(const Rule *rule)
{
    return rule->state == RULE_READY;
}

GPtrArray *rule_store_list(const RuleStore *store)
{
    return select_rules(store, is_ready);
}

Function *rule_function(const Rule *rule)
{
    while (rule->parent)
        rule = rule->parent;
    return (Function *)rule->key;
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
