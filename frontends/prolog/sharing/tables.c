#include "frontends/prolog/sharing/tables.h"

#include "frontends/prolog/runtime/copy.h"

typedef struct {
    Answers answers;
    size_t place; // among the open tables
    // The height of the choices, counting the table's own choice; 0 once that choice is gone.
    size_t height;
    size_t agenda; // the length of the agenda when the table was opened
    const Predicate *predicate;
    // While the table is open, this is the set of its answers. If an argument has a mode, it maps the other arguments
    // to the place of the answer that is kept.
    GHashTable *found;
    // If an argument has a mode, this holds that argument of each answer, or NO_VALUE once a better answer has replaced
    // it.
    Values kept;
    Values waiters;
    bool is_abandoned;
} AnswerTable;

typedef struct {
    Record record;
    AnswerTable *table;
    Value frozen; // a pair of the call's variables and its continuation
    size_t taken; // how many of the table's answers it has taken
    bool is_due;
} Waiter;

// It lives in the collected heap.
typedef struct Tables {
    RuleStore *store;
    Values open;    // tables that are not complete, oldest first
    Values leaders; // those of them that wait for no older one
    Values agenda;  // waiters that are due, because they have answers to take
    Function *add, *schedule, *next, *check;
} Tables;

static AnswerTable *last_of(const Values *tables)
{
    return value_record(tables->items[tables->count - 1]);
}

static Value give_up(Logic *logic, const char *what)
{
    logic_refuse(logic, what);
    return control_raise(logic, 0);
}

static Value give_answer(Logic *logic, AnswerTable *table, size_t index, Value variables, Value continuation)
{
    if (index == table->answers.terms.count)
        return control_fail(logic);
    if (index + 1 < table->answers.terms.count) {
        Value rest[] = {value_of_record(table), value_of_small((intptr_t)index + 1), variables, continuation};
        choices_push(logic, value_build(logic->tables->next->symbol, rest));
    }
    answers_apply(logic, &table->answers, index, variables);
    return control_proceed(logic, continuation);
}

LOGIC_HOST(next_answer)
{
    return give_answer(data, value_record(a[0]), value_small(a[1]), a[2], a[3]);
}

static void make_due(Tables *tables, Waiter *waiter)
{
    if (!waiter->is_due && waiter->taken < waiter->table->answers.terms.count) {
        waiter->is_due = true;
        values_push(&tables->agenda, value_of_record(waiter));
    }
}

static Value wait_for(Logic *logic, AnswerTable *table, Value variables, Value continuation)
{
    Tables *tables = logic->tables;
    bool collects;
    Value frozen = term_copy_continuation(logic, value_cons(variables, continuation), &collects);
    if (!frozen || collects)
        return give_up(logic,
                       frozen ? "findall/3 or '*->' over a table that is still being evaluated" : "cyclic terms");
    while (last_of(&tables->leaders)->place > table->place)
        values_pop(&tables->leaders);
    Waiter *waiter = record_new(sizeof *waiter);
    waiter->table = table;
    waiter->frozen = frozen;
    values_push(&table->waiters, value_of_record(waiter));
    make_due(tables, waiter);
    return control_fail(logic);
}

// Whether an answer with these other arguments, and this value of the one that has a mode, is the best so far. If so it
// takes the place of the one before.
static bool beats_others(Logic *logic, AnswerTable *table, Value others, Value value)
{
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(table->found, (gpointer)others));
    if (place > 0) {
        Value best = table->kept.items[place - 1];
        Keeping keeping = table->predicate->keeping;
        int order = best == value ? 0 : term_compare(logic, term_instance(logic, value), term_instance(logic, best));
        if (order == 0 || keeping == KEEP_FIRST || keeping == (order < 0 ? KEEP_GREATEST : KEEP_LEAST))
            return false;
        table->kept.items[place - 1] = NO_VALUE;
    }
    values_push(&table->kept, value);
    g_hash_table_insert(table->found, (gpointer)others, GSIZE_TO_POINTER(table->kept.count));
    return true;
}

