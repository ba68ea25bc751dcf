// `auto`: lazy evaluation, with trials of ultimate sharing that go on for as long as they pay.
//
// Everything is priced in lazy steps; nothing reads a clock. A function's balance is what its rules have saved less
// what they have cost. A trial switches all functions on together, since one often pays only while another is shared
// too, and may lose an allowance that is a small part of the time so far. Trials come at doubling times. So where
// nothing pays they cost a small fixed part of the run, and where something does, some trial has the means to find it.
#include <string.h>

#include "strategies/sharing/state.h"

enum {
    LEAST_ALLOWANCE = 16000, // less finds nothing, so the first few trials get more than their part

    // The first trial derives every rule. A lazy structure is shared only if each of its layers is, from the start.
    FIRST_ALLOWANCE = 48000,
    HOARD = 4, // savings count up to this many times the time so far, so that a function that stops paying is noticed

    // Prices are in steps that allocate nothing. They fall as the program's own steps allocate, and rise as the rules
    // outgrow the processor's cache.
    PRICE_OF_WORK = 2,
    PRICE_OF_MARKING = 100, // a rule and what it holds, in one collection
    BYTES_PER_STEP = 24,
    RULES_IN_CACHE = 16384,
    WIDEST_FACTOR = 4,

    MADE_PER_FRUITFUL = 4,
    THINNING = 4,

    ALLOWANCE_PER_KEYED = 32, // so that one large argument does not overdraw it

    BYTES_PER_RULE = 400,
    BYTES_OF_NOISE = 1 << 20,
};

typedef struct {
    double time_per_allowance;
    double early_spacing; // how many times later the next trial is, while they get more than their part
} Schedule;

// A total program's arguments arrive evaluated, so its repeats are whole calls, which fewer and smaller trials find.
static const Schedule lazy_schedule = {32, 2}, total_schedule = {192, 16};

static double time_so_far(const Sharing *sharing)
{
    return (double)machine_steps(sharing->machine) + sharing->trials.overhead;
}

static Shared *shared_at(const Sharing *sharing, size_t index)
{
    return value_record(sharing->shared.items[index]);
}

static void switch_off(Sharing *sharing, Shared *shared)
{
    shared->on = false;
    sharing->trials.untidy = true;
}

static void start_trial(Sharing *sharing, double time)
{
    Trials *trials = &sharing->trials;
    bool total = sharing->program->total;
    const Schedule *schedule = total ? &total_schedule : &lazy_schedule;
    double bytes = (double)(heap_allocated() - trials->allocated) / (time - trials->last);
    trials->pace = total ? 1 : MIN(1 + bytes / BYTES_PER_STEP, WIDEST_FACTOR);
    trials->first = trials->last == 0;
    trials->allowance = MAX(time / schedule->time_per_allowance, trials->first ? FIRST_ALLOWANCE : LEAST_ALLOWANCE);
    trials->credit = trials->allowance;
    trials->refill = trials->allowance / 4;
    trials->last = time;
    double early_end = schedule->time_per_allowance * LEAST_ALLOWANCE / 2;
    trials->next = MAX(2 * time, MIN(schedule->early_spacing * (time + trials->allowance), early_end));
    trials->allocated = heap_allocated();
    trials->survivors = MAX(trials->peak, heap_survivors());
    keys_set_reach(sharing->keys, (uint64_t)(trials->allowance / ALLOWANCE_PER_KEYED));
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        if (!shared->on)
            memset(shared->tallies, 0, sizeof shared->tallies);
        shared->balance = shared->on ? MAX(shared->balance, 0) : 0;
        shared->on = true;
        trials->credit += shared->balance;
        machine_intercept(sharing->machine, shared->totals.function, true);
    }
}

// The credit is spent: the functions that lost most of it go, and the others get a little more.
static void weed(Sharing *sharing)
{
    Trials *trials = &sharing->trials;
    double worst = 0;
    for (size_t i = 0; i < sharing->shared.count; i++)
        worst = shared_at(sharing, i)->on ? MIN(worst, shared_at(sharing, i)->balance) : worst;

    trials->credit = trials->refill;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        if (shared->on && shared->balance <= (trials->refill > 1 ? worst / 4 : 0))
            switch_off(sharing, shared);
        trials->credit += shared->on ? MAX(shared->balance, 0) : 0;
    }
    trials->refill /= 2;
}

static void settle(Sharing *sharing, Shared *shared, double gain)
{
    Trials *trials = &sharing->trials;
    shared->lifetime += gain;
    if (gain > 0)
        gain = MIN(gain, MAX(HOARD * time_so_far(sharing) + trials->allowance - shared->balance, 0));
    shared->balance += gain;
    trials->credit += gain;
    if (shared->on && shared->balance < -2 * trials->allowance)
        switch_off(sharing, shared);
    if (shared->on && trials->credit < 0)
        weed(sharing);
}

