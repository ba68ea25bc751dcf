// `auto`: lazy evaluation, with trials of ultimate sharing that go on for as long as they pay.
//
// Everything is priced in the time of a lazy step. A trial switches all functions on together, since one often pays
// only while another is shared too. It gets an allowance that is a small part of the time so far, and trials come at
// doubling times, so where nothing pays they cost a fixed small part of the run; and where something does, some trial
// has the means to find it. A function's balance is what its rules have saved less what they have cost.
#include <string.h>

#include "strategies/sharing/state.h"

enum {
    FIRST_ALLOWANCE = 30000,
    TIME_PER_ALLOWANCE = 32,
    PRICE_OF_WORK = 2,
    RULES_IN_CACHE = 16384, // prices rise with the store: they have doubled at this size, and end up at DEAREST times
    DEAREST = 4,
    MADE_PER_REVISIT = 4,
    THINNING = 4,
    HOARD =
        4, // savings count only up to this many times the time so far, so that a function that stops paying is seen to
};

static double time_so_far(const Sharing *sharing)
{
    return (double)machine_steps(sharing->machine) + sharing->overhead;
}

static Shared *shared_at(const Sharing *sharing, size_t index)
{
    return value_record(sharing->shared.items[index]);
}

static void switch_off(Sharing *sharing, Shared *shared)
{
    shared->on = false;
    sharing->recall = true;
}

static void end_trial(Sharing *sharing)
{
    sharing->allowance = 0;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        if (shared_at(sharing, i)->on && shared_at(sharing, i)->balance <= 0)
            switch_off(sharing, shared_at(sharing, i));
    }
}

static void start_trial(Sharing *sharing, double time)
{
    sharing->allowance = MAX(time / TIME_PER_ALLOWANCE, sharing->next_trial == 0 ? FIRST_ALLOWANCE : 1);
    sharing->credit = sharing->allowance;
    sharing->next_trial = 2 * time;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        shared->balance = shared->on ? MAX(shared->balance, 0) : 0;
        shared->on = true;
        sharing->credit += shared->balance;
        machine_intercept(sharing->machine, shared->totals.function, true);
    }
}

void auto_account(Sharing *sharing, Shared *shared, double price, double earnings)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return;
    price += PRICE_OF_WORK * (double)(sharing->counters->work - sharing->billed_work);
    sharing->billed_work = sharing->counters->work;
    price *= MIN(1 + (double)(sharing->store->count + keys_size(sharing->keys) / 4) / RULES_IN_CACHE, DEAREST);
    sharing->overhead += price;

    double gain = earnings - price;
    if (gain > 0)
        gain = MIN(gain, HOARD * time_so_far(sharing) + sharing->allowance - shared->balance);
    shared->lifetime += earnings - price;
    shared->balance += gain;
    sharing->credit += gain;
    if (shared->on && shared->balance < -sharing->allowance)
        switch_off(sharing, shared);
    if (sharing->credit < 0 && sharing->allowance > 0)
        end_trial(sharing);
}

// Deriving a rule costs many times more than looking for one. So while few rules for a variable's values are met
// again, only a thinning sample of values get one: enough to notice when the program starts to repeat itself.
bool auto_follows(Sharing *sharing, const Walk *walk, uint32_t variable, Rule *child)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return true;
    Tally *tally = &walk->shared->tallies[variable % TALLIES];
    if (child) {
        tally->revisited += !child->revisited;
        child->revisited = true;
        return true;
    }
    int64_t fruitless = (int64_t)tally->made - (int64_t)MADE_PER_REVISIT * tally->revisited;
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
    sharing->billed_work = sharing->counters->work;
    sharing->allowance = sharing->credit = FIRST_ALLOWANCE;
}

// The rules of a function that did not pay would hold on to its arguments, and so would its derivations in progress.
static bool clear_up(Sharing *sharing)
{
    bool holding = false;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        holding |= !shared->on && shared->unfinished > 0;
        if (!shared->on && shared->lifetime <= 0) {
            rule_store_drop(sharing->store, shared->totals.function);
            shared->root = NULL;
            memset(shared->tallies, 0, sizeof shared->tallies);
        }
    }
    if (sharing->store->count == 0)
        keys_forget(sharing->keys);
    return holding;
}

bool auto_tick(Sharing *sharing)
{
    if (sharing->strategy.kind != STRATEGY_AUTO)
        return false;
    if (sharing->recall) {
        sharing->recall = false;
        return clear_up(sharing);
    }
    double time = time_so_far(sharing);
    if (time > 0 && time >= sharing->next_trial)
        start_trial(sharing, time);
    return false;
}
