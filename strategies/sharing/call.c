// Walks and derivations: the bookkeeping that all the sharing strategies have in common.
#include <string.h>

#include "strategies/sharing/state.h"

enum {
    ROOM_FOR_FIELDS = 2,

    // A body may have this many open nodes, and a few more for each step spent on it. Copying larger ones would make
    // the work grow faster than the steps.
    FREE_NODES = 32,
    NODES_PER_STEP = 4,

    // A scan may go further, to find a large graph closed. Those that fail are paid from a fund that grows with the
    // steps.
    FIRST_FUND = 1 << 16,
};

static size_t reach_beyond(const Sharing *sharing, size_t nodes)
{
    uint64_t fund = FIRST_FUND + NODES_PER_STEP * machine_steps(sharing->machine);
    return nodes + (fund - MIN(fund, sharing->scanner.wasted)) / 2;
}

bool is_surely_closed(Sharing *sharing, Value value)
{
    bool doubtful = value_is_node(value) && !value_node(value)->closed && sharing->open;
    return !doubtful || graph_is_closed(&sharing->scanner, value, reach_beyond(sharing, FREE_NODES));
}

Key key_if_closed(Sharing *sharing, Value value)
{
    return is_surely_closed(sharing, value) ? keys_of(sharing->keys, value) : NO_KEY;
}

bool body_freeze(Sharing *sharing, Value graph, uint64_t spent, Template *body)
{
    size_t most = FREE_NODES + NODES_PER_STEP * (size_t)spent;
    return template_make(&sharing->scanner, graph, most, reach_beyond(sharing, most), body);
}

static Walk *walk_new(uint32_t capacity)
{
    Walk *walk = record_new(sizeof(Walk) + capacity * sizeof(Value));
    walk->capacity = capacity;
    return walk;
}

Rule *walk_root(Sharing *sharing, Shared *shared)
{
    if (!shared->root || shared->root->dropped) {
        Edge edge = edge_to_root(shared->totals.function);
        shared->root = rule_store_find(sharing->store, NULL, edge);
        if (!shared->root)
            shared->root = rule_store_add(sharing->store, NULL, edge, shared->plain->arity);
    }
    return shared->root;
}

Walk *walk_start(Sharing *sharing, Shared *shared, const Value *arguments)
{
    uint32_t arity = shared->plain->arity;
    Walk *walk = g_steal_pointer(&sharing->spare);
    if (!walk || walk->capacity < arity)
        walk = walk_new(arity + ROOM_FOR_FIELDS);
    walk->shared = shared;
    walk->rule = walk_root(sharing, shared);
    walk->derived = walk->booked = walk->thorough = false;
    for (uint32_t i = 0; i < arity; i++)
        walk->actuals[i] = arguments[i];
    return walk;
}

Walk *walk_widen(Walk *walk, uint32_t size)
{
    if (size <= walk->capacity)
        return walk;
    uint32_t capacity = size + size / 2;
    Walk *wider = walk_new(capacity);
    memcpy(wider, walk, sizeof(Walk) + walk->capacity * sizeof(Value));
    wider->capacity = capacity;
    return wider;
}

Step walk_end(Sharing *sharing, Walk *walk, Value result)
{
    for (uint32_t i = 0; i < walk->capacity; i++)
        walk->actuals[i] = NO_VALUE;
    walk->rule = NULL;
    sharing->spare = walk;
    return (Step){.value = result};
}

Step walk_plainly(Sharing *sharing, Walk *walk)
{
    return walk_end(sharing, walk, value_build(walk->shared->plain, walk->actuals));
}

// The first call to use a rule only gets back the steps that were spent deriving it.
void walk_book_savings(Sharing *sharing, Walk *walk, Rule *rule)
{
    for (; rule && !rule->applied; rule = rule->parent)
        rule->applied = true;
    if (G_UNLIKELY(sharing->onlooker) && rule && !walk->booked)
        onlooker_see_rule(sharing, walk, rule);
    if (rule && rule->cost > 1 && !walk->booked)
        book_savings(sharing, walk->shared, rule->cost - 1);
    walk->booked = true;
}

