// How `auto` finds the functions whose calls repeat, and the arguments by which they do.
//
// A probe is one call that runs with its arguments behind watches. Whenever it reads another, the arguments that it has
// read so far are a prospect: a table keyed by them would save the steps up to here. The probe leaves a print, which is
// a hash of their keys, with that worth. It holds no value, so observing keeps nothing alive.
//
// Probes are made in rounds, evenly through the run. Now and then comes a window, longer than the time between two
// rounds, in which every call looks for its prints. So if the program repeats a stretch of its past, however distant, a
// window meets a probe of it. Both grow with the square root of the steps, and so does the cost of observing.
#include <math.h>

#include "strategies/sharing/state.h"

enum {
    LEAST_SPACING = 2048, // the machine's ticks are no closer
    SPACING_PER_ROOT = 3, // of the steps so far
    ROUNDS_PER_WINDOW = 2,
    WINDOWS_PER_RUN = 8, // the next starts when the steps have grown by this part
    STEPS_PER_LOOK = 16, // a function looks at no more calls in a window than one for so many steps
    LOOKS_PER_PROBE = 17,
    EARLY_LOOKS_PER_PROBE = 3,
    EARLY_STEPS = 1 << 15,
    EARLY_LOOKS = 64,
    MOST_WAITING = 32, // calls beyond the quota that may wait for their arguments within each other
    FIRST_PROBES = 8,  // of the calls in a window that meet no print, the first so many are all probed

    // Rounds, and likewise windows, may cost a constant and a multiple of the root of the steps. A program that has
    // lately got a table is likely to gain from more, and may also spend a part of its steps. The rounds' glances,
    // which ripen an argument only to observe it, have a share apart: one can cost as much as a hundred probes that
    // need none.
    ROUNDS_FREE_SPENDING = 1 << 14,
    ROUNDS_SPENDING_PER_ROOT = 12,
    GLANCES_SPENDING_PER_ROOT = 8,
    WINDOWS_FREE_SPENDING = 1 << 16,
    WINDOWS_SPENDING_PER_ROOT = 96,
    STEPS_PER_SPENT = 32,

    // Past that, rounds stop, and windows are lean. Those are few and short, but still see arguments as well as before.
    LEAN_LOOKS = 24,        // of each function
    STEPS_PER_LEAN_KEY = 8, // a lean window may take one new key for so many steps of a round
    GAPS_PER_DEBT = 3,      // the next comes so many times later, for each time that windows have spent what they may
    MOST_GAPS = 5,
    MOST_DEBT = 5, // windows that have spent so many times their share come later, even just after a new table

    PRICE_OF_LOOK = 24,
    PRICE_OF_PROBE = 80,
    PRICE_OF_NEW_KEY = 24, // mostly misses of the cache

    LEAST_WORTH = PRICE_OF_LOOKUP + PRICE_OF_ROW,
    LEAST_GAIN = 256,
    LEAST_LOOKS = 8,
    LONGEST_SLEEP = 16, // rounds
    DULL_PER_SLEEP = 4,

    PRINTS = 1 << 15,
};

typedef struct {
    uint32_t hash;
    float worth;  // steps
    float weight; // how many calls the probe stood for; 1 once it has been met
} Print;

// A hash picks a slot, and a new print replaces the one that is there. The prints lie close together, in the order in
// which their slots were first used, so that a short run touches few pages and seldom misses the processor's cache.
typedef struct Prints {
    uint16_t used;
    uint16_t slots[PRINTS]; // an index into `items`, or 0
    Print items[1 + PRINTS];
} Prints;

static uint64_t hash_of(const Shared *shared, Mask mask, const Key *keys)
{
    uint64_t hash = keys_mix(shared->plain->id, mask);
    FOR_EACH_IN_MASK (i, mask)
        hash = keys_mix(hash, keys[i]);
    return hash;
}

// NULL if there is no print with that hash.
static Print *find_print(Sharing *sharing, uint64_t hash)
{
    Prints *prints = sharing->observer.prints;
    uint16_t index = prints ? prints->slots[(hash >> 32) % PRINTS] : 0;
    return index > 0 && prints->items[index].hash == (uint32_t)hash ? &prints->items[index] : NULL;
}

