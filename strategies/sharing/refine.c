// `partial` and `ultimate`: top-down partial evaluation. A rule is derived by evaluating over fresh variables until
// there is a value or a variable is needed; each of its children carries on with one more thing known of that variable.
#include "strategies/sharing/state.h"

// What a rule's left-hand side says of a variable, as a graph. `nodes` gets the new variables and constructors.
static Value stand_in(Sharing *sharing, const Walk *walk, uint32_t variable, Value *nodes)
{
    const Rule *edge = sharing->edges->pdata[variable];
    if (edge && edge->edge != EDGE_OPEN)
        return walk->actuals[variable];
    if (nodes[variable])
        return nodes[variable];

    const Symbol *symbol = edge ? value_symbol(sharing->program->symbols, edge->key) : NULL;
    Node *node = symbol ? node_new(NODE_CONSTRUCTOR, symbol->id, symbol->arity) : node_new(NODE_VARIABLE, variable, 0);
    nodes[variable] = value_of_node(node);
    node->closed = symbol != NULL;
    for (uint32_t i = 0; symbol && i < symbol->arity; i++) {
        Value field = node->fields[i] = stand_in(sharing, walk, edge->parent->size + i, nodes);
        node->closed &= !value_is_node(field) || value_node(field)->closed;
    }
    return nodes[variable];
}

// The graph that `rule` starts from: its parent's body, with one more thing known.
static Value start_of(Sharing *sharing, const Walk *walk, const Rule *rule, Value *nodes)
{
    g_ptr_array_set_size(sharing->edges, 0);
    g_ptr_array_set_size(sharing->edges, rule->size);
    for (const Rule *edge = rule; edge->parent; edge = edge->parent) {
        if (!sharing->edges->pdata[edge->variable])
            sharing->edges->pdata[edge->variable] = (gpointer)edge;
    }
    const Rule *parent = rule->parent;
    for (uint32_t i = 0; i < (parent ? parent : rule)->size; i++)
        values_push(&sharing->stand_ins,
                    !parent || template_uses(parent->body, i) ? stand_in(sharing, walk, i, nodes) : NO_VALUE);
    Value graph = parent ? template_fill(&sharing->scanner, parent->body, sharing->stand_ins.items)
                         : value_build(walk->shared->plain, sharing->stand_ins.items);
    values_truncate(&sharing->stand_ins, 0);
    return graph;
}

static bool is_open_stand_in(Value node)
{
    return node && !value_node(node)->closed;
}

// An opened constructor that is still in the body becomes its variable again, so that no instance builds a copy.
static bool freeze_body(Sharing *sharing, Rule *rule, Value graph, const Value *nodes)
{
    for (uint32_t i = 0; i < rule->size; i++) {
        if (is_open_stand_in(nodes[i]))
            value_node(nodes[i])->head = NODE_HEAD(NODE_VARIABLE, i);
    }
    return body_freeze(sharing, graph, rule->spent, &rule->body);
}