Step walk_apply(Sharing *sharing, Walk *walk)
{
    Rule *rule = walk->rule;
    derivation_use(sharing, rule->cost, rule->level);
    rule->stamp = (uint32_t)sharing->store->clock;
    if (!walk->derived && (rule->cost > 1 || rule->waits == NO_VARIABLE)) {
        rule->uses++;
        walk->shared->totals.hits++;
        sharing->counters->hits++;
    }
    walk_book_savings(sharing, walk, rule);
    return walk_end(sharing, walk, template_fill(&sharing->scanner, rule->body, walk->actuals));
}

bool hook_give_up(Sharing *sharing, Stop stop, Value graph, Step *next)
{
    *next = (Step){.value = graph};
    return --sharing->hooks <= sharing->recall_floor && stop == STOP_RECALL;
}

static Step argument_evaluated(Extension *extension, Value state, Value value G_GNUC_UNUSED)
{
    Sharing *sharing = (Sharing *)extension;
    sharing->hooks--;
    return sharing->advance(sharing, value_record(state));
}

static bool argument_stopped(Extension *extension, Value state, Value value G_GNUC_UNUSED, Stop stop,
                             Value blocker G_GNUC_UNUSED, Step *next)
{
    Sharing *sharing = (Sharing *)extension;
    Walk *walk = value_record(state);
    Value call = value_build(walk->shared->totals.function->symbol, walk->actuals);
    return hook_give_up(sharing, stop, walk_end(sharing, walk, call).value, next);
}

const Hook walk_waiting = {argument_evaluated, argument_stopped};

Step walk_evaluate(Sharing *sharing, Walk *walk, Value actual)
{
    return hook_wait(sharing, actual, &walk_waiting, walk);
}

Derivation *derivation_start(Sharing *sharing, Walk *walk, uint32_t nodes)
{
    Derivation *derivation = record_new(sizeof(Derivation) + nodes * sizeof(Value));
    derivation->outer = sharing->derivation;
    derivation->walk = walk;
    derivation->started = machine_steps(sharing->machine);
    walk->derived = true;
    derivation->was_open = sharing->open;
    sharing->derivation = derivation;
    sharing->nesting++;
    walk->shared->unfinished++;
    return derivation;
}

void derivation_end(Sharing *sharing, Rule *rule)
{
    Derivation *derivation = sharing->derivation;
    uint64_t steps = machine_steps(sharing->machine) - derivation->started;
    sharing->derivation = g_steal_pointer(&derivation->outer);
    sharing->open = derivation->was_open;
    sharing->nesting--;
    derivation->walk->shared->unfinished--;
    if (!rule)
        return;
    if (sharing->derivation)
        sharing->derivation->nested += steps;

    // A fork stands for the call alone. The parent of any other is the rule whose body this one carries on.
    static const Rule call = {.cost = 1};
    const Rule *parent = rule->parent && rule->parent->state == RULE_READY ? rule->parent : &call;
    uint64_t own = steps - derivation->nested;
    rule->cost = MIN(parent->cost + (double)own + derivation->used, HIGHEST_COST);
    rule->spent = (uint32_t)MIN(parent->spent + own, UINT32_MAX);
    rule->level = MAX(parent->level, derivation->level + 1);
}

bool derivation_keep(Sharing *sharing, Shared *shared, Rule *rule, bool fits)
{
    bool ready = fits && rule->level <= sharing->strategy.max_level;
    if (!rule_store_settle(sharing->store, rule, ready ? RULE_READY : RULE_REFUSED)) {
        rule_store_abandon(sharing->store, rule);
        ready = false;
    }
    if (!ready) {
        rule->body = (Template){0};
        return false;
    }
    shared->totals.rules++;
    sharing->counters->rules++;
    sharing->counters->levels = MAX(sharing->counters->levels, rule->level);
    return true;
}