static void put_print(Sharing *sharing, uint64_t hash, double worth, double weight)
{
    if (!sharing->observer.prints)
        sharing->observer.prints = g_new0(Prints, 1);
    Prints *prints = sharing->observer.prints;
    uint16_t *slot = &prints->slots[(hash >> 32) % PRINTS];
    if (*slot == 0)
        *slot = ++prints->used;
    prints->items[*slot] = (Print){(uint32_t)hash, (float)worth, (float)weight};
}

// Probes

// A new prospect takes the place of the one that has shown least. A function that has a table gains only from
// keying more.
static void propose(Shared *shared, Mask mask, double worth)
{
    if (shared->is_tabled && (shared->statics & ~mask || mask == shared->statics))
        return;
    Observation *observation = &shared->observation;
    Prospect *least = observation->prospects;
    observation->dull = 0;
    observation->had_prospect = true;
    for (uint32_t i = 0; i < observation->prospect_count; i++) {
        Prospect *prospect = &observation->prospects[i];
        if (prospect->mask == mask) {
            prospect->worth = MAX(prospect->worth, worth);
            return;
        }
        least = prospect->worth < least->worth ? prospect : least;
    }
    if (observation->prospect_count < MOST_PROSPECTS)
        least = &observation->prospects[observation->prospect_count++];
    else if (least->worth > worth)
        return;
    *least = (Prospect){.mask = mask, .worth = worth};
}

// The probe is about to read the argument `next`, or to return if that is 0. A table would stop here if it keyed all
// that has been read, but not `next`. The thunks in a result are shared only if no argument is left a variable.
static void leave_prints(Sharing *sharing, Probe *probe, Mask next, uint32_t thunks)
{
    Shared *shared = probe->shared;
    Observation *observation = &shared->observation;
    Mask all = all_arguments(shared);
    double steps = (double)(machine_steps(sharing->machine) - probe->started);
    if (steps >= probe->worth + (probe->worth > 0 ? PRICE_OF_LOOKUP : LEAST_WORTH)) {
        propose(shared, probe->read, steps);
        probe->worth = steps;
    }
    if (thunks > 0)
        propose(shared, all, steps + WORTH_OF_THUNK * thunks);

    // The mask of its table gets prints too, so that they are there if the table is given up too soon.
    for (uint32_t i = 0; i < observation->prospect_count + shared->is_tabled; i++) {
        Mask mask = i < observation->prospect_count ? observation->prospects[i].mask : shared->statics;
        if (probe->read & ~mask || mask & (next | ~probe->keyed))
            continue;
        uint64_t hash = hash_of(shared, mask, probe->keys);
        double worth = MAX(steps, 1) + (mask == all ? WORTH_OF_THUNK * thunks : 0);
        put_print(sharing, hash, worth, find_print(sharing, hash) ? 1 : probe->weight);
    }
}

Step observe_watch(Sharing *sharing, const Value *arguments)
{
    Probe *probe = value_record(arguments[WATCH_OWNER]);
    if (probe->shared) {
        Mask next = MASK_OF(value_small(arguments[WATCH_POSITION]));
        leave_prints(sharing, probe, next, 0);
        // What the function's table covers already is no gain of keying more.
        if (probe->shared->is_tabled && probe->read == probe->shared->statics) {
            probe->started = machine_steps(sharing->machine);
            probe->worth = 0;
        }
        probe->read |= next;
    }
    return (Step){.value = arguments[WATCH_ARGUMENT]};
}

static void end_probe(Probe *probe)
{
    for (uint32_t i = 0; probe->watches && i < probe->shared->plain->arity; i++) {
        if (!(probe->read & MASK_OF(i)) && value_is(probe->watches[i], NODE_THUNK))
            node_redirect(value_node(probe->watches[i]), value_node(probe->watches[i])->fields[WATCH_ARGUMENT]);
    }
    probe->watches = NULL;
    probe->shared = NULL;
}

static Step probe_returned(Extension *extension, Value state, Value value)
{
    Sharing *sharing = (Sharing *)extension;
    Probe *probe = value_record(state);
    sharing->hooks--;
    leave_prints(sharing, probe, 0, MIN(value_count_thunks(sharing->program->symbols, value), ROW_MOST_THUNKS));
    end_probe(probe);
    return (Step){.value = value};
}

static bool probe_stopped(Extension *extension, Value state, Value graph, Stop stop, Value blocker G_GNUC_UNUSED,
                          Step *next)
{
    end_probe(value_record(state));
    return hook_give_up((Sharing *)extension, stop, graph, next);
}

