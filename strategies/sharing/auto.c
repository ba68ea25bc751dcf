// `auto`: lazy evaluation, with a flat table for each function that gains from one, for as long as it does.
//
// Everything is priced in lazy steps; nothing reads a clock. observe.c finds a function whose calls repeat. It then
// gets a table and some credit, pays for its lookups and rows, and earns the recorded cost of each row that answers a
// call. When its balance is spent the table is dropped, and the function is observed as before.
#include "strategies/sharing/state.h"

enum {
    // The credit must last until rows are met again. Beyond the least, it is the gain that was estimated, up to a part
    // of the steps so far, and a multiple of the largest repeat that was seen.
    LEAST_CREDIT = 1 << 15,
    STEPS_PER_CREDIT = 32,
    CREDIT_PER_REPEATED = 4,

    HOARD = 2, // savings count up to this many times the steps so far, so that a table that stops paying is noticed

    // After a table is given, more is spent on observing until the steps have grown by this factor and this many.
    EAGER_FACTOR = 3,
    EAGER_STEPS = 1 << 20,

    // Whatever is computed from a thunk in a result stays alive with its row, for the collector to mark again and
    // again.
    // So a table that keeps making such rows pays this at each tick, which is a third of the steps between two.
    RENT_OF_THUNKS = 680,

    PRICE_OF_STORED = 40, // a lookup among the rules from a store

    BYTES_PER_ROW = 1024,
    BYTES_OF_NOISE = 32 << 20,
};

static Step call_unstored(Sharing *sharing, Shared *shared, const Value *arguments)
{
    Observation *observation = &shared->observation;
    if (G_UNLIKELY(observation->quota > 0 || observation->probe_is_due) && !observation->is_probing)
        return observe_call(sharing, shared, arguments);
    observation->is_probing = false;
    if (shared->is_tabled)
        return tabled_call(sharing, shared, arguments);
    if (shared->stored_balance <= 0)
        machine_intercept(sharing->machine, shared->totals.function, false);
    return (Step){.value = NO_VALUE};
}

static Step consult_stored(Sharing *sharing, Lookup *call)
{
    Shared *shared = call->shared;
    double cost = 0;
    Value instance = rows_match_stored(sharing, call, &cost);
    shared->stored_balance += cost - PRICE_OF_STORED;
    if (instance)
        return lookup_end(call, (Step){.value = instance});

    Value arguments[MOST_MASKED];
    for (uint32_t i = 0; i < shared->plain->arity; i++)
        arguments[i] = call->arguments[i];
    lookup_end(call, (Step){0});
    Step step = call_unstored(sharing, shared, arguments);
    return step.value ? step : (Step){.value = value_build(shared->plain, arguments)};
}

G_GNUC_NO_INLINE static Step call_stored(Sharing *sharing, Shared *shared, const Value *arguments)
{
    Lookup *call = lookup_start(shared, arguments, consult_stored);
    call->unripe = shared->stored_reads;
    return lookup_gather(sharing, call, call->unripe);
}

Step auto_call(Sharing *sharing, Shared *shared, const Value *arguments)
{
    if (G_UNLIKELY(shared->stored_balance > 0))
        return call_stored(sharing, shared, arguments);
    return call_unstored(sharing, shared, arguments);
}

void auto_endow(Sharing *sharing, Shared *shared, double worth)
{
    if (sharing->strategy.kind != STRATEGY_AUTO || shared->plain->arity > MOST_MASKED || worth <= 0)
        return;
    shared->stored_balance = LEAST_CREDIT + worth;
    g_autoptr(GPtrArray) rules = rule_store_list(sharing->store);
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        for (bool is_own = rule_function(rule) == shared->totals.function; is_own && rule->parent; rule = rule->parent)
            shared->stored_reads |= rule->variable < shared->plain->arity ? MASK_OF(rule->variable) : 0;
    }
}

static void forget_observations(Shared *shared)
{
    shared->observation.prospect_count = shared->observation.quota = shared->observation.dull = 0;
    shared->observation.probe_is_due = false;
}

