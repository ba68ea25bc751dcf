#include "strategies/sharing/onlooker.h"

#include "strategies/machine/snapshot.h"
#include "strategies/sharing/state.h"

enum { MOST_SEARCHED = 256 }; // nodes of a call's arguments

// It is a root of the heap.
struct Onlooker {
    Machine *machine;
    Sharing *sharing; // NULL if the strategy derives no rules
    Step (*call)(Sharing *sharing, Shared *shared, const Value *arguments);
    Values calls; // pairs of a depth and the call that was last taken over there, the deepest last
    ReuseListener *listener;
    void *data;
};

static Value call_of(const Shared *shared, const Value *arguments)
{
    return value_build(shared->totals.function->symbol, arguments);
}

static Step note_call(Sharing *sharing, Shared *shared, const Value *arguments)
{
    Values *calls = &sharing->onlooker->calls;
    intptr_t depth = (intptr_t)machine_depth(sharing->machine);
    while (calls->count > 0 && value_small(calls->items[calls->count - 2]) >= depth)
        values_truncate(calls, calls->count - 2);
    values_push(calls, value_of_small(depth));
    values_push(calls, call_of(shared, arguments));
    return sharing->onlooker->call(sharing, shared, arguments);
}

Onlooker *onlooker_new(Machine *machine, ReuseListener *listener, void *data)
{
    Onlooker *onlooker = heap_allocate_root(sizeof *onlooker);
    Sharing *sharing = (Sharing *)machine_extension(machine);
    *onlooker = (Onlooker){machine, sharing, .listener = listener, .data = data};
    if (sharing) {
        onlooker->call = sharing->call;
        sharing->call = note_call;
        sharing->onlooker = onlooker;
    }
    return onlooker;
}

void onlooker_free(Onlooker *onlooker)
{
    if (onlooker->sharing) {
        onlooker->sharing->call = onlooker->call;
        onlooker->sharing->onlooker = NULL;
    }
    heap_free_root(onlooker);
}

void onlooker_see_rule(Sharing *sharing, const Walk *walk, const Rule *rule)
{
    const Onlooker *onlooker = sharing->onlooker;
    if (rule->state == RULE_READY)
        onlooker->listener(onlooker->data, call_of(walk->shared, walk->actuals), rule, rule->level);
}

void onlooker_see_row(Sharing *sharing, const Shared *shared, const Value *arguments, uint32_t level)
{
    sharing->onlooker->listener(sharing->onlooker->data, call_of(shared, arguments), NULL, level);
}

static bool is_in_arguments(const Symbols *symbols, Value call, Value wanted)
{
    Value queue[MOST_SEARCHED] = {call};
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        const Node *node = value_node(queue[next]);
        for (uint32_t i = 0; i < node_size(symbols, node); i++) {
            Value field = value_resolve(node->fields[i]);
            if (field == wanted)
                return true;
            if (value_is(field, NODE_CONSTRUCTOR) && count < MOST_SEARCHED)
                queue[count++] = field;
        }
    }
    return false;
}

// A hook waits either for what its call has become, or for a part of the call's arguments.
static Value read_hook(void *data, Step waiting, size_t depth)
{
    const Onlooker *onlooker = data;
    Sharing *sharing = onlooker->sharing;
    if (waiting.hook == &walk_waiting) {
        const Walk *walk = value_record(waiting.state);
        if (!walk->derived || walk->rule->state != RULE_READY)
            return call_of(walk->shared, walk->actuals);
        uint64_t work = sharing->counters->work;
        Value graph = template_fill(&sharing->scanner, walk->rule->body, walk->actuals);
        sharing->counters->work = work;
        return graph;
    }
    const Values *calls = &onlooker->calls;
    size_t low = 0;
    for (size_t high = calls->count / 2; low < high;) {
        size_t middle = (low + high) / 2;
        if (value_small(calls->items[2 * middle]) < (intptr_t)depth)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_call = 2 * low < calls->count && value_small(calls->items[2 * low]) == (intptr_t)depth &&
                   is_in_arguments(sharing->program->symbols, calls->items[2 * low + 1], value_resolve(waiting.value));
    return is_call ? calls->items[2 * low + 1] : waiting.value;
}

void onlooker_snapshot(Onlooker *onlooker, Value running, Values *pairs)
{
    machine_snapshot(onlooker->machine, running, read_hook, onlooker, pairs);
    const Derivation *derivation = onlooker->sharing ? onlooker->sharing->derivation : NULL;
    for (; derivation; derivation = derivation->outer) {
        for (uint32_t i = 0; derivation->open && i < derivation->walk->rule->size; i++) {
            if (derivation->nodes[i] && value_is(derivation->nodes[i], NODE_VARIABLE)) {
                values_push(pairs, derivation->nodes[i]);
                values_push(pairs, derivation->walk->actuals[i]);
            }
        }
    }
}