// The arguments that are sure to be read at once need no watch, nor do those that the function's table keys.
static Mask unwatched(Sharing *sharing, Shared *shared)
{
    Mask mask = shared->is_tabled ? shared->statics : 0;
    const Demand *demand = demand_proven(sharing->program, shared->totals.function);
    for (uint32_t i = 0; i < demand->count; i++)
        mask |= MASK_OF(demand->arguments[i]);
    return mask;
}

static Step start_probe(Sharing *sharing, Lookup *call, Mask keyed, const Key *keys, double weight)
{
    static const Hook hook = {probe_returned, probe_stopped};
    Shared *shared = call->shared;
    uint32_t arity = shared->plain->arity;
    Probe *probe = record_new(sizeof(Probe) + arity * sizeof(Key));
    probe->shared = shared;
    probe->started = machine_steps(sharing->machine);
    probe->weight = weight;
    probe->read = unwatched(sharing, shared);
    probe->keyed = keyed;
    probe->watches = sharing->open ? heap_allocate_small(arity * sizeof(Value)) : NULL;
    for (uint32_t i = 0; i < arity; i++) {
        probe->keys[i] = keyed & MASK_OF(i) ? keys[i] : NO_KEY;
        if (!(probe->read & MASK_OF(i))) {
            Value fields[] = {call->arguments[i], value_of_record(probe), value_of_small(i)};
            call->arguments[i] = value_build(sharing->watch->symbol, fields);
        }
        if (probe->watches)
            probe->watches[i] = call->arguments[i];
    }
    sharing->observer.spent += PRICE_OF_PROBE;
    shared->observation.dull++;
    shared->observation.was_probed = true;
    shared->observation.is_probing = shared->is_tabled;
    const Symbol *symbol = shared->is_tabled ? shared->totals.function->symbol : shared->plain;
    return lookup_end(call, hook_wait(sharing, value_build(symbol, call->arguments), &hook, probe));
}

// Windows

// Returns the prospect that has gained most, if that is enough for a table. Notes whether a print was met.
static const Prospect *look(Sharing *sharing, Shared *shared, Mask keyed, const Key *keys, double work, bool *is_known)
{
    Observation *observation = &shared->observation;
    const Prospect *best = NULL;
    for (uint32_t i = 0; i < observation->prospect_count; i++) {
        Prospect *prospect = &observation->prospects[i];
        Print *print = prospect->mask & ~keyed ? NULL : find_print(sharing, hash_of(shared, prospect->mask, keys));
        prospect->gain -= PRICE_OF_LOOKUP + work;
        if (print && print->worth > 0) {
            prospect->gain += print->worth + (print->weight - 1) * MAX(print->worth - LEAST_WORTH, 0);
            prospect->best = MAX(prospect->best, print->worth);
            prospect->repeats++;
            print->weight = 1;
            *is_known = true;
        } else {
            prospect->gain -= prospect->mask == all_arguments(shared) ? PRICE_OF_ROW : PRICE_OF_OPEN_ROW;
        }
        if (prospect->gain >= LEAST_GAIN + (double)PRICE_OF_LOOKUP * observation->looked &&
            (!best || prospect->gain > best->gain))
            best = prospect;
    }
    observation->looked++;
    return best && (observation->looked >= LEAST_LOOKS || best->best >= LEAST_GAIN) ? best : NULL;
}

double observe_missed_repeat(Sharing *sharing, const Shared *shared, const Key *keys)
{
    Key by_position[MOST_MASKED];
    FOR_EACH_IN_MASK (i, shared->statics)
        by_position[i] = *keys++;
    Print *print = find_print(sharing, hash_of(shared, shared->statics, by_position));
    if (!print || print->worth == 0)
        return 0;
    double worth = print->worth;
    print->worth = 0;
    return worth + print->weight * MIN(worth, 2 * (PRICE_OF_LOOKUP + PRICE_OF_OPEN_ROW));
}

static Step go_on_unobserved(Sharing *sharing, Lookup *call)
{
    return call->shared->is_tabled ? tabled_answer(sharing, call) : lookup_plainly(call);
}

static Mask proposed_arguments(const Observation *observation)
{
    Mask mask = 0;
    for (uint32_t i = 0; i < observation->prospect_count; i++)
        mask |= observation->prospects[i].mask;
    return mask;
}