// A table that has failed is tried again only with twice the credit. So all the failures cost little more than the
// last, and a table that pays only when it is large is found in the end.
bool auto_adopt(Sharing *sharing, Shared *shared, const Prospect *prospect)
{
    double steps = (double)machine_steps(sharing->machine);
    double credit = MIN(prospect->gain, steps / STEPS_PER_CREDIT) + MIN(CREDIT_PER_REPEATED * prospect->best, steps);
    if (credit < shared->credit * (prospect->mask == shared->totals.keyed ? 2 : 1) && !shared->is_tabled)
        return false;
    shared->credit = MAX(credit, LEAST_CREDIT / 8.0);
    shared->balance = MAX(shared->balance, 0) + LEAST_CREDIT / (1.0 + shared->failures) + credit;
    sharing->observer.eager_until = EAGER_FACTOR * (uint64_t)steps + EAGER_STEPS;
    shared->grant = shared->balance;
    shared->totals.keyed = shared->statics = shared->eager = prospect->mask;
    if (!shared->is_tabled) {
        values_push(&sharing->tabled, value_of_record(shared));
        shared->survivors = heap_survivors();
    }
    shared->is_tabled = true;
    forget_observations(shared);
    return true;
}

// Its unfinished derivations are stopped, since a variable that is never read lets thunks pile up on it.
static void give_up_table(Sharing *sharing, Shared *shared)
{
    shared->is_tabled = false;
    shared->statics = shared->eager = 0;
    shared->balance = 0;
    shared->failures++;
    if (sharing->tabled.count == 1)
        sharing->observer.eager_until = EAGER_STEPS;
    forget_observations(shared);
    shared->observation.prospects[shared->observation.prospect_count++] = (Prospect){.mask = shared->totals.keyed};
    tables_drop(sharing, shared, true);
    if (shared->unfinished > 0)
        sharing_recall(sharing, shared->outermost);
}

// A result with thunks may be the start of a long list that lazy evaluation would let go. So a table whose gains are
// mostly presumed is given up when live data has grown by more than its rows explain.
static bool hoards_memory(const Sharing *sharing, const Shared *shared)
{
    return shared->presumed > shared->totals.saved &&
           heap_survivors() > 2 * shared->survivors + BYTES_OF_NOISE + BYTES_PER_ROW * sharing->rows;
}

// A program that solves many problems in turn leaves rows that no call meets again. The collector would mark their
// results over and over. Rules that are to be stored are all kept.
static void age_tables(Sharing *sharing, const Shared *shared)
{
    for (RuleTable *table = shared->tables; table && !sharing->is_persistent; table = table->next)
        sharing->rows -= rule_table_age(table);
}

void auto_tick(Sharing *sharing, bool collected)
{
    double hoard = LEAST_CREDIT + HOARD * (double)machine_steps(sharing->machine);
    for (size_t i = 0; i < sharing->tabled.count;) {
        Shared *shared = value_record(sharing->tabled.items[i]);
        shared->balance = MIN(shared->balance, hoard) - (shared->holds_thunks ? RENT_OF_THUNKS : 0);
        shared->holds_thunks = false;
        if (shared->balance >= 0 && !(collected && hoards_memory(sharing, shared))) {
            age_tables(sharing, shared);
            i++;
            continue;
        }
        give_up_table(sharing, shared);
        Value last = values_pop(&sharing->tabled);
        if (i < sharing->tabled.count)
            sharing->tabled.items[i] = last;
    }
    ahead_tick(sharing);
    observe_tick(sharing);
}

SharingVerdict auto_verdict(const Shared *shared)
{
    const SharingTotals *totals = &shared->totals;
    double cost = PRICE_OF_LOOKUP * (double)totals->calls + PRICE_OF_ROW * (double)totals->rules;
    if (shared->is_tabled || (totals->hits > 0 && totals->saved + shared->presumed > cost))
        return VERDICT_SHARED;
    if (totals->unevaluated)
        return VERDICT_UNEVALUATED;
    if (shared->failures > 0)
        return VERDICT_DID_NOT_PAY;
    if (!shared->observation.was_probed)
        return VERDICT_UNSEEN;
    return shared->observation.had_prospect ? VERDICT_NO_REPEATS : VERDICT_TOO_CHEAP;
}
