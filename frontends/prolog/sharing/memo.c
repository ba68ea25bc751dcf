#include "frontends/prolog/sharing/memo.h"

#include <string.h>

#include "core/spelling.h"
#include "frontends/prolog/runtime/copy.h"
#include "frontends/prolog/runtime/variants.h"
#include "frontends/prolog/sharing/tables.h"
#include "rules/lower.h"

// The costs of sharing, and the bounds on a predicate's credit, all in steps.
enum {
    CALL_COST = 16,
    RUN_COST = 48,
    ANSWER_COST = 16,
    NODE_COST = 10,
    MOST_EARNED = 1 << 16, // the most that one replay earns
    MOST_CREDIT = 1 << 24,
    FIRST_ALLOWANCE = 1 << 12,
    MEMO_ALLOWANCE = 1 << 22,
    FIRST_REST = 1 << 15,
};

enum { MEMORY_PER_RULE = 1024, MEMORY_PER_CREDIT = 128, FEWEST_KEYED = 4096 };

// Under `auto`, a predicate whose term was too large to key is left unshared for at least this many steps. Failed
// keying then takes only a small part of the run, as does the collector's marking of the canonical terms that it leaves
// behind.
enum { REST_AFTER_UNKEYED = 32 * FEWEST_KEYED * NODE_COST };

// A run that records a call's answers; see memo.h. It goes in *stretches*: each leads from the run's start, or from
// backtracking into it, to an answer or to its final failure.
typedef struct {
    Record record;
    SharedPredicate *sharer;
    Answers *answers;
    size_t found, passed; // how many answers it has found, and how many it skips as already given
    // The height of the choices, counting the run's own choice, which lies beneath those of its clauses.
    size_t height;
    intptr_t started;                 // by the Logic's clock
    uint64_t effects, steps, skipped; // as they stood when the stretch began
    uint32_t outer_level;
    bool is_spoiled; // it records no more
} RecordingRun;

static Memo *memo_of_extension(Extension *extension)
{
    return (Memo *)((char *)extension - offsetof(Memo, extension));
}

static Memo *memo_of(const Logic *logic)
{
    return (Memo *)logic->program->own_sharing;
}

static void charge(Memo *memo, SharedPredicate *sharer, int64_t steps)
{
    sharer->credit -= steps;
    if (sharer->credit >= 0 || sharer->wakes_at)
        return;
    sharer->wakes_at = machine_steps(memo->logic->machine) + sharer->rest;
    sharer->rest = MIN(2 * sharer->rest, MOST_COST);
    memo->next_wake = MIN(memo->next_wake, sharer->wakes_at);
    machine_intercept(memo->logic->machine, sharer->predicate->function, false);
}

// Returns the canonical term that serves as the key for `term`, or NO_VALUE if making it would cost too much.
static Value key_for(Memo *memo, SharedPredicate *sharer, Value term)
{
    size_t most = FEWEST_KEYED + (MAX(sharer->credit, 0) + sharer->rest / 32) / NODE_COST;
    size_t budget = most;
    Value canonical = term_variant(memo->logic, term, &budget);
    machine_counters(memo->logic->machine)->work += most - budget;
    if (!canonical && memo->strategy.kind == STRATEGY_AUTO)
        sharer->rest = MAX(sharer->rest, REST_AFTER_UNKEYED);
    charge(memo, sharer, (int64_t)(most - budget) * NODE_COST);
    sharer->unkeyed += !canonical;
    return canonical;
}

static void begin_stretch(Memo *memo, RecordingRun *run)
{
    run->effects = memo->logic->effects;
    run->steps = machine_steps(memo->logic->machine);
    run->skipped = memo->skipped;
    run->outer_level = memo->deepest;
    memo->deepest = 0;
}

// Returns the steps that the stretch stood for, as a small integer.
static Value end_stretch(Memo *memo, RecordingRun *run)
{
    Machine *machine = memo->logic->machine;
    Rule *rule = run->answers->rule;
    uint64_t steps = machine_steps(machine) - run->steps;
    bool is_impure = run->effects != memo->logic->effects;
    run->sharer->impure += is_impure;
    run->is_spoiled =
        is_impure || (run->found >= run->passed && (rule->dropped || memo->deepest >= memo->strategy.max_level ||
                                                    run->sharer->credit < -4 * run->sharer->allowance));
    if (!run->is_spoiled) {
        rule->level = MAX(rule->level, memo->deepest + 1);
        machine_counters(machine)->levels = MAX(machine_counters(machine)->levels, rule->level);
    }
    memo->deepest = MAX(run->outer_level, rule->level);
    charge(memo, run->sharer, ANSWER_COST + (run->found < run->passed ? (int64_t)MIN(steps, MOST_EARNED) : 0));
    return value_of_small((intptr_t)MIN(steps + (memo->skipped - run->skipped), MOST_COST));
}

