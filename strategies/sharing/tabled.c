// Calls that are answered from flat tables.
//
// A call keys those of its static arguments that are evaluated, and the others are variables. A missing row is derived
// as a trie's rule is: by evaluating until there is a value, or a variable is needed. If that variable is static, its
// argument is evaluated and the call goes on to the table that keys it too.
//
// A derivation that ends in a shared call, and hands it no other variables than its own, has the same outcome as that
// call. So such calls form a group, with one hook on the stack, and all their rows get one body. For a pushdown
// automaton this is the list of waiting configurations in Cook's construction.
#include "strategies/sharing/seek.h"
#include "strategies/sharing/state.h"

enum {
    MOST_TABLES = 8,    // of one function
    TRUSTED_USES = 256, // of a row whose result has thunks; see `presume_gain`
};

// A group whose first call has variables. Of any other, the hook's state is a small integer: see `pack_group`.
typedef struct {
    Record record;
    Shared *shared;
    Value packed;
    Value arguments[]; // of the first call. A variable holds its actual in its field
} RowGroup;

// How a group has ended, which is the same for all its rows.
typedef struct {
    RowState state;
    Template body;
    uint32_t thunks, waits;
} GroupEnd;

// Where the group's pending rows start, and whether the derivation around it is open.
static Value pack_group(const Sharing *sharing)
{
    return value_of_small((intptr_t)(sharing->pending_count << 1 | sharing->open));
}

size_t tables_bytes(const Sharing *sharing)
{
    size_t bytes = sharing->pending_count * sizeof(PendingRow);
    for (size_t i = 0; i < sharing->shared.count; i++) {
        for (const RuleTable *table = shared_at(sharing, i)->tables; table; table = table->next)
            bytes += rule_table_bytes(table);
    }
    return bytes;
}

void tables_drop(Sharing *sharing, Shared *shared, bool all)
{
    for (RuleTable *table = shared->tables; table; table = table->next) {
        sharing->rows -= table->settled;
        rule_table_drop(table, all);
        sharing->rows += table->settled;
    }
}

// NULL if the function has too many. The table that keys all its static arguments is put first, for `tabled_call`.
static RuleTable *table_for(Shared *shared, Mask mask)
{
    RuleTable **link = &shared->tables;
    uint32_t count = 0;
    for (; *link && (*link)->mask != mask; link = &(*link)->next)
        count += (*link)->count > 0;
    if (!*link && count < MOST_TABLES) {
        *link = rule_table_new(mask);
        (*link)->owner = shared;
    }
    RuleTable *table = *link;
    if (table && table != shared->tables && mask == shared->statics) {
        *link = table->next;
        table->next = shared->tables;
        shared->tables = table;
    }
    return table;
}

static void meter_update(Sharing *sharing)
{
    Meter *meter = &sharing->meter;
    int64_t steps = (int64_t)(machine_steps(sharing->machine) - meter->mark);
    meter->mark += (uint64_t)steps;
    meter->own += (uint64_t)steps;
    meter->cost += (double)steps;
}

// The row holds the meter of the derivation around it, until it is popped.
static void push_pending(Sharing *sharing, RuleTable *table, uint32_t number, const Stem *stem)
{
    if (sharing->pending_count == sharing->pending_capacity) {
        sharing->pending_capacity = MAX(2 * sharing->pending_capacity, 64);
        sharing->pending = g_renew(PendingRow, sharing->pending, sharing->pending_capacity);
    }
    sharing->pending[sharing->pending_count++] = (PendingRow){table, number, stem->keyed ? stem->cost : 1};

    Meter *meter = &sharing->meter;
    meter_update(sharing);
    *row_at(table, number) = (RuleRow){.state = ROW_BUSY,
                                       .body = (Value)meter->own,
                                       .cost = (float)MIN(meter->cost, ROW_HIGHEST_COST),
                                       .level = meter->level};
    *meter = (Meter){.mark = meter->mark, .level = stem->keyed ? stem->level - 1 : 0};
    table->busy++;
}