// A function's window ends early if it has nothing to look for, or if its arguments can no longer be keyed.
static bool is_last_look(const Sharing *sharing, const Lookup *call)
{
    const Observer *observer = &sharing->observer;
    const Observation *observation = &call->shared->observation;
    return (machine_steps(sharing->machine) > observer->window_end && observation->looked >= 2 * LEAST_LOOKS) ||
           (observation->prospect_count == 0 && observation->looked >= LEAN_LOOKS) ||
           (call->spoilt && observer->new_keys >= observer->most_keys);
}

static Step observe(Sharing *sharing, Lookup *call)
{
    Shared *shared = call->shared;
    Observation *observation = &shared->observation;
    observation->waiting -= observation->waiting > 0;
    if (observation->quota == 0 && !observation->probe_is_due) // the window ended while it waited for an argument
        return go_on_unobserved(sharing, call);
    Key keys[MOST_MASKED];
    Mask keyed = 0;
    FOR_EACH_IN_MASK (i, all_arguments(shared) & ~call->spoilt) {
        Value argument = observe_look_through(sharing, call->arguments[i]);
        keys[i] = value_is_ripe(argument) ? key_of(sharing, argument) : NO_KEY;
        keyed |= keys[i] ? MASK_OF(i) : 0;
    }
    double work = unbilled_work(sharing);
    sharing->observer.spent += PRICE_OF_LOOK + work;

    double weight = observation->probe_is_due ? observation->calls_per_step * (double)sharing->observer.spacing : 0;
    if (observation->quota > 0) {
        observation->quota = is_last_look(sharing, call) ? 0 : observation->quota - 1;
        observation->calls_per_step =
            observation->looked / (double)(machine_steps(sharing->machine) - observation->window_start + 1);
        bool is_known = false;
        work += PRICE_OF_VISIT * call->glanced_visits;
        const Prospect *chosen = look(sharing, shared, keyed, keys, shared->is_tabled ? 0 : work, &is_known);
        if (chosen && auto_adopt(sharing, shared, chosen))
            return go_on_unobserved(sharing, call);
        uint32_t every = observation->window_start < EARLY_STEPS && observation->looked < EARLY_LOOKS
                             ? EARLY_LOOKS_PER_PROBE
                             : LOOKS_PER_PROBE;
        weight = !is_known && observation->novel++ < FIRST_PROBES ? 1 : observation->looked % every == 0 ? every : 0;
    } else if (observation->probe_is_due) {
        weight = MAX(weight, 1);
    }
    observation->probe_is_due = false;
    return weight > 0 ? start_probe(sharing, call, keyed, keys, weight) : go_on_unobserved(sharing, call);
}

// Calls that wait for their arguments within each other all start before the first is looked at, so the window may have
// had enough of them by now. A probe is paid for by the rounds.
bool observe_may_glance(const Sharing *sharing, const Shared *shared)
{
    const Observer *observer = &sharing->observer;
    if (shared->observation.quota == 0)
        return shared->observation.probe_is_due && observer->rounds_may_glance;
    return observer->new_keys < observer->most_keys;
}

void observe_pay_for_glance(Sharing *sharing, uint32_t visits, size_t new_keys)
{
    sharing->observer.new_keys += new_keys;
    sharing->observer.spent_glancing += (double)(PRICE_OF_VISIT * visits + PRICE_OF_NEW_KEY * new_keys);
}

Step observe_call(Sharing *sharing, Shared *shared, const Value *arguments)
{
    Observation *observation = &shared->observation;
    if (observation->waiting >= observation->quota + MOST_WAITING)
        return shared->is_tabled ? tabled_call(sharing, shared, arguments) : (Step){.value = NO_VALUE};
    observation->waiting++;
    Lookup *call = lookup_start(shared, arguments, observe);
    Mask statics = shared->is_tabled ? shared->statics : 0;
    call->glanced = proposed_arguments(observation) & ~statics;
    call->unripe = call->glanced | statics;
    return lookup_gather(sharing, call, call->unripe);
}

// The schedule