static void add_cost(Answers *answers, Value cost)
{
    values_push(&answers->costs, cost);
    answers->rule->cost += (double)value_small(cost);
}

static void complete(Answers *answers, Value cost)
{
    if (!answers->is_complete)
        add_cost(answers, cost);
    answers->is_complete = true;
}

// A replay makes an answer's new variables in the order of their first use. The program can tell which of two variables
// is the older, so they must have been made in that order.
static bool are_in_order(const Logic *logic, intptr_t started)
{
    intptr_t last = started;
    for (size_t i = 0; i < logic->seen.count; i++) {
        intptr_t born = term_born(logic->seen.items[i]);
        if (born > started && born < last)
            return false;
        last = MAX(last, born);
    }
    return true;
}

// The continuation of a run's clauses. It takes the run, the call's variables and the call's continuation.
LOGIC_HOST(answered)
{
    Logic *logic = data;
    Memo *memo = memo_of(logic);
    RecordingRun *run = value_record(a[0]);
    Answers *answers = run->answers;
    Value cost = run->is_spoiled ? NO_VALUE : end_stretch(memo, run);
    if (!run->is_spoiled && run->found == answers->terms.count) {
        Value answer = key_for(memo, run->sharer, a[1]);
        run->is_spoiled = !answer || !are_in_order(logic, run->started);
        if (!run->is_spoiled) {
            values_push(&answers->terms, answer);
            add_cost(answers, cost);
        }
    }
    const Node *top = logic->height == run->height ? value_node(logic->choices[run->height - 1].resume) : NULL;
    if (top && node_number(top) == memo->exhausted->symbol->id && top->fields[0] == a[0]) {
        choices_cut(logic, run->height - 1);
        if (!run->is_spoiled)
            complete(answers, value_of_small(0));
    } else if (!run->is_spoiled) {
        choices_push(logic, value_build(memo->resumed->symbol, a));
    }
    return run->found++ < run->passed ? control_fail(logic) : control_proceed(logic, a[2]);
}

LOGIC_HOST(resumed)
{
    begin_stretch(memo_of(data), value_record(a[0]));
    return control_fail(data);
}

LOGIC_HOST(exhausted)
{
    RecordingRun *run = value_record(a[0]);
    Value cost = run->is_spoiled ? NO_VALUE : end_stretch(memo_of(data), run);
    if (!run->is_spoiled)
        complete(run->answers, cost);
    return control_fail(data);
}

// The arguments of `replay`.
enum { REPLAY_ANSWERS, REPLAY_INDEX, REPLAY_CALL, REPLAY_VARIABLES, REPLAY_CONTINUATION, REPLAY_ARITY };

static Value start_run(Memo *memo, SharedPredicate *sharer, const Value *replay)
{
    Logic *logic = memo->logic;
    RecordingRun *run = record_new(sizeof *run);
    run->sharer = sharer;
    run->answers = value_record(replay[REPLAY_ANSWERS]);
    run->passed = value_small(replay[REPLAY_INDEX]);
    run->started = logic->clock;
    Value state[] = {value_of_record(run), replay[REPLAY_VARIABLES], replay[REPLAY_CONTINUATION]};
    choices_push(logic, value_build(memo->exhausted->symbol, state));
    run->height = logic->height;
    charge(memo, sharer, RUN_COST);
    begin_stretch(memo, run);
    return control_enter(sharer->plain, replay[REPLAY_CALL],
                         value_build(program_partial(logic->program, memo->answered, 3), state));
}

static void earn(Memo *memo, SharedPredicate *sharer, const Answers *answers, size_t index)
{
    intptr_t cost = value_small(answers->costs.items[index]);
    memo->skipped += cost;
    memo->saved += (double)cost;
    memo->deepest = MAX(memo->deepest, answers->rule->level);
    sharer->saved += (double)cost;
    sharer->credit = MIN(sharer->credit + MIN(cost, MOST_EARNED), MOST_CREDIT);
}