static bool is_beaten(const AnswerTable *table, size_t index)
{
    return index < table->kept.count && !table->kept.items[index];
}

// The continuation of a tabled predicate's clauses. It takes a table, the call's variables, and the call if an
// argument has a mode.
LOGIC_HOST(add_answer)
{
    Logic *logic = data;
    AnswerTable *table = value_record(a[0]);
    size_t budget = SIZE_MAX;
    Value answer = term_variant(logic, a[1], &budget);
    if (!answer)
        return give_up(logic, "cyclic terms");
    machine_counters(machine)->work += SIZE_MAX - budget;
    bool is_new = table->found;
    if (is_new && table->predicate->keeping != KEEP_ALL) {
        uint32_t position = table->predicate->kept_argument;
        Value others = value_build(table->predicate->functor->symbol, value_node(a[2])->fields);
        value_node(others)->fields[position] = VALUE_NIL;
        others = term_variant(logic, others, &budget);
        is_new = beats_others(logic, table, others, term_variant(logic, value_node(a[2])->fields[position], &budget));
    } else if (is_new) {
        is_new = g_hash_table_add(table->found, (gpointer)answer);
    }
    if (is_new) {
        values_push(&table->answers.terms, answer);
        for (size_t i = 0; i < table->waiters.count; i++)
            make_due(logic->tables, value_record(table->waiters.items[i]));
    }
    return control_fail(logic);
}

static void close_last(Tables *tables, bool is_complete)
{
    AnswerTable *table = value_record(values_pop(&tables->open));
    if (tables->leaders.count > 0 && last_of(&tables->leaders) == table)
        values_pop(&tables->leaders);
    g_clear_pointer(&table->found, g_hash_table_unref);
    size_t count = 0;
    for (size_t i = 0; i < table->answers.terms.count; i++) {
        if (!is_beaten(table, i))
            table->answers.terms.items[count++] = table->answers.terms.items[i];
    }
    values_truncate(&table->answers.terms, count);
    table->waiters = table->kept = (Values){0};
    table->answers.is_complete = is_complete;
    table->is_abandoned = !is_complete;
}

// The choice beneath the clauses of a table. It takes the table, the call's variables and its continuation.
LOGIC_HOST(schedule)
{
    Logic *logic = data;
    Tables *tables = logic->tables;
    AnswerTable *table = value_record(a[0]);
    if (last_of(&tables->leaders) != table) {
        table->height = 0; // its choice is gone, and it now stands or falls with an older table
        return wait_for(logic, table, a[1], a[2]);
    }
    while (tables->agenda.count > table->agenda) {
        Waiter *waiter = value_record(tables->agenda.items[tables->agenda.count - 1]);
        if (waiter->table->is_abandoned || waiter->taken == waiter->table->answers.terms.count) {
            waiter->is_due = false;
            values_pop(&tables->agenda);
            continue;
        }
        if (is_beaten(waiter->table, waiter->taken)) {
            waiter->taken++;
            continue;
        }
        choices_push(logic, value_build(tables->schedule->symbol, a));
        bool collects;
        const Node *pair = value_node(term_copy_continuation(logic, waiter->frozen, &collects));
        answers_apply(logic, &waiter->table->answers, waiter->taken++, pair->fields[0]);
        return control_proceed(logic, pair->fields[1]);
    }
    while (tables->open.count > table->place)
        close_last(tables, true);
    return give_answer(logic, table, 0, a[1], a[2]);
}

// A continuation that unifies two terms, and goes on with another.
LOGIC_HOST(check_kept)
{
    return term_unify(data, a[0], a[1]) ? control_proceed(data, a[2]) : control_fail(data);
}

