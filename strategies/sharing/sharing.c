// Setting a machine up to share, and what it reports.
#include "rules/lower.h"
#include "strategies/native/native.h"
#include "strategies/sharing/own.h"
#include "strategies/sharing/state.h"

// Unless told otherwise, rules and derivations in progress may each fill a part of the memory allowed.
enum { MEMORY_PER_RULE = 1024, MEMORY_PER_ROW = 128, MEMORY_PER_NESTING = 768, MEMORY_PER_KEY = 512 };

static void *claim(Extension *extension, Function *function)
{
    Sharing *sharing = (Sharing *)extension;
    const bool *dynamic;
    if (function == sharing->watch)
        return sharing;
    if (!selection_includes(sharing->selection, function, &dynamic))
        return NULL;

    Shared *shared = heap_allocate(sizeof *shared + function->arity * sizeof(ArgumentNotes));
    values_push(&sharing->shared, value_of_record(shared));
    if (sharing->shared.count == 1) // evaluation has begun, so the back end is set up
        sharing->hits_before_compiling = native_patience(sharing->machine);
    g_hash_table_insert(sharing->claims, function, shared);
    shared->totals.function = function;
    shared->plain = lower_plain_twin(sharing->program, function)->symbol;
    shared->dynamic = dynamic;
    if (sharing->strategy.kind == STRATEGY_AUTO)
        observe_admit(sharing, shared);
    return shared;
}

static Step call(Extension *extension, void *claimed, const Value *arguments)
{
    Sharing *sharing = (Sharing *)extension;
    if (claimed == sharing)
        return sharing->strategy.kind == STRATEGY_MEMO ? memo_watch(sharing, arguments)
                                                       : observe_watch(sharing, arguments);
    Shared *shared = claimed;
    shared->totals.calls++;
    return sharing->call(sharing, shared, arguments);
}

void sharing_recall(Sharing *sharing, uint64_t floor)
{
    sharing->recall_floor = MIN(sharing->recall_floor, floor);
}

// Rules and derivations may hold data that lazy evaluation would let go, and must not make a run fail for that.
static void give_way(Sharing *sharing)
{
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        rule_store_drop(sharing->store, shared->totals.function);
        shared->root = NULL;
        tables_drop(sharing, shared, true);
    }
    keys_forget(sharing->keys);
    sharing_recall(sharing, 0);
}

// A heap with much free room can fill and grow past the limit before any collection shows what is live. The run then
// gets one more slice of steps, without its rules, before the machine looks at the limit.
static bool needs_reprieve(Sharing *sharing)
{
    uint64_t limit = machine_limits(sharing->machine)->memory;
    bool is_over = !sharing->was_reprieved && sharing->hooks > 0 && machine_memory(sharing->machine) > limit;
    if (is_over)
        heap_collect();
    sharing->was_reprieved = is_over && machine_memory(sharing->machine) > limit;
    return sharing->was_reprieved;
}

static bool tick(Extension *extension)
{
    Sharing *sharing = (Sharing *)extension;
    if (keys_size(sharing->keys) > machine_limits(sharing->machine)->memory / MEMORY_PER_KEY)
        keys_forget(sharing->keys);
    bool collected = sharing->collections != heap_collections();
    sharing->collections = heap_collections();
    sharing->recall_floor = sharing->hooks;
    bool is_tight = (collected || sharing->pending_count > sharing->most_rows) &&
                    heap_survivors() + tables_bytes(sharing) > machine_limits(sharing->machine)->memory / 2;
    if (needs_reprieve(sharing) || is_tight)
        give_way(sharing);
    if (sharing->strategy.kind == STRATEGY_AUTO)
        auto_tick(sharing, collected);
    return sharing->recall_floor < sharing->hooks;
}

static bool is_closed(Extension *extension, Value value)
{
    return is_surely_closed((Sharing *)extension, value);
}

static void free_sharing(Extension *extension)
{
    Sharing *sharing = (Sharing *)extension;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        for (RuleTable *table = shared_at(sharing, i)->tables; table; table = table->next)
            rule_table_clear(table);
    }
    pages_clear(&sharing->pages);
    g_free(sharing->pending);
    g_free(sharing->observer.prints);
    selection_free(sharing->selection);
    g_hash_table_unref(sharing->claims);
    g_ptr_array_unref(sharing->edges);
    keys_free(sharing->keys);
    scanner_clear(&sharing->scanner);
    heap_free_root(sharing);
}

static uint32_t head_of(const Function *function)
{
    return NODE_HEAD(NODE_THUNK, function->symbol->id);
}

bool sharing_attach(Machine *machine, const Strategy *strategy, GError **error)
{
    Program *program = machine_program(machine);
    if (program->own_sharing)
        return program->own_sharing->attach(program->own_sharing, machine, strategy, error);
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
        .extension = {.claim = claim, .call = call, .tick = tick, .free = free_sharing, .is_closed = is_closed},
        .machine = machine,
        .program = program,
        .counters = counters,
        .strategy = *strategy,
        .call = strategy->kind == STRATEGY_AUTO   ? auto_call
                : strategy->kind == STRATEGY_MEMO ? memo_call
                                                  : promote_call,
        .advance = strategy->kind == STRATEGY_MEMO ? memo_advance : refine_advance,
        .selection = selection,
        .claims = g_hash_table_new(NULL, NULL),
        .edges = g_ptr_array_new(),
        .store = rule_store_new(strategy->max_rules == UNLIMITED ? memory / MEMORY_PER_RULE : strategy->max_rules),
        .keys = keys_new(program->symbols, &program->keys_issued, &counters->work),
        .scanner = {.symbols = program->symbols,
                    .work = &counters->work,
                    .sums = {head_of(program->primitives[PRIMITIVE_ADD]),
                             head_of(program_wrapping(program, PRIMITIVE_ADD))},
                    .differences = {head_of(program->primitives[PRIMITIVE_SUBTRACT]),
                                    head_of(program_wrapping(program, PRIMITIVE_SUBTRACT))}},
        .most_rows = strategy->max_rules == UNLIMITED ? memory / MEMORY_PER_ROW : strategy->max_rules,
        .most_nesting = memory / MEMORY_PER_NESTING,
    };
    sharing->strategy.share = NULL; // the caller's
    if (strategy->kind == STRATEGY_MEMO || strategy->kind == STRATEGY_AUTO)
        watch_prepare(sharing);
    machine_extend(machine, &sharing->extension);
    return true;
}

const RuleStore *sharing_rules(const Machine *machine)
{
    Sharing *sharing = (Sharing *)machine_extension(machine);
    if (!sharing || own_sharing(machine))
        return NULL;
    rows_export(sharing);
    return sharing->store;
}

GArray *sharing_totals(const Machine *machine)
{
    const Sharing *sharing = (Sharing *)machine_extension(machine);
    GArray *totals = g_array_new(FALSE, FALSE, sizeof(SharingTotals));
    for (size_t i = 0; sharing && !own_sharing(machine) && i < sharing->shared.count; i++) {
        const Shared *shared = value_record(sharing->shared.items[i]);
        SharingTotals total = shared->totals;
        total.verdict = sharing->strategy.kind == STRATEGY_AUTO ? auto_verdict(shared) : VERDICT_SHARED;
        if (total.calls > 0)
            g_array_append_val(totals, total);
    }
    return totals;
}

double sharing_saved(const Machine *machine)
{
    if (own_sharing(machine))
        return own_sharing(machine)->saved(own_sharing(machine));
    const Sharing *sharing = (Sharing *)machine_extension(machine);
    return sharing ? sharing->saved : 0;
}