static void open_window(Sharing *sharing, Shared *shared, uint64_t steps)
{
    Observation *observation = &shared->observation;
    bool is_dull = observation->prospect_count == 0 && observation->dull >= 2 * FIRST_PROBES;
    observation->quota = is_dull ? 0 : (uint32_t)((sharing->observer.window_end - steps) / STEPS_PER_LOOK);
    // A function that has had a table is known to repeat itself at times, and for a while is worth whole windows.
    if (sharing->observer.is_lean && (shared->failures == 0 || !sharing->observer.is_eager))
        observation->quota = MIN(observation->quota, LEAN_LOOKS);
    observation->looked = observation->novel = 0;
    observation->window_start = steps;
    for (uint32_t i = 0; i < observation->prospect_count; i++) {
        Prospect *prospect = &observation->prospects[i];
        *prospect = (Prospect){.mask = prospect->mask, .worth = prospect->worth / 2};
    }
}

// A function whose probes find nothing sits out more and more rounds.
static void start_round(Observation *observation)
{
    if (observation->sleep > 0) {
        observation->sleep--;
    } else if (!observation->probe_is_due) {
        observation->probe_is_due = true;
        observation->sleep = MIN(observation->dull / DULL_PER_SLEEP, LONGEST_SLEEP);
    }
}

void observe_admit(Sharing *sharing, Shared *shared)
{
    uint64_t steps = machine_steps(sharing->machine);
    if (steps < sharing->observer.window_end && shared->plain->arity <= MOST_MASKED)
        open_window(sharing, shared, steps);
}

// Books what has been spent since the last round.
static void book_spending(Observer *observer, uint64_t steps)
{
    double income = steps < observer->eager_until ? (double)observer->spacing / STEPS_PER_SPENT : 0;
    *(observer->was_in_window ? &observer->on_windows : &observer->on_rounds) += observer->spent;
    *(observer->was_in_window ? &observer->on_windows : &observer->on_glances) += observer->spent_glancing;
    observer->on_windows -= income;
    observer->on_rounds -= income;
    observer->on_glances -= income;
    observer->spent = observer->spent_glancing = 0;
}

void observe_tick(Sharing *sharing)
{
    Observer *observer = &sharing->observer;
    uint64_t steps = machine_steps(sharing->machine);
    if (steps < MAX(observer->next_round, 1))
        return;
    book_spending(observer, steps);
    double root = sqrt((double)steps);
    observer->spacing = LEAST_SPACING + (uint64_t)(SPACING_PER_ROOT * root);
    observer->next_round = steps + observer->spacing - LEAST_SPACING / 2;
    double allowed = WINDOWS_FREE_SPENDING + WINDOWS_SPENDING_PER_ROOT * root;
    bool has_round = observer->on_rounds < ROUNDS_FREE_SPENDING + ROUNDS_SPENDING_PER_ROOT * root;
    observer->rounds_may_glance = observer->on_glances < ROUNDS_FREE_SPENDING + GLANCES_SPENDING_PER_ROOT * root;
    bool opens = steps >= observer->window_end && steps >= observer->next_window;
    if (opens) {
        observer->window_end = steps + ROUNDS_PER_WINDOW * observer->spacing;
        observer->new_keys = 0;
        observer->is_lean = observer->on_windows >= allowed;
        observer->most_keys = observer->spacing / (observer->is_lean ? STEPS_PER_LEAN_KEY : 1);
        observer->is_eager = steps < observer->eager_until && observer->on_windows < MOST_DEBT * allowed;
        double debt = observer->is_lean && !observer->is_eager ? observer->on_windows / allowed : 0;
        uint64_t gaps = (uint64_t)CLAMP(GAPS_PER_DEBT * debt, 1, MOST_GAPS);
        observer->next_window = steps + gaps * steps / WINDOWS_PER_RUN;
    }
    observer->was_in_window = steps < observer->window_end;
    for (size_t i = 0; i < sharing->shared.count; i++) {
        Shared *shared = shared_at(sharing, i);
        Observation *observation = &shared->observation;
        if (shared->plain->arity > MOST_MASKED)
            continue;
        observation->waiting = 0;
        bool was_awake = observation->quota > 0 || observation->probe_is_due;
        // A function that is seldom called keeps its window until it has had enough calls to judge by.
        bool is_judged = observation->quota == 0 || observation->looked >= 2 * LEAST_LOOKS;
        if (opens && is_judged)
            open_window(sharing, shared, steps);
        if (has_round)
            start_round(observation);
        if (!was_awake && (observation->quota > 0 || observation->probe_is_due))
            machine_intercept(sharing->machine, shared->totals.function, true);
    }
}
