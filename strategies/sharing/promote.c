// Under `partial` and `ultimate`, a function that is much used moves from its trie to flat tables.
//
// The trie has shown by then which arguments its calls read. If it has never opened one, tables share as much. If it
// has, keying them whole may share less, so tables are used only while nearly every call finds its row.
#include "strategies/sharing/state.h"

enum {
    RULES_BEFORE_TABLES = 1 << 16, // finished or not
    DEPTH_BEFORE_TABLES = 1 << 13, // unfinished ones, if they are the most: little is then lost with the trie
    CALLS_BEFORE_TABLES = 1 << 15,
    CALLS_PER_RULE = 16, // at the least, if arguments are to be keyed whole; half as many while they are
};

static uint64_t rules_begun(const Shared *shared)
{
    return shared->totals.rules + shared->unfinished;
}

// Tables key at once the static arguments that the trie has mostly read, and the others when a rule needs them. Rules
// that go to a file stay in the trie, whose order of reading is saved with them; so do those that are to be few.
static void promote(const Sharing *sharing, Shared *shared)
{
    uint32_t arity = shared->plain->arity;
    shared->stays_in_trie = arity > MOST_MASKED || sharing->is_persistent || sharing->strategy.max_rules != UNLIMITED;
    if (shared->stays_in_trie)
        return;
    uint64_t most = 0;
    for (uint32_t i = 0; i < arity; i++)
        most = MAX(most, MIN(shared->positions[i].reads, shared->totals.calls));
    for (uint32_t i = 0; i < arity; i++) {
        shared->statics |= is_dynamic(shared, i) ? 0 : MASK_OF(i);
        shared->eager |= 8 * shared->positions[i].reads > 7 * most ? MASK_OF(i) : 0;
    }
    shared->is_tabled = true;
    shared->keys_whole = shared->needs_trie;
}

static bool is_due(const Shared *shared)
{
    uint64_t calls = shared->totals.calls;
    bool is_deep = shared->unfinished >= MAX(DEPTH_BEFORE_TABLES, shared->totals.rules);
    return (calls >= CALLS_BEFORE_TABLES && calls >= CALLS_PER_RULE * rules_begun(shared)) ||
           ((is_deep || rules_begun(shared) >= RULES_BEFORE_TABLES) && !shared->needs_trie);
}

static bool mostly_hits(const Shared *shared)
{
    return 2 * shared->totals.calls >= CALLS_PER_RULE * rules_begun(shared);
}

static bool has_argument_to_open(const Sharing *sharing, Shared *shared, const Value *arguments)
{
    FOR_EACH_IN_MASK (i, sharing->strategy.depth > 0 ? shared->statics : 0) {
        Value argument = value_resolve(arguments[i]);
        if (!value_is(argument, NODE_CONSTRUCTOR) || (shared->whole && value_node(argument)->key == shared->whole))
            continue;
        if (is_worth_opening(sharing->program->symbols, value_node(argument)))
            return true;
        shared->whole = value_node(argument)->key;
    }
    return false;
}

G_GNUC_NO_INLINE static Step call_either(Sharing *sharing, Shared *shared, const Value *arguments)
{
    if (!shared->is_tabled && !shared->stays_in_trie && is_due(shared))
        promote(sharing, shared);
    if (shared->keys_whole && !mostly_hits(shared)) {
        shared->is_tabled = shared->keys_whole = false;
        shared->stays_in_trie = true;
    }
    if (shared->is_tabled && (shared->keys_whole || !has_argument_to_open(sharing, shared, arguments)))
        return tabled_call(sharing, shared, arguments);
    return refine_advance(sharing, walk_start(sharing, shared, arguments));
}

Step promote_call(Sharing *sharing, Shared *shared, const Value *arguments)
{
    if (shared->keys_whole && mostly_hits(shared))
        return tabled_call(sharing, shared, arguments);
    return call_either(sharing, shared, arguments);
}