static bool make_room(Sharing *sharing)
{
    for (size_t i = 0; sharing->rows > 0 && i < sharing->shared.count; i++)
        tables_drop(sharing, shared_at(sharing, i), false);
    return sharing->rows < sharing->most_rows;
}

// Settles the newest pending row, with its own cost and level. The meter is up to date.
static const RuleRow *pop_pending(Sharing *sharing, const GroupEnd *end)
{
    const PendingRow *pending = &sharing->pending[--sharing->pending_count];
    RuleTable *table = pending->table;
    Shared *shared = table->owner;
    Meter *meter = &sharing->meter;
    double cost = MIN(pending->stem_cost + meter->cost, ROW_HIGHEST_COST);
    uint32_t level = meter->level + 1;
    RowState state = end->state == ROW_READY && level > sharing->strategy.max_level ? ROW_REFUSED : end->state;
    if (state != ROW_VACANT && sharing->rows >= sharing->most_rows && !make_room(sharing))
        state = ROW_VACANT;

    RuleRow *row = row_at(table, pending->number);
    meter->own = row->body;
    meter->cost += row->cost;
    meter->level = MAX(row->level, level);
    *row = (RuleRow){.body = template_to_word(end->body),
                     .cost = (float)cost,
                     .level = level,
                     .state = state,
                     .has_nodes = end->body.nodes != NULL,
                     .is_call = template_is_call(end->body),
                     .thunks = end->thunks,
                     .waits = end->waits};
    table->busy--;
    shared->unfinished--;
    table->settled += state != ROW_VACANT;
    sharing->rows += state != ROW_VACANT;
    if (state == ROW_READY) {
        rule_table_keep(table, row);
        shared->holds_thunks |= end->thunks > 0;
        shared->totals.rules++;
        sharing->counters->rules++;
        sharing->counters->levels = MAX(sharing->counters->levels, level);
    }
    return row;
}

// Ends the innermost group, and returns the row of its first call.
static const RuleRow *end_group(Sharing *sharing, Value state, GroupEnd end)
{
    RowGroup *group = value_is_small(state) ? NULL : value_record(state);
    size_t packed = (size_t)value_small(group ? group->packed : state);
    const RuleRow *row = pop_pending(sharing, &end);
    while (sharing->pending_count > packed >> 1)
        row = pop_pending(sharing, &end);
    derivation_use(sharing, 1, row->level);
    sharing->open = packed & 1;
    sharing->nesting--;

    // With its variables bound, the graph stands for the first call, so that no work is lost.
    for (uint32_t i = 0; group && i < group->shared->plain->arity; i++) {
        if (value_is(group->arguments[i], NODE_VARIABLE))
            value_node(group->arguments[i])->head = NODE_HEAD(NODE_INDIRECTION, 0);
    }
    return row;
}

static GroupEnd outcome_of(Sharing *sharing, Value state, Value graph, uint32_t waits)
{
    meter_update(sharing);
    Template body;
    if (value_is_small(state)) {
        body = template_of_closed(graph);
    } else {
        bool fits = body_freeze(sharing, graph, sharing->meter.own, &body);
        ((RowGroup *)value_record(state))->shared->balance -= unbilled_work(sharing);
        if (!fits)
            return (GroupEnd){.state = ROW_REFUSED, .waits = waits};
    }
    uint32_t thunks = body.nodes ? 0 : value_count_thunks(sharing->program->symbols, body.root);
    return (GroupEnd){ROW_READY, body, MIN(thunks, ROW_MOST_THUNKS), waits};
}

static Step derived_value(Extension *extension, Value state, Value value)
{
    Sharing *sharing = (Sharing *)extension;
    sharing->hooks--;
    end_group(sharing, state, outcome_of(sharing, state, value, ROW_WAITS_FOR_NONE));
    return (Step){.value = value};
}

// Whether a call that has come to this row is to be told apart further.
static bool is_stem(const Shared *shared, const RuleRow *row)
{
    return row->waits != ROW_WAITS_FOR_NONE && shared->statics & MASK_OF(row->waits);
}