// Takes a call and its continuation. An argument that has a mode is left open until the best answer is known.
LOGIC_HOST(call_tabled)
{
    Logic *logic = data;
    Tables *tables = logic->tables;
    const Predicate *predicate = term_functor(logic, a[0])->user;
    Value goal = a[0];
    Value continuation = a[1];
    if (predicate->keeping != KEEP_ALL) {
        goal = value_build(predicate->functor->symbol, value_node(goal)->fields);
        Value *argument = &value_node(goal)->fields[predicate->kept_argument];
        Value held[] = {*argument, term_fresh(logic), continuation};
        *argument = held[1];
        continuation = value_build(program_partial(logic->program, tables->check, 3), held);
    }
    size_t budget = SIZE_MAX;
    Value call = term_variant(logic, goal, &budget);
    if (!call)
        return give_up(logic, "cyclic terms");
    Value variables = term_of_seen(logic);
    Counters *counters = machine_counters(machine);
    counters->work += SIZE_MAX - budget;
    logic->effects++;
    AnswerTable *table = (AnswerTable *)answers_find(tables->store, predicate, call);
    if (table && !table->is_abandoned) {
        counters->hits++;
        table->answers.rule->uses++;
        return table->answers.is_complete ? give_answer(logic, table, 0, variables, continuation)
                                          : wait_for(logic, table, variables, continuation);
    }
    if (table) { // waiters of the abandoned evaluation may still hold it
        Rule *rule = table->answers.rule;
        table = record_new(sizeof *table);
        table->answers.rule = rule;
        rule->body = template_of_closed(value_of_record(table));
    } else {
        table = answers_add(tables->store, predicate, call, sizeof *table);
        counters->rules++;
        counters->levels = MAX(counters->levels, 1);
    }
    table->predicate = predicate;
    table->place = tables->open.count;
    table->agenda = tables->agenda.count;
    table->found = g_hash_table_new(NULL, NULL);
    values_push(&tables->open, value_of_record(table));
    values_push(&tables->leaders, value_of_record(table));
    Value state[] = {value_of_record(table), variables, continuation};
    choices_push(logic, value_build(tables->schedule->symbol, state));
    table->height = logic->height;
    state[2] = predicate->keeping == KEEP_ALL ? VALUE_NIL : goal;
    return control_enter(predicate->worker, goal, value_build(program_partial(logic->program, tables->add, 3), state));
}

static void abandon(Logic *logic, size_t height)
{
    Tables *tables = logic->tables;
    size_t kept = tables->open.count;
    for (size_t i = kept; i-- > 0;) {
        const AnswerTable *table = value_record(tables->open.items[i]);
        if (table->height > 0 && table->height <= height)
            break;
        kept = table->height > 0 ? i : kept;
    }
    while (tables->open.count > kept)
        close_last(tables, false);
    if (kept == 0)
        values_truncate(&tables->agenda, 0);
}

LOGIC_HOST(abolish)
{
    Logic *logic = data;
    logic->effects++;
    if (logic->tables->open.count == 0)
        logic->tables->store = rule_store_new(UNLIMITED);
    return logic->tables->open.count == 0 ? VALUE_TRUE
                                          : logic_refuse(logic, "a way to abolish tables under evaluation");
}

void tables_install(Logic *logic)
{
    static const PlBuiltin builtin = {"abolish_all_tables", 0, BUILTIN_TEST, abolish};
    Tables *tables = logic->tables = heap_allocate(sizeof *tables);
    tables->store = rule_store_new(UNLIMITED);
    tables->add = logic_add_host(logic, "add answer", 4, add_answer);
    tables->check = logic_add_host(logic, "check", 4, check_kept);
    tables->schedule = logic_add_host(logic, "schedule", 3, schedule);
    tables->next = logic_add_host(logic, "next answer", 4, next_answer);
    logic->hosts.tabled = logic_add_host(logic, "tabled", 2, call_tabled);
    logic->abandon = abandon;
    logic_add_builtins(logic, &builtin, 1);
}

const RuleStore *tables_rules(const Logic *logic)
{
    return logic->tables->store;
}
