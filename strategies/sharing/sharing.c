// Setting a machine up to share, and what it reports.
#include <string.h>

#include "rules/lower.h"
#include "strategies/sharing/state.h"

// Unless told otherwise, rules and derivations in progress may each fill a part of the memory allowed.
enum { MEMORY_PER_RULE = 1024, MEMORY_PER_NESTING = 2048, MEMORY_PER_KEY = 512 };

static void *claim(Extension *extension, Function *function)
{
    Sharing *sharing = (Sharing *)extension;
    const bool *dynamic;
    if (function == sharing->watch)
        return sharing;
    if (!selection_includes(sharing->selection, function, &dynamic))
        return NULL;

    Shared *shared = heap_allocate(sizeof *shared);
    values_push(&sharing->shared, value_of_record(shared));
    g_hash_table_insert(sharing->claims, function, shared);
    shared->totals.function = function;
    shared->plain = lower_plain_twin(sharing->program, function)->symbol;
    shared->dynamic = dynamic;
    shared->on = sharing->strategy.kind != STRATEGY_AUTO || sharing->trials.credit > 0;
    return shared;
}

static Step call(Extension *extension, void *claimed, const Value *arguments)
{
    Sharing *sharing = (Sharing *)extension;
    if (claimed == sharing)
        return memo_watch(sharing, arguments);
    Shared *shared = claimed;
    if (!shared->on) {
        machine_intercept(sharing->machine, shared->totals.function, false);
        return (Step){.value = value_build(shared->plain, arguments)};
    }
    shared->totals.calls++;
    return sharing->advance(sharing, walk_start(sharing, shared, arguments));
}

// Rules and derivations may hold data that lazy evaluation would let go, and must not make a run fail for that.
static bool give_way(Sharing *sharing)
{
    if (heap_survivors() <= machine_limits(sharing->machine)->memory / 2)
        return false;
    for (size_t i = 0; i < sharing->shared.count; i++)
        sharing_forget(sharing, value_record(sharing->shared.items[i]));
    keys_forget(sharing->keys);
    return sharing->hooks > 0;
}

void sharing_forget(Sharing *sharing, Shared *shared)
{
    rule_store_drop(sharing->store, shared->totals.function);
    shared->root = NULL;
    shared->held = 0;
    memset(shared->tallies, 0, sizeof shared->tallies);
}

static bool tick(Extension *extension)
{
    Sharing *sharing = (Sharing *)extension;
    if (keys_size(sharing->keys) > machine_limits(sharing->machine)->memory / MEMORY_PER_KEY)
        keys_forget(sharing->keys);
    bool collected = sharing->collections != heap_collections();
    sharing->collections = heap_collections();
    return (collected && give_way(sharing)) || auto_tick(sharing, collected);
}

static void free_sharing(Extension *extension)
{
    Sharing *sharing = (Sharing *)extension;
    selection_free(sharing->selection);
    g_hash_table_unref(sharing->claims);
    g_ptr_array_unref(sharing->edges);
    keys_free(sharing->keys);
    scanner_clear(&sharing->scanner);
    heap_free_root(sharing);
}

bool sharing_attach(Machine *machine, const Strategy *strategy, GError **error)
{
    Program *program = machine_program(machine);
    Selection *selection = selection_new(program, strategy, error);
    if (!selection)
        return false;
    if (strategy->kind < STRATEGY_MEMO) {
        selection_free(selection);
        return true;
    }

    uint64_t memory = machine_limits(machine)->memory;
    Counters *counters = machine_counters(machine);
    Sharing *sharing = heap_allocate_root(sizeof *sharing);
    *sharing = (Sharing){
        .extension = {claim, call, tick, free_sharing},
        .machine = machine,
        .program = program,
        .counters = counters,
        .strategy = *strategy,
        .advance = strategy->kind == STRATEGY_MEMO ? memo_advance : refine_advance,
        .selection = selection,
        .claims = g_hash_table_new(NULL, NULL),
        .edges = g_ptr_array_new(),
        .store = rule_store_new(strategy->max_rules == UNLIMITED ? memory / MEMORY_PER_RULE : strategy->max_rules),
        .keys = keys_new(program->symbols, &program->keys_issued, &counters->work),
        .scanner = {.symbols = program->symbols, .work = &counters->work},
        .trials = {.allocated = heap_allocated()},
        .most_nesting = memory / MEMORY_PER_NESTING,
    };
    sharing->strategy.share = NULL; // the caller's
    if (strategy->kind == STRATEGY_MEMO)
        memo_prepare(sharing);
    machine_extend(machine, &sharing->extension);
    return true;
}

const RuleStore *sharing_rules(const Machine *machine)
{
    const Sharing *sharing = (Sharing *)machine_extension(machine);
    return sharing ? sharing->store : NULL;
}

GArray *sharing_totals(const Machine *machine)
{
    const Sharing *sharing = (Sharing *)machine_extension(machine);
    GArray *totals = g_array_new(FALSE, FALSE, sizeof(SharingTotals));
    for (size_t i = 0; sharing && i < sharing->shared.count; i++) {
        const Shared *shared = value_record(sharing->shared.items[i]);
        if (shared->totals.calls > 0)
            g_array_append_val(totals, shared->totals);
    }
    return totals;
}

double sharing_saved(const Machine *machine)
{
    const Sharing *sharing = (Sharing *)machine_extension(machine);
    return sharing ? sharing->saved : 0;
}