// Lets a derivation's graph stand for its own call, so that no work is lost.
static void bind_variables(Derivation *derivation)
{
    for (uint32_t i = 0; i < derivation->walk->rule->size; i++) {
        if (is_open_stand_in(derivation->nodes[i]))
            node_redirect(value_node(derivation->nodes[i]), derivation->walk->actuals[i]);
        derivation->nodes[i] = NO_VALUE;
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

// `blocker` is the variable that `graph` needs, or NO_VALUE if the rule is to go no further.
static Step finish_rule(Sharing *sharing, Derivation *derivation, Value graph, Value blocker)
{
    Walk *walk = derivation->walk;
    Rule *rule = walk->rule;
    sharing->hooks--;
    derivation_end(sharing, rule);
    if (!derivation->open)
        rule->body = template_of_closed(graph);
    bool fits = !derivation->open ||
                (rule->level <= sharing->strategy.max_level && freeze_body(sharing, rule, graph, derivation->nodes));
    if (!derivation_keep(sharing, walk->shared, rule, fits)) {
        derivation_use(sharing, rule->cost, rule->level);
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
    if (stop == STOP_VARIABLE || stop == STOP_OPEN) {
        *next = finish_rule(sharing, derivation, graph, blocker ? value_resolve(blocker) : NO_VALUE);
        return true;
    }
    derivation_end(sharing, NULL);
    bind_variables(derivation);
    rule_store_abandon(sharing->store, derivation->walk->rule);
    return hook_give_up(sharing, stop, walk_end(sharing, derivation->walk, graph).value, next);
}

static Step derive(Sharing *sharing, Walk *walk)
{
    static const Hook hook = {derived_value, derivation_stopped};
    Rule *rule = walk->rule;
    if (!walk->derived) // now, since a derivation that takes in a loop may last as long as the run
        walk_book_savings(sharing, walk, rule->parent);
    rule->state = RULE_BUSY;
    Derivation *derivation = derivation_start(sharing, walk, rule->size);
    Value graph = start_of(sharing, walk, rule, derivation->nodes);
    for (uint32_t i = 0; i < rule->size; i++)
        derivation->open |= is_open_stand_in(derivation->nodes[i]);
    sharing->open = derivation->open;
    return hook_wait(sharing, graph, &hook, derivation);
}

// Notes what decides whether the function can move to tables, and how.
static void note_edge(Shared *shared, Edge edge)
{
    shared->needs_trie |= edge.kind == EDGE_OPEN;
    if (edge.variable < shared->plain->arity)
        shared->positions[edge.variable].reads++;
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
    note_edge(walk->shared, edge);
    walk->shared->needs_trie |= parent->waits == NO_VARIABLE && !value_is_evaluated(actual);
    Rule *rule = rule_store_find(sharing->store, parent, edge);
    if (!rule) {
        rule = rule_store_add(sharing->store, parent, edge, parent->size);
        rule->cost = parent->cost;
        rule->spent = parent->spent;
        rule->level = parent->level;
        Value *nodes = heap_allocate_small(rule->size * sizeof(Value));
        Value graph = start_of(sharing, walk, rule, nodes);
        walk->derived |= derivation_keep(sharing, walk->shared, rule, freeze_body(sharing, rule, graph, nodes));
    }
    if (rule->state == RULE_READY)
        walk->rule = rule;
}

// `partial` pins every static variable. The others pin the fields that a pattern has opened, or opening a constructor
// would share less than taking its key does.
static Step apply(Sharing *sharing, Walk *walk)
{
    uint32_t first = sharing->strategy.kind == STRATEGY_PARTIAL ? 0 : walk->shared->plain->arity;
    for (uint32_t i = first; i < walk->rule->size && template_delays(walk->rule->body); i++) {
        if (template_uses(walk->rule->body, i) && !is_dynamic(walk->shared, i))
            pin(sharing, walk, i);
    }
    return walk_apply(sharing, walk);
}

// Looks through `depth` more levels of records.
static bool holds_array(const Symbols *symbols, const Node *node, unsigned depth)
{
    for (uint32_t i = 0, size = node_size(symbols, node); i < size; i++) {
        Value field = value_resolve(node->fields[i]);
        bool is_record = depth > 0 && value_is(field, NODE_CONSTRUCTOR) && value_symbol(symbols, field)->siblings == 1;
        if (value_is(field, NODE_ARRAY) || (is_record && holds_array(symbols, value_node(field), depth - 1)))
            return true;
    }
    return false;
}

// Opening a constructor takes a rule for each field that is read, and keying it one. That is not worth it for a
// record of arrays.
bool is_worth_opening(const Symbols *symbols, const Node *node)
{
    const Symbol *symbol = symbols_get(symbols, node_number(node));
    bool is_record = symbol->siblings == 1 && symbol->notation != NOTATION_TUPLE;
    return !is_record || !holds_array(symbols, node, 1);
}

// How to tell the awaited variable's actual, which is evaluated, from others. The key is NO_KEY if there is no way.
static Edge edge_for(Sharing *sharing, const Rule *rule, Value actual)
{
    if (rule->opens && value_is(actual, NODE_CONSTRUCTOR)) {
        const Symbol *symbol = symbols_get(sharing->program->symbols, node_number(value_node(actual)));
        if (rule->size + symbol->arity < NO_VARIABLE && is_worth_opening(sharing->program->symbols, value_node(actual)))
            return (Edge){EDGE_OPEN, rule->waits, VALUE_ATOM(symbol->id), VALUE_ATOM(symbol->id)};
    }
    return (Edge){EDGE_KEY, rule->waits, key_if_closed(sharing, actual), actual};
}

// Moves on to the child that says more about the awaited variable. Returns false if there is to be none.
static bool refine(Sharing *sharing, Walk **walk)
{
    Rule *rule = (*walk)->rule;
    Value actual = (*walk)->actuals[rule->waits];
    Edge edge = is_dynamic((*walk)->shared, rule->waits) ? (Edge){0} : edge_for(sharing, rule, actual);
    if (!edge.key)
        return false;
    ++sharing->counters->work;
    Rule *child = rule_store_find(sharing->store, rule, edge);
    note_edge((*walk)->shared, edge);

    uint32_t fields = edge.kind == EDGE_OPEN ? node_size(sharing->program->symbols, value_node(actual)) : 0;
    *walk = walk_widen(*walk, rule->size + fields);
    for (uint32_t i = 0; i < fields; i++)
        (*walk)->actuals[rule->size + i] = value_node(actual)->fields[i];
    (*walk)->rule = child ? child : rule_store_add(sharing->store, rule, edge, rule->size + fields);
    return true;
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
            if (rule->state == RULE_FORK && sharing->nesting < sharing->most_nesting)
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
        if (refine(sharing, &walk))
            continue;
        if (rule->state == RULE_READY)
            return apply(sharing, walk);
        start_again(sharing, walk);
    }
}
