// `partial` and `ultimate`: top-down partial evaluation. A rule is derived by evaluating over fresh variables until
// there is a value or a variable is needed; each of its children carries on with one more thing known of that variable.
#include "strategies/sharing/state.h"

enum {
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

// NO_KEY unless `value` is closed.
static Key key_if_closed(Sharing *sharing, Value value)
{
    bool doubtful =
        value_is_node(value) && !value_node(value)->closed && sharing->derivation && sharing->derivation->open;
    if (doubtful && !graph_is_closed(&sharing->scanner, value, reach_beyond(sharing, FREE_NODES)))
        return NO_KEY;
    return keys_of(sharing->keys, value);
}

static bool is_dynamic(const Shared *shared, uint32_t variable)
{
    return shared->dynamic && variable < shared->plain->arity && shared->dynamic[variable];
}

static Value variable_node(uint32_t number)
{
    return value_of_node(node_new(NODE_VARIABLE, number, 0));
}

// The graph that `rule` starts from, over new variables, which it puts in `variables`.
static Value start_of(Sharing *sharing, const Walk *walk, const Rule *rule, Value *variables)
{
    const Rule *parent = rule->parent;
    for (uint32_t i = 0; i < rule->size; i++) {
        if (!parent || i >= parent->size || (i != rule->variable && template_uses(parent->body, i)))
            variables[i] = variable_node(i);
    }
    if (!parent)
        return value_build(walk->shared->plain, variables);

    Value tested = walk->actuals[rule->variable];
    if (rule->edge == EDGE_OPEN)
        tested = value_build(value_symbol(sharing->program->symbols, tested), variables + parent->size);
    variables[rule->variable] = tested;
    Value graph = template_fill(&sharing->scanner, parent->body, variables);
    variables[rule->variable] = NO_VALUE;
    return graph;
}

static bool freeze_body(Sharing *sharing, Rule *rule, Value graph)
{
    size_t most = FREE_NODES + NODES_PER_STEP * (size_t)rule->spent;
    return template_make(&sharing->scanner, graph, most, reach_beyond(sharing, most), &rule->body);
}

// Lets a derivation's graph stand for its own call, so that no work is lost.
static void bind_variables(const Derivation *derivation)
{
    for (uint32_t i = 0; i < derivation->walk->rule->size; i++) {
        if (derivation->nodes[i])
            node_redirect(value_node(derivation->nodes[i]), derivation->walk->actuals[i]);
    }
}

// A body that only hands its variables on to a shared call is applied at once. Refining it would walk a loop that
// carries an argument again for each value; doing so for every tail call would lose what is known of the arguments.
static bool forwards(const Sharing *sharing, const Walk *walk, Value graph)
{
    const Rule *rule = walk->rule;
    graph = value_resolve(graph);
    if (!value_is(graph, NODE_THUNK))
        return false;
    const Symbols *symbols = sharing->program->symbols;
    const Shared *callee = g_hash_table_lookup(sharing->claims, value_symbol(symbols, graph)->function);
    return callee && (is_dynamic(walk->shared, rule->waits) || template_bare_call(symbols, rule->body));
}

// `blocker` is the variable that `graph` needs, or NO_VALUE if that is a value.
static Step finish_rule(Sharing *sharing, Derivation *derivation, Value graph, Value blocker)
{
    Walk *walk = derivation->walk;
    Rule *rule = walk->rule;
    sharing->hooks--;
    derivation_end(sharing, rule);
    if (!derivation->open)
        rule->body = template_of_closed(graph);
    bool fits = !derivation->open || (rule->level <= sharing->strategy.max_level && freeze_body(sharing, rule, graph));
    if (!derivation_keep(sharing, walk->shared, rule, fits)) {
        derivation_use(sharing, rule);
        bind_variables(derivation);
        return walk_end(sharing, walk, graph);
    }

    rule->waits = blocker ? (uint16_t)node_number(value_node(blocker)) : NO_VARIABLE;
    rule->opens = blocker && rule_depth(rule, rule->waits) < sharing->strategy.depth;
    rule->forwards = blocker && forwards(sharing, walk, graph);
    return refine_advance(sharing, walk);
}

static Step derived_value(Extension *extension, Value state, Value value)
{
    return finish_rule((Sharing *)extension, value_record(state), value, NO_VALUE);
}

static bool derivation_stopped(Extension *extension, Value state, Value graph, Stop stop, Value blocker, Step *next)
{
    Sharing *sharing = (Sharing *)extension;
    Derivation *derivation = value_record(state);
    if (stop == STOP_VARIABLE) {
        *next = finish_rule(sharing, derivation, graph, blocker);
        return true;
    }
    derivation_end(sharing, NULL);
    bind_variables(derivation);
    rule_store_abandon(sharing->store, derivation->walk->rule);
    return hook_give_up(sharing, stop, graph, next);
}

static Step derive(Sharing *sharing, Walk *walk)
{
    static const Hook hook = {derived_value, derivation_stopped};
    Rule *rule = walk->rule;
    rule->state = RULE_BUSY;
    Derivation *derivation = derivation_start(sharing, walk, rule->size);
    Value graph = start_of(sharing, walk, rule, derivation->nodes);
    for (uint32_t i = 0; i < rule->size; i++)
        derivation->open |= derivation->nodes[i] != NO_VALUE;
    return hook_wait(sharing, graph, &hook, derivation);
}

// Moves on to the rule with a static variable's actual filled in, though nothing has needed it yet. The thunks in the
// body that it closes are then shared by all instances.
static void pin(Sharing *sharing, Walk *walk, uint32_t variable)
{
    Rule *parent = walk->rule;
    Value actual = walk->actuals[variable] = value_resolve(walk->actuals[variable]);
    Edge edge = {EDGE_PIN, variable, key_if_closed(sharing, actual), actual};
    if (!edge.key)
        return;
    ++sharing->counters->work;
    Rule *rule = rule_store_find(sharing->store, parent, edge);
    if (!rule) {
        rule = rule_store_add(sharing->store, parent, edge, parent->size);
        rule->cost = parent->cost;
        rule->spent = parent->spent;
        rule->level = parent->level;
        Value graph = start_of(sharing, walk, rule, heap_allocate(rule->size * sizeof(Value)));
        walk->derived |= derivation_keep(sharing, walk->shared, rule, freeze_body(sharing, rule, graph));
    }
    if (rule->state == RULE_READY)
        walk->rule = rule;
}

static Step apply(Sharing *sharing, Walk *walk)
{
    for (uint32_t i = 0; walk->shared->dynamic && i < walk->rule->size && template_delays(walk->rule->body); i++) {
        if (template_uses(walk->rule->body, i) && !is_dynamic(walk->shared, i))
            pin(sharing, walk, i);
    }
    return walk_apply(sharing, walk);
}

// The child that says more about the awaited variable, whose actual is evaluated; NULL if there can be none.
static Rule *refine(Sharing *sharing, Walk **walk)
{
    Rule *rule = (*walk)->rule;
    Value actual = (*walk)->actuals[rule->waits];
    if (is_dynamic((*walk)->shared, rule->waits))
        return NULL;

    uint32_t size = rule->size;
    uint32_t fields = rule->opens && value_is(actual, NODE_CONSTRUCTOR)
                          ? node_size(sharing->program->symbols, value_node(actual))
                          : 0;
    Edge edge = {EDGE_KEY, rule->waits, NO_KEY, actual};
    if (fields > 0 && size + fields < NO_VARIABLE) {
        edge.kind = EDGE_OPEN;
        edge.key = edge.value = VALUE_ATOM(node_number(value_node(actual)));
        *walk = walk_widen(*walk, size + fields);
        for (uint32_t i = 0; i < fields; i++)
            (*walk)->actuals[size++] = value_node(actual)->fields[i];
    } else if (!(edge.key = key_if_closed(sharing, actual))) {
        return NULL;
    }
    ++sharing->counters->work;
    Rule *child = rule_store_find(sharing->store, rule, edge);
    return child ? child : rule_store_add(sharing->store, rule, edge, size);
}

// Goes back to the root, to derive the bodies of forks that came from a store.
static void start_again(Sharing *sharing, Walk *walk)
{
    walk->thorough = true;
    walk->rule = walk_root(sharing, walk->shared);
}

// Whether the walk may go through `rule` as it is.
static bool is_passable(const Walk *walk, const Rule *rule)
{
    return rule->state == RULE_READY || (rule->state == RULE_FORK && rule->waits != NO_VARIABLE && !walk->thorough);
}

Step refine_advance(Sharing *sharing, Walk *walk)
{
    for (;;) {
        Rule *rule = walk->rule;
        if (!is_passable(walk, rule)) {
            if (rule->parent && rule->parent->state != RULE_READY) {
                start_again(sharing, walk);
                continue;
            }
            if (rule->state == RULE_FORK && sharing->nesting < sharing->most_nesting && walk->shared->on)
                return derive(sharing, walk);
            if (rule->state == RULE_FORK)
                rule_store_abandon(sharing->store, rule);
            walk->rule = rule->parent;
            return walk->rule ? apply(sharing, walk) : walk_plainly(sharing, walk);
        }
        if (rule->waits == NO_VARIABLE || rule->forwards)
            return apply(sharing, walk);

        Value actual = walk->actuals[rule->waits] = value_resolve(walk->actuals[rule->waits]);
        if (!value_is_evaluated(actual))
            return walk_evaluate(sharing, walk, actual);
        Rule *child = refine(sharing, &walk);
        if (child)
            walk->rule = child;
        else if (rule->state == RULE_READY)
            return apply(sharing, walk);
        else
            start_again(sharing, walk);
    }
}