static Step follow_stem(Sharing *sharing, Shared *shared, const Value *arguments, Mask mask, const RuleRow *row)
{
    Lookup *call = lookup_start(shared, arguments, tabled_answer);
    call->stem = (Stem){row_body(row), row->cost, row->level, mask | MASK_OF(row->waits)};
    call->unripe = sharing->strategy.kind == STRATEGY_AUTO ? MASK_OF(row->waits) : 0;
    return lookup_evaluate(sharing, call, call->arguments[row->waits]);
}

// Whether a value is a character, a function, or of a type whose constructors have no fields. There are few of those,
// so keying one costs little even where it is not read.
static bool is_one_of_few(const Symbols *symbols, Value value)
{
    if (!value_is_atom(value))
        return value_is_character(value);
    const Symbol *symbol = value_symbol(symbols, value);
    for (uint32_t i = 0; symbol->role == ROLE_CONSTRUCTOR && i < symbol->siblings; i++) {
        if (symbols_get(symbols, symbol->id - symbol->rank + i)->arity > 0)
            return false;
    }
    return true;
}

// A rule that ends by needing one of few values would have gone further with it, so `auto` keys that from now on.
static void note_needed(Sharing *sharing, Shared *shared, uint32_t position, Value value)
{
    if (sharing->strategy.kind == STRATEGY_AUTO && shared->is_tabled && is_one_of_few(sharing->program->symbols, value))
        shared->totals.keyed = shared->eager = shared->statics |= MASK_OF(position);
}

// What is left of a call whose derivation has ended, while the actual that it needs is evaluated.
typedef struct {
    Record record;
    Shared *shared;
    Value graph;
    uint32_t position;
} Remainder;

static Step actual_evaluated(Extension *extension, Value state, Value value)
{
    Sharing *sharing = (Sharing *)extension;
    const Remainder *remainder = value_record(state);
    sharing->hooks--;
    note_needed(sharing, remainder->shared, remainder->position, value);
    return (Step){.value = remainder->graph};
}

static bool actual_stopped(Extension *extension, Value state, Value value G_GNUC_UNUSED, Stop stop,
                           Value blocker G_GNUC_UNUSED, Step *next)
{
    return hook_give_up((Sharing *)extension, stop, ((const Remainder *)value_record(state))->graph, next);
}

static Step await_actual(Sharing *sharing, Shared *shared, Value graph, uint32_t position, Value actual)
{
    static const Hook hook = {actual_evaluated, actual_stopped};
    if (value_is_evaluated(actual)) {
        note_needed(sharing, shared, position, actual);
        return (Step){.value = graph};
    }
    Remainder *remainder = record_new(sizeof *remainder);
    remainder->shared = shared;
    remainder->graph = graph;
    remainder->position = position;
    return hook_wait(sharing, actual, &hook, remainder);
}

// The graph is entered again only once the actual that it needs is there. If that needs a variable of the derivation
// around, entering it at each level would take time quadratic in the depth.
static bool derivation_stopped(Extension *extension, Value state, Value graph, Stop stop, Value blocker, Step *next)
{
    Sharing *sharing = (Sharing *)extension;
    if (stop == STOP_OPEN) {
        *next = derived_value(extension, state, graph);
        return true;
    }
    if (stop != STOP_VARIABLE) {
        meter_update(sharing);
        end_group(sharing, state, (GroupEnd){.state = ROW_VACANT});
        return hook_give_up(sharing, stop, graph, next);
    }

    RowGroup *group = value_record(state);
    Mask mask = sharing->pending[value_small(group->packed) >> 1].table->mask;
    blocker = value_resolve(blocker);
    const RuleRow *row = end_group(sharing, state, outcome_of(sharing, state, graph, node_number(value_node(blocker))));
    Value actual = value_resolve(blocker);
    if (value_is(actual, NODE_VARIABLE))
        return hook_give_up(sharing, stop, graph, next);

    sharing->hooks--;
    if (row->state == ROW_READY && is_stem(group->shared, row))
        *next = follow_stem(sharing, group->shared, group->arguments, mask, row);
    else
        *next = await_actual(sharing, group->shared, graph, row->waits, actual);
    return true;
}

static const Hook group_hook = {derived_value, derivation_stopped};