void auto_charge(Sharing *sharing, Shared *shared, double price)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return;
    Trials *trials = &sharing->trials;
    price += PRICE_OF_WORK * (double)(sharing->counters->work - trials->billed_work);
    price *=
        MIN(1 + ((double)sharing->store->count + (double)keys_size(sharing->keys) / 4) / RULES_IN_CACHE, WIDEST_FACTOR);
    price /= MAX(trials->pace, 1);
    trials->billed_work = sharing->counters->work;
    trials->overhead += price;
    settle(sharing, shared, -price);
}

// A rule on the way has borne fruit if the call is answered in full, or gains clearly more than it would have by
// stopping at that rule's parent. Merely being met again is not enough: a loop's counter may be met twice, and never
// more.
void auto_reward(Sharing *sharing, Shared *shared, Rule *rule)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return;
    for (Rule *step = rule; step->parent && !step->fruitful; step = step->parent) {
        step->fruitful = rule->waits == NO_VARIABLE || rule->cost - step->parent->cost >= PRICE_OF_CALL;
        shared->tallies[step->variable % TALLIES].fruitful += step->fruitful;
    }
    settle(sharing, shared, rule->cost - 1);
}

// Deriving a rule costs many times more than looking for one. So while few rules for a variable's values bear fruit,
// only a thinning sample of values get one: enough to notice when the program starts to repeat itself.
bool auto_wants_rule(Sharing *sharing, const Walk *walk, uint32_t variable)
{
    if (sharing->strategy.kind != STRATEGY_AUTO || sharing->trials.first)
        return true;
    Tally *tally = &walk->shared->tallies[variable % TALLIES];
    int64_t fruitless = (int64_t)tally->made - (int64_t)MADE_PER_FRUITFUL * tally->fruitful;
    if (!walk->derived && tally->passed_over++ < fruitless / THINNING)
        return false;
    tally->passed_over = 0;
    tally->made++;
    return true;
}

void auto_endow(Sharing *sharing, Shared *shared, double worth)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return;
    shared->lifetime = worth;
    shared->on = true;
    sharing->trials.billed_work = sharing->counters->work;
    sharing->trials.allowance = sharing->trials.credit = LEAST_ALLOWANCE;
}

// Rules and derivations in progress hold on to their arguments, perhaps to the start of a long list that lazy
// evaluation would let go. So when live data grows by more than they explain, past what the program has been seen to
// need by itself, those that have not paid are given up.
static bool heap_has_swollen(Sharing *sharing)
{
    Trials *trials = &sharing->trials;
    size_t survivors = heap_survivors();
    if (sharing->hooks == 0 && sharing->store->count == 0)
        trials->peak = MAX(trials->peak, survivors);
    size_t explained = BYTES_OF_NOISE + BYTES_PER_RULE * (sharing->store->count + sharing->nesting);
    if (survivors <= trials->survivors + trials->survivors / 4 + explained)
        return false;
    trials->survivors = survivors;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        if (shared_at(sharing, i)->on && shared_at(sharing, i)->balance <= 0)
            switch_off(sharing, shared_at(sharing, i));
    }
    return true;
}

// Every collection marks all the rules. While their number doubles in between, the price of deriving covers that.
static void collect_rent(Sharing *sharing)
{
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        shared->held = MIN(shared->held, sharing->store->count);
        double old = 2 * (double)MIN(shared->held_before, shared->held) - (double)shared->held;
        double rent = PRICE_OF_MARKING * MAX(old, 0) / MAX(sharing->trials.pace, 1);
        shared->held_before = shared->held;
        if (shared->on) {
            settle(sharing, shared, -rent);
        } else {
            shared->lifetime -= rent;
            sharing->trials.untidy |= rent > 0 && shared->lifetime <= 0;
        }
    }
}

// Drops the rules that never paid. Returns whether a function that is off has derivations in progress.
static bool tidy(Sharing *sharing)
{
    bool holding = false;
    sharing->trials.untidy = false;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        holding |= !shared->on && shared->unfinished > 0;
        if (!shared->on && shared->lifetime <= 0)
            sharing_forget(sharing, shared);
    }
    if (sharing->store->count == 0)
        keys_forget(sharing->keys);
    return holding;
}

bool auto_tick(Sharing *sharing, bool collected)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return false;
    if (collected)
        collect_rent(sharing);
    bool swollen = collected && sharing->trials.next > 0 && heap_has_swollen(sharing);
    if ((sharing->trials.untidy && tidy(sharing)) || (swollen && sharing->hooks > 0))
        return true;
    double time = time_so_far(sharing);
    if (time > 0 && time >= sharing->trials.next)
        start_trial(sharing, time);
    return false;
}
