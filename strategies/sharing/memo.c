// `memo`: whole calls. A call that has no rule runs with each argument behind a watch, which records in the trie that
// this argument was forced next, and its key. A lookup forces the arguments in the recorded order.
#include "graph/real.h"
#include "strategies/sharing/state.h"

void watch_prepare(Sharing *sharing)
{
    sharing->watch = program_add_function(sharing->program, "watch", WATCH_FIELDS, ORIGIN_INTERNAL, (Span){0});
    sharing->watch->body = expr_variable(sharing->program, sharing->watch->parameters[WATCH_ARGUMENT]);
    sharing->watch_head = NODE_HEAD(NODE_THUNK, sharing->watch->symbol->id);
}

static Edge edge_by(Sharing *sharing, const Walk *walk, uint32_t position, bool pinned)
{
    Value actual = value_resolve(walk->actuals[position]);
    ++sharing->counters->work;
    return (Edge){pinned ? EDGE_PIN : EDGE_KEY, position, keys_of(sharing->keys, actual), actual};
}

// Extends the record of a running call by one argument. A record that goes against the trie is given up.
static void record(Sharing *sharing, Walk *walk, uint32_t position, bool pinned)
{
    Rule *fork = walk->rule;
    walk->rule = NULL;
    if (!fork || fork->state != RULE_FORK ||
        (fork->waits != NO_VARIABLE && (fork->waits != position || fork->pins != pinned)))
        return;
    Edge edge = edge_by(sharing, walk, position, pinned);
    if (!edge.key)
        return;
    fork->waits = (uint16_t)position;
    fork->pins = pinned;
    Rule *child = rule_store_find(sharing->store, fork, edge);
    walk->rule = child ? child : rule_store_add(sharing->store, fork, edge, fork->size);
}

static Step watched_value(Extension *extension, Value state, Value value)
{
    Sharing *sharing = (Sharing *)extension;
    Value *watch = value_node(state)->fields;
    Derivation *derivation = value_record(watch[WATCH_OWNER]);
    uint32_t position = (uint32_t)value_small(watch[WATCH_POSITION]);
    sharing->hooks--;
    derivation->nodes[position] = watch[WATCH_ARGUMENT] = NO_VALUE;
    record(sharing, derivation->walk, position, false);
    return (Step){.value = value};
}

static bool watch_stopped(Extension *extension, Value state G_GNUC_UNUSED, Value graph, Stop stop,
                          Value blocker G_GNUC_UNUSED, Step *next)
{
    return hook_give_up((Sharing *)extension, stop, graph, next);
}

Step memo_watch(Sharing *sharing, const Value *arguments)
{
    static const Hook hook = {watched_value, watch_stopped};
    return hook_wait(sharing, arguments[WATCH_ARGUMENT], &hook,
                     value_node(value_build(sharing->watch->symbol, arguments)));
}

// Takes the watches off the arguments that were not forced.
static void unwatch(const Derivation *derivation)
{
    const Walk *walk = derivation->walk;
    for (uint32_t i = 0; i < walk->shared->plain->arity; i++) {
        if (derivation->nodes[i] && value_is(derivation->nodes[i], NODE_THUNK)) {
            Node *watch = value_node(derivation->nodes[i]);
            node_redirect(watch, walk->actuals[i]);
            watch->fields[WATCH_OWNER] = NO_VALUE;
        }
    }
}

static Step call_returned(Extension *extension, Value state, Value result)
{
    Sharing *sharing = (Sharing *)extension;
    Derivation *derivation = value_record(state);
    Walk *walk = derivation->walk;
    sharing->hooks--;
    unwatch(derivation);

    // A result with fields may hold the other arguments.
    bool has_fields = value_is_node(result) && !value_is_number(result);
    for (uint32_t i = 0; has_fields && i < walk->shared->plain->arity; i++) {
        if (derivation->nodes[i])
            record(sharing, walk, i, true);
    }

    Rule *rule = walk->rule && walk->rule->state == RULE_FORK && walk->rule->waits == NO_VARIABLE ? walk->rule : NULL;
    Rule unkept = {0};
    Rule *measured = rule ? rule : &unkept;
    derivation_end(sharing, measured);
    derivation_use(sharing, measured->cost, measured->level);
    if (rule) {
        rule->body = template_of_closed(result);
        rule->applied = derivation_keep(sharing, walk->shared, rule, true);
    }
    return walk_end(sharing, walk, result);
}

static bool call_stopped(Extension *extension, Value state, Value graph, Stop stop, Value blocker G_GNUC_UNUSED,
                         Step *next)
{
    Sharing *sharing = (Sharing *)extension;
    Derivation *derivation = value_record(state);
    Rule *fork = derivation->walk->rule;
    unwatch(derivation);
    derivation_end(sharing, NULL);
    if (fork && fork->state == RULE_FORK)
        rule_store_abandon(sharing->store, fork);
    return hook_give_up(sharing, stop, walk_end(sharing, derivation->walk, graph).value, next);
}

static Step run_watched(Sharing *sharing, Walk *walk)
{
    static const Hook hook = {call_returned, call_stopped};
    if (sharing->nesting >= sharing->most_nesting)
        return walk_plainly(sharing, walk);
    const Symbol *plain = walk->shared->plain;
    Derivation *derivation = derivation_start(sharing, walk, plain->arity);
    for (uint32_t i = 0; i < plain->arity; i++) {
        Value fields[] = {walk->actuals[i], value_of_record(derivation), value_of_small(i)};
        derivation->nodes[i] = value_build(sharing->watch->symbol, fields);
    }
    walk->rule = walk_root(sharing, walk->shared);
    return hook_wait(sharing, value_build(plain, derivation->nodes), &hook, derivation);
}

Step memo_advance(Sharing *sharing, Walk *walk)
{
    for (Rule *rule = walk->rule; rule; rule = walk->rule) {
        if (rule->state == RULE_READY)
            return walk_apply(sharing, walk);
        if (rule->waits == NO_VARIABLE)
            break;
        Value actual = value_resolve(walk->actuals[rule->waits]);
        if (!rule->pins && !value_is_evaluated(actual))
            return walk_evaluate(sharing, walk, actual);
        walk->rule = rule_store_find(sharing->store, rule, edge_by(sharing, walk, rule->waits, rule->pins));
    }
    return run_watched(sharing, walk);
}

Step memo_call(Sharing *sharing, Shared *shared, const Value *arguments)
{
    return memo_advance(sharing, walk_start(sharing, shared, arguments));
}