// A call whose arguments need no more evaluation.
typedef struct {
    Shared *shared;
    const Value *arguments;
    const Stem *stem;
    bool in_frame; // the running frame holds them
} Request;

// Whether the call's value is that of the innermost group, and its variables are that group's, under the same numbers.
static bool may_join_group(const Sharing *sharing, const Request *call, Mask variables)
{
    FOR_EACH_IN_MASK (i, variables) {
        Value argument = value_resolve(call->arguments[i]);
        if (!value_is_node(argument) || value_node(argument)->head != NODE_HEAD(NODE_VARIABLE, i))
            return false;
    }
    return !call->stem->keyed && machine_hook_beneath(sharing->machine) == &group_hook;
}

// The graph that the call stands for, as far as it has got.
static Value graph_of(Sharing *sharing, const Request *call, const Value *arguments)
{
    if (call->stem->keyed)
        return template_fill(&sharing->scanner, call->stem->body, arguments);
    return value_build(call->shared->plain, arguments);
}

static Step go_no_further(Sharing *sharing, const Request *call)
{
    return (Step){.value = call->in_frame ? NO_VALUE : graph_of(sharing, call, call->arguments)};
}

static RowGroup *open_group(const Request *call, Mask variables, Value packed)
{
    uint32_t arity = call->shared->plain->arity;
    RowGroup *group = record_new(sizeof(RowGroup) + arity * sizeof(Value));
    group->shared = call->shared;
    group->packed = packed;
    for (uint32_t i = 0; i < arity; i++) {
        group->arguments[i] = value_resolve(call->arguments[i]);
        if (variables & MASK_OF(i)) {
            Node *variable = node_new(NODE_VARIABLE, i, 1);
            variable->fields[0] = group->arguments[i];
            group->arguments[i] = value_of_node(variable);
        }
    }
    return group;
}

static Step derive(Sharing *sharing, const Request *call, RuleTable *table, uint32_t number)
{
    Shared *shared = call->shared;
    Mask variables = all_arguments(shared) & ~table->mask;
    bool joins = may_join_group(sharing, call, variables);
    if (!joins && sharing->nesting >= sharing->most_nesting)
        return go_no_further(sharing, call);

    Value state = pack_group(sharing);
    push_pending(sharing, table, number, call->stem);
    if (shared->unfinished++ == 0)
        shared->outermost = sharing->hooks - joins;
    shared->balance -= variables && !joins ? PRICE_OF_OPEN_ROW : PRICE_OF_ROW;
    if (joins)
        return go_no_further(sharing, call);

    RowGroup *group = variables ? open_group(call, variables, state) : NULL;
    Value graph = graph_of(sharing, call, group ? group->arguments : call->arguments);
    sharing->open = variables;
    sharing->nesting++;
    return hook_wait(sharing, graph, &group_hook, group ? group : value_record(state));
}

// Credits a use of a row for the thunks in its result. One that is still not evaluated after many uses saves nothing.
static void presume_gain(const Sharing *sharing, Shared *shared, const RuleRow *row)
{
    uint32_t idle = row->uses < TRUSTED_USES ? 0 : value_count_thunks(sharing->program->symbols, row_body(row).root);
    uint32_t gain = WORTH_OF_THUNK * (row->thunks - MIN(idle, (uint32_t)row->thunks));
    shared->balance += gain;
    shared->presumed += gain;
}

ALWAYS_INLINE Step apply(Sharing *sharing, const Request *call, RuleTable *table, uint32_t number, RuleRow *row)
{
    Shared *shared = call->shared;
    double saved = call->stem->keyed ? MAX(row->cost - call->stem->cost, 0) : row->cost - 1;
    if (G_UNLIKELY(sharing->onlooker))
        onlooker_see_row(sharing, shared, call->arguments, row->level);
    derivation_use(sharing, saved + 1, row->level);
    book_savings(sharing, shared, saved);
    shared->balance += saved;
    if (row->thunks > 0)
        presume_gain(sharing, shared, row);
    if (is_stem(shared, row))
        return follow_stem(sharing, shared, call->arguments, table->mask, row);

    row_count_use(table, row, number);
    shared->totals.hits++;
    sharing->counters->hits++;
    if (row->is_call && call->in_frame) {
        Value *arguments = machine_tail_arguments(sharing->machine);
        TemplateCall tail = template_fill_call(&sharing->scanner, row_body(row), call->arguments, arguments);
        return machine_tail_call(sharing->machine, tail.symbol, tail.sums);
    }
    return (Step){.value = template_fill(&sharing->scanner, row_body(row), call->arguments)};
}