static Value replay_from(Memo *memo, SharedPredicate *sharer, const Value *replay)
{
    Logic *logic = memo->logic;
    const Answers *answers = value_record(replay[REPLAY_ANSWERS]);
    size_t index = value_small(replay[REPLAY_INDEX]);
    if (index == answers->terms.count && !answers->is_complete)
        return start_run(memo, sharer, replay);
    if (memo->on_replay)
        memo->on_replay(memo->onlooker, replay[REPLAY_CALL], answers);
    earn(memo, sharer, answers, index);
    if (index == answers->terms.count)
        return control_fail(logic);
    if (answers->is_complete && index + 1 == answers->terms.count) {
        earn(memo, sharer, answers, index + 1);
    } else {
        Value rest = value_build(memo->replay->symbol, replay);
        value_node(rest)->fields[REPLAY_INDEX] = value_of_small((intptr_t)index + 1);
        choices_push(logic, rest);
    }
    intptr_t before = logic->clock;
    answers_apply(logic, answers, index, replay[REPLAY_VARIABLES]);
    charge(memo, sharer, ANSWER_COST + logic->clock - before);
    return control_proceed(logic, replay[REPLAY_CONTINUATION]);
}

LOGIC_HOST(replay_next)
{
    Memo *memo = memo_of(data);
    const Predicate *predicate = term_functor(data, a[REPLAY_CALL])->user;
    return replay_from(memo, g_hash_table_lookup(memo->sharers, predicate->function), a);
}

static void *claim(Extension *extension, Function *function)
{
    return g_hash_table_lookup(memo_of_extension(extension)->sharers, function);
}

static Step take_call(Extension *extension, void *claimed, const Value *arguments)
{
    Memo *memo = memo_of_extension(extension);
    SharedPredicate *sharer = claimed;
    const Symbol *symbol = sharer->predicate->functor->symbol;
    Value call = value_build(symbol, arguments);
    Value key = key_for(memo, sharer, call);
    sharer->calls++;
    charge(memo, sharer, CALL_COST);
    Answers *answers = key ? answers_find(memo->store, sharer->predicate, key) : NULL;
    Counters *counters = machine_counters(memo->logic->machine);
    if (answers && (answers->is_complete || answers->terms.count > 0)) {
        counters->hits++;
        sharer->hits++;
        answers->rule->uses++;
        answers->rule->stamp = (uint32_t)memo->store->clock;
    } else if (key && !answers && (answers = answers_add(memo->store, sharer->predicate, key, sizeof *answers))) {
        counters->rules++;
        sharer->rules++;
    }
    if (!answers)
        return (Step){.value = NO_VALUE};
    Value replay[REPLAY_ARITY] = {value_of_record(answers), value_of_small(0), call, term_of_seen(memo->logic),
                                  arguments[symbol->arity]};
    return (Step){.value = replay_from(memo, sharer, replay)};
}

static void wake_due(Memo *memo, uint64_t steps)
{
    GHashTableIter iterator;
    SharedPredicate *sharer;
    memo->next_wake = UINT64_MAX;
    for (g_hash_table_iter_init(&iterator, memo->sharers); g_hash_table_iter_next(&iterator, NULL, (void **)&sharer);) {
        if (sharer->wakes_at > steps) {
            memo->next_wake = MIN(memo->next_wake, sharer->wakes_at);
        } else if (sharer->wakes_at) {
            if (memo->strategy.kind == STRATEGY_AUTO)
                sharer->allowance = MIN(sharer->allowance + sharer->allowance / 3, MEMO_ALLOWANCE);
            sharer->credit = MAX(sharer->credit, sharer->allowance);
            sharer->wakes_at = 0;
            machine_intercept(memo->logic->machine, sharer->predicate->function, true);
        }
    }
}

// Drops the rules when memory is short. They hold data that plain resolution would free, and must not make a run fail
// for that.
static void give_way(Memo *memo)
{
    GHashTableIter iterator;
    SharedPredicate *sharer;
    for (g_hash_table_iter_init(&iterator, memo->sharers); g_hash_table_iter_next(&iterator, NULL, (void **)&sharer);) {
        rule_store_drop(memo->store, sharer->predicate->function);
        sharer->credit = MIN(sharer->credit, FIRST_ALLOWANCE);
    }
    if (tables_rules(memo->logic)->count == 0)
        variants_forget(memo->logic->variants);
}

