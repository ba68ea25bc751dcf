// Between flat tables and tries. Rules are listed and saved as tries, so rows are copied there; and `auto`, which walks
// no trie, looks among the rules that it has loaded.
#include "strategies/sharing/state.h"

enum { MOST_MATCHED = 64 }; // variables of a stored rule

// A row's keys become a path of forks. They say nothing of the order in which arguments are evaluated, so no walk
// passes them.
static void export_row(Sharing *sharing, const KeyValues *values, const RuleTable *table, uint32_t number)
{
    Shared *shared = table->owner;
    const RuleRow *row = row_at(table, number);
    Rule *rule = walk_root(sharing, shared);
    uint32_t index = 0;
    FOR_EACH_IN_MASK (i, table->mask) {
        Edge edge = {EDGE_KEY, i, row_key(table, row, index++), NO_VALUE};
        Rule *child = rule_store_find(sharing->store, rule, edge);
        edge.value = child ? NO_VALUE : key_values_get(values, edge.key);
        rule = child ? child : rule_store_add(sharing->store, rule, edge, rule->size);
    }
    if (rule->state == RULE_FORK && rule_store_settle(sharing->store, rule, RULE_READY)) {
        rule->body = row_body(row);
        rule->waits = row->waits == ROW_WAITS_FOR_NONE ? NO_VARIABLE : row->waits;
        rule->cost = row->cost;
        rule->level = row->level;
        rule->applied = true;
    }
    rule->uses = MAX(rule->uses, row_uses(table, number));
}

void rows_export(Sharing *sharing)
{
    if (sharing->rows == 0)
        return;
    KeyValues *values = key_values_new(sharing->keys);
    for (size_t i = 0; i < sharing->shared.count; i++) {
        for (const RuleTable *table = shared_at(sharing, i)->tables; table; table = table->next) {
            for (uint32_t number = 0; number < table->count; number++) {
                if (row_at(table, number)->state == ROW_READY)
                    export_row(sharing, values, table, number);
            }
        }
    }
    key_values_free(values);
}

typedef struct {
    Sharing *sharing;
    Value actuals[MOST_MATCHED];
} StoredMatch;

static Rule *match_below(StoredMatch *match, Rule *rule, uint64_t tested);

static Rule *match_child(StoredMatch *match, const Rule *rule, uint64_t tested, Edge edge)
{
    Rule *child = edge.key ? rule_store_find(match->sharing->store, rule, edge) : NULL;
    if (!child || child->size > MOST_MATCHED)
        return NULL;
    for (uint32_t i = rule->size; i < child->size; i++)
        match->actuals[i] = value_node(match->actuals[edge.variable])->fields[i - rule->size];
    return match_below(match, child, tested | (uint64_t)1 << edge.variable);
}

// The most specific rule that needs no more of the variables. It recurses once for each variable at most.
static Rule *match_below(StoredMatch *match, Rule *rule, uint64_t tested)
{
    Rule *found = NULL;
    for (uint32_t i = 0; !found && rule->children > 0 && i < rule->size; i++) {
        Value actual = match->actuals[i] = value_resolve(match->actuals[i]);
        if (tested >> i & 1 || !value_is_evaluated(actual))
            continue;
        Key key = value_is_ripe(actual) ? key_of(match->sharing, actual) : NO_KEY;
        Key head = value_is(actual, NODE_CONSTRUCTOR) ? VALUE_ATOM(node_number(value_node(actual))) : NO_KEY;
        found = match_child(match, rule, tested, (Edge){EDGE_KEY, i, key, actual});
        found = found ? found : match_child(match, rule, tested, (Edge){EDGE_PIN, i, key, actual});
        found = found ? found : match_child(match, rule, tested, (Edge){EDGE_OPEN, i, head, actual});
    }
    bool is_end = rule->waits == NO_VARIABLE || (rule->children == 0 && rule->cost > PRICE_OF_ROW);
    return found || rule->state != RULE_READY || !is_end ? found : rule;
}

Value rows_match_stored(Sharing *sharing, Lookup *call, double *cost)
{
    Shared *shared = call->shared;
    StoredMatch match = {.sharing = sharing};
    for (uint32_t i = 0; i < shared->plain->arity; i++)
        match.actuals[i] = call->arguments[i];
    Rule *rule = match_below(&match, walk_root(sharing, shared), 0);
    if (!rule)
        return NO_VALUE;
    *cost = rule->cost;
    rule->uses++;
    shared->totals.hits++;
    sharing->counters->hits++;
    book_savings(sharing, shared, rule->cost - 1);
    derivation_use(sharing, rule->cost, rule->level);
    return template_fill(&sharing->scanner, rule->body, match.actuals);
}