// The call has found no rule: its row is in another state, or `number` is NO_ROW.
G_GNUC_NO_INLINE static Step miss(Sharing *sharing, Request call, RuleTable *table, uint32_t number, const Key *keys)
{
    Shared *shared = call.shared;
    if (number == NO_ROW || row_at(table, number)->state != ROW_VACANT)
        return go_no_further(sharing, &call);
    table->regrets += number < table->aged;
    // A new table may be filling with a long stretch of calls that are known to repeat, though none has in it yet.
    // Gains that are only presumed are not advanced as well.
    if (shared->balance < shared->grant && table->mask == shared->statics && shared->presumed <= shared->totals.saved &&
        sharing->strategy.kind == STRATEGY_AUTO)
        shared->balance += observe_missed_repeat(sharing, shared, keys);
    return derive(sharing, &call, table, number);
}

// `number` is that of the row with the call's `keys`, or NO_ROW.
ALWAYS_INLINE Step answer_by_row(Sharing *sharing, const Request *call, RuleTable *table, uint32_t number,
                                 const Key *keys)
{
    call->shared->balance -= PRICE_OF_LOOKUP + unbilled_work(sharing);
    sharing->billed_work = ++sharing->counters->work;
    if (number != NO_ROW && row_at(table, number)->state == ROW_READY)
        return apply(sharing, call, table, number, row_at(table, number));
    return miss(sharing, *call, table, number, keys);
}

// `keys` are those of the arguments in `mask`.
static Step answer(Sharing *sharing, const Request *call, Mask mask, const Key *keys)
{
    RuleTable *table = table_for(call->shared, mask);
    uint32_t number = table ? rule_table_seek(table, keys, table->width, table->is_wide) : NO_ROW;
    return answer_by_row(sharing, call, table, number, keys);
}

// Keys the static arguments that are `eager` or one of few, as far as they are evaluated and closed.
static Mask take_keys(Sharing *sharing, const Shared *shared, const Value *arguments, Mask eager, Key *keys)
{
    Mask mask = 0;
    FOR_EACH_IN_MASK (i, shared->statics) {
        Value argument = value_resolve(arguments[i]);
        bool is_wanted = eager & MASK_OF(i) || is_one_of_few(sharing->program->symbols, argument);
        *keys = is_wanted && value_is_evaluated(argument) ? key_of(sharing, argument) : NO_KEY;
        mask |= *keys ? MASK_OF(i) : 0;
        keys += *keys != NO_KEY;
    }
    return mask;
}

Step tabled_answer(Sharing *sharing, Lookup *lookup)
{
    Shared *shared = lookup->shared;
    Request call = {shared, lookup->arguments, &lookup->stem, lookup->in_frame};
    Key keys[MOST_MASKED];
    Mask mask = take_keys(sharing, shared, lookup->arguments, shared->eager | lookup->stem.keyed, keys);
    bool goes_on = shared->is_tabled && !(lookup->stem.keyed & ~mask);
    return lookup_end(lookup, goes_on ? answer(sharing, &call, mask, keys) : go_no_further(sharing, &call));
}

// The key of an argument that needs neither evaluating nor ripening; otherwise NO_KEY.
static Key key_at_once(Sharing *sharing, Value argument)
{
    argument = value_resolve(argument);
    if (value_is_ripe(argument))
        return keys_known(argument);
    if (!value_is_evaluated(argument))
        return NO_KEY;
    return sharing->strategy.kind == STRATEGY_AUTO ? keys_of_shallow(sharing->keys, value_node(argument))
                                                   : key_if_closed(sharing, argument);
}

static const Stem no_stem;