static bool tick(Extension *extension)
{
    Memo *memo = memo_of_extension(extension);
    Machine *machine = memo->logic->machine;
    if (memo->collections != heap_collections() && heap_survivors() > machine_limits(machine)->memory / 3)
        give_way(memo);
    memo->collections = heap_collections();
    if (machine_steps(machine) >= memo->next_wake)
        wake_due(memo, machine_steps(machine));
    return false;
}

static void detach(Extension *extension)
{
    memo_of_extension(extension)->logic->machine = NULL;
}

// Whether an item of `--share` names the predicate, as "fib" and "fib/2" do.
static bool is_named(const Predicate *predicate, const char *item)
{
    g_autofree char *full = g_strdup_printf("%s/%u", predicate->functor->name, predicate->functor->symbol->arity);
    return strcmp(item, predicate->functor->name) == 0 || strcmp(item, full) == 0;
}

static bool check_share(const Logic *logic, const char *item, GError **error)
{
    Spelling spelling = {.wanted = item};
    for (guint i = 0; i < logic->functors->len; i++) {
        const Functor *functor = logic->functors->pdata[i];
        if (functor && functor->user && is_named(functor->user, item))
            return true;
        if (functor && functor->user)
            spelling_offer(&spelling, functor->name);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--share %s: the program has no such predicate%s", item, hint);
    return false;
}

static bool attach(OwnSharing *own, Machine *machine, const Strategy *strategy, GError **error)
{
    Memo *memo = (Memo *)own;
    Logic *logic = memo->logic;
    const char *const *share = strategy->share;
    for (size_t i = 0; share && share[i]; i++) {
        if (!check_share(logic, share[i], error))
            return false;
    }
    logic->machine = machine;
    memo->strategy = *strategy;
    memo->strategy.share = NULL; // the list belongs to the caller, so it is not kept
    if (strategy->kind < STRATEGY_MEMO)
        return true;

    uint64_t memory = machine_limits(machine)->memory;
    int64_t allowance =
        strategy->kind == STRATEGY_AUTO ? FIRST_ALLOWANCE : (int64_t)MIN(memory / MEMORY_PER_CREDIT, MEMO_ALLOWANCE);
    for (guint i = 0; i < logic->functors->len; i++) {
        const Functor *functor = logic->functors->pdata[i];
        Predicate *predicate = functor ? functor->user : NULL;
        bool is_chosen = predicate && (!share || !share[0]) && predicate->calls_others;
        for (size_t k = 0; predicate && share && share[k]; k++)
            is_chosen |= is_named(predicate, share[k]);
        if (!is_chosen || predicate->is_tabled || strategy->max_rules == 0 || strategy->max_level == 0)
            continue;
        SharedPredicate sharer = {predicate, lower_plain_twin(logic->program, predicate->function), allowance,
                                  allowance, .rest = MAX(FIRST_REST, (uint64_t)allowance * 8)};
        g_hash_table_insert(memo->sharers, predicate->function, g_memdup2(&sharer, sizeof sharer));
    }
    memo->store = rule_store_new(strategy->max_rules == UNLIMITED ? memory / MEMORY_PER_RULE : strategy->max_rules);
    machine_extend(machine, &memo->extension);
    return true;
}

static double saved(const OwnSharing *own)
{
    return ((const Memo *)own)->saved;
}

Memo *memo_new(Logic *logic)
{
    Memo *memo = heap_allocate_root(sizeof *memo);
    *memo = (Memo){
        .own = {attach, saved, memo_report, memo_verdict, memo_load, memo_save},
        .extension = {.claim = claim, .call = take_call, .tick = tick, .free = detach},
        .logic = logic,
        .sharers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .next_wake = UINT64_MAX,
        .answered = logic_add_host(logic, "answered", 4, answered),
        .exhausted = logic_add_host(logic, "exhausted", 1, exhausted),
        .resumed = logic_add_host(logic, "resumed", 1, resumed),
        .replay = logic_add_host(logic, "replay", REPLAY_ARITY, replay_next),
    };
    logic->program->own_sharing = &memo->own;
    return memo;
}

void memo_free(Memo *memo)
{
    g_hash_table_unref(memo->sharers);
    heap_free_root(memo);
}