G_GNUC_NO_INLINE static Step call_any(Sharing *sharing, Shared *shared, const Value *arguments)
{
    Request call = {shared, arguments, &no_stem, true};
    Key keys[MOST_MASKED];
    Key *next = keys;
    Mask unripe = 0;
    FOR_EACH_IN_MASK (i, shared->eager) {
        if (!(*next++ = key_at_once(sharing, arguments[i])))
            unripe |= MASK_OF(i);
    }
    if (!unripe) {
        Mask mask = shared->eager == shared->statics ? shared->eager
                                                     : take_keys(sharing, shared, arguments, shared->eager, keys);
        return answer(sharing, &call, mask, keys);
    }
    Lookup *lookup = lookup_start(shared, arguments, tabled_answer);
    lookup->unripe = sharing->strategy.kind == STRATEGY_AUTO ? unripe : 0;
    return lookup_gather(sharing, lookup, unripe);
}

// Seeks the call's row, unless one of the `width` arguments that the table keys is not ripe.
ALWAYS_INLINE bool seek_at_once(RuleTable *table, const Value *arguments, uint32_t width, Key *keys, uint32_t *number)
{
#pragma GCC unroll 6
    for (uint32_t i = 0; i < width; i++) {
        Key key = arguments[table->positions[i]];
        if (value_is_node(key)) {
            if (G_UNLIKELY(!value_is_evaluated(key)))
                key = value_is(key, NODE_INDIRECTION) ? value_node(key)->fields[0] : key;
            if (!value_is_ripe(key))
                return false;
            key = keys_known(key);
        }
        keys[i] = key;
    }
    *number = rule_table_seek(table, keys, width, false);
    return true;
}

// Whether the call belongs to the function's first table, if its static arguments are ripe.
static inline bool keys_all_statics(const Shared *shared, const Value *arguments)
{
    const RuleTable *table = shared->tables;
    if (!table || table->mask != shared->statics || table->is_wide)
        return false;
    FOR_EACH_IN_MASK (i, shared->statics & ~shared->eager) {
        if (!value_is_character(arguments[i]))
            return false;
    }
    return true;
}

// A call that finds no rule by the compiled code seeks twice, so that is for functions whose calls mostly find one.
ALWAYS_INLINE uint32_t seek_compiled(Sharing *sharing, RuleTable *table, const Value *arguments)
{
    const SharingTotals *totals = &table->owner->totals;
    if (totals->hits < totals->rules || totals->hits - totals->rules < sharing->hits_before_compiling)
        return NO_ROW;
    if (G_UNLIKELY(!table->seek || table->compiled_along != table->along))
        compile_seek(sharing, table);
    return table->seek ? table->seek(arguments, table) : NO_ROW;
}

// Most calls have a few ripe arguments, which the first table keys. Each width has its own code for them.
Step tabled_call(Sharing *sharing, Shared *shared, const Value *arguments)
{
    RuleTable *table = shared->tables;
    Key keys[WIDEST_QUICK];
    uint32_t number = NO_ROW;
    bool is_sought = false;
    uint32_t width = keys_all_statics(shared, arguments) ? table->width : 0;
    if (width > 0 && width <= WIDEST_QUICK && (number = seek_compiled(sharing, table, arguments)) != NO_ROW &&
        row_at(table, number)->state == ROW_READY)
        return answer_by_row(sharing, &(Request){shared, arguments, &no_stem, true}, table, number, NULL);
    switch (width) {
    case 1:
        is_sought = seek_at_once(table, arguments, 1, keys, &number);
        break;
    case 2:
        is_sought = seek_at_once(table, arguments, 2, keys, &number);
        break;
    case 3:
        is_sought = seek_at_once(table, arguments, 3, keys, &number);
        break;
    case 4:
        is_sought = seek_at_once(table, arguments, 4, keys, &number);
        break;
    case WIDEST_QUICK:
        is_sought = seek_at_once(table, arguments, WIDEST_QUICK, keys, &number);
        break;
    default:
        break;
    }
    if (G_UNLIKELY(!is_sought))
        return call_any(sharing, shared, arguments);
    return answer_by_row(sharing, &(Request){shared, arguments, &no_stem, true}, table, number, keys);
}
