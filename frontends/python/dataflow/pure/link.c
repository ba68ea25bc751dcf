#include "frontends/python/dataflow/pure/link.h"

#include "frontends/python/dataflow/pure/drafts.h"
#include "frontends/python/dataflow/pure/listing.h"
#include "frontends/python/module.h"
#include "strategies/machine/extension.h"
#include "strategies/sharing/sharing.h"

enum {
    LINKING_COST = 4000, // of writing the rules and making a machine, as a number of steps
    LONGEST_REST = 4096, // in calls

    // Pure rules do not count the depth of calls, or no two calls would be equal. So a recursion that has taken this
    // many steps is broken off, and made the general way for long enough to meet the recursion limit if it is endless.
    // So is one whose stack was large enough for it to have passed the limit, unless sharing has paid.
    STEPS_PER_LEVEL = 4000,
    LEAST_LEVEL_BYTES = 2 * sizeof(Value),
    PATIENCE_FACTOR = 4,
    LONGEST_PROBE = 100000, // in calls

    // The table keeps every string and float that is computed. Unless sharing pays, it is dropped at this size.
    LEAST_ROOM = 32 << 20,
};

typedef struct {
    PureRules *rules; // NULL until they are needed
    Machine *machine;
    const PyFunctionObject *function; // that they are for
    Function *entry;
    bool is_busy;
    bool is_spoilt;         // the rules are to be dropped after this attempt
    uint64_t resting, rest; // calls to let pass before the next attempt, and how many that was last time
    uint64_t patience;      // the steps that a recursion may take, as a multiple of the least
    uint64_t room;          // the bytes that the table may hold while sharing does not pay
    uint64_t deadline;      // of this attempt, in the machine's steps
    size_t deepest;         // its stack in bytes, as far as the ticker has seen
    Obstacle obstacle;      // that the latest attempt met
    DataflowSession *session;
} Link;

static void unlink_rules(Link *link)
{
    PyObject *exception = exception_take();
    if (link->machine)
        listing_keep(link->rules, link->machine);
    g_clear_pointer(&link->machine, machine_free);
    g_clear_pointer(&link->rules, pure_rules_free);
    exception_restore(exception);
}

static void link_free(void *link)
{
    unlink_rules(link);
    g_free(link);
}

GHashTable *links_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, link_free);
}

// `name` may be qualified by a module or by the functions around it.
static bool is_named(const PureFunction *function, const char *name)
{
    const char *last = strrchr(name, '.');
    return g_str_equal(last ? last + 1 : name, function->rules[0]->name);
}

// A `while` loop is shared with its function: what is dynamic there is dynamic in the variables of the same names.
static char *share_loop(const PureFunction *function, const Lambda *loop, char **positions)
{
    const GPtrArray *names = function->unit->names;
    GString *item = g_string_new(function->rules[loop->index]->name);
    char separator = ':';
    for (uint32_t i = 0; positions && i < loop->parameter_count + loop->captured->len; i++) {
        uint32_t variable = i < loop->parameter_count
                                ? loop->parameter + i
                                : g_array_index(loop->captured, uint32_t, i - loop->parameter_count);
        guint parameter;
        g_ptr_array_find((GPtrArray *)names, names->pdata[variable], &parameter);
        g_autofree char *position = g_strdup_printf("%u", parameter + 1);
        if (parameter >= bezoar_parameter_count(function->unit->scope) ||
            g_strv_contains((const char *const *)positions, position)) {
            g_string_append_printf(item, "%c%u", separator, i + 1);
            separator = ',';
        }
    }
    return g_string_free(item, false);
}

static void share_function(GPtrArray *share, const PureFunction *function, const char *listed)
{
    GString *item = g_string_new(function->rules[0]->name);
    if (listed)
        g_string_append_printf(item, ":%s", listed);
    // What an inner function captures is static.
    for (uint32_t i = bezoar_parameter_count(function->unit->scope);
         listed && i < unit_lambda(function->unit, 0)->parameter_count; i++)
        g_string_append_printf(item, ",%u", i + 1);
    g_ptr_array_add(share, g_string_free(item, false));
    g_auto(GStrv) positions = listed ? g_strsplit_set(listed, ", ", -1) : NULL;
    for (guint i = 0; i < function->unit->lambdas->len; i++)
        if (unit_lambda(function->unit, i)->kind == LAMBDA_WHILE)
            g_ptr_array_add(share, share_loop(function, unit_lambda(function->unit, i), positions));
}

// The items of `--share` that concern these rules, ending with NULL.
static GPtrArray *share_of(const PureRules *rules, const char *const *items)
{
    GPtrArray *share = g_ptr_array_new_with_free_func(g_free);
    for (; items && *items; items++) {
        g_auto(GStrv) parts = g_strsplit(*items, ":", 2);
        for (guint i = 0; parts[0] && i < rules->functions->len; i++)
            if (is_named(rules->functions->pdata[i], parts[0]))
                share_function(share, rules->functions->pdata[i], parts[1]);
    }
    g_ptr_array_add(share, NULL);
    return share;
}

// Whether rules have saved more steps than the machine has taken, since `before`.
static bool sharing_pays(const Link *link, const Counters *before)
{
    return sharing_saved(link->machine) >= before->saved + (double)(machine_steps(link->machine) - before->steps);
}

// Lets enough calls be made the general way for a recursion to meet the limit.
static void probe_depth(Link *link)
{
    link->resting = MIN(Py_GetRecursionLimit(), LONGEST_PROBE);
}

// Whether the table has outgrown its room while sharing has not paid.
static bool is_hoarding(const Link *link)
{
    return link->rules->table->bytes > link->room && !link->session->scope->run->strategy.share &&
           !sharing_pays(link, &(Counters){0});
}

// Breaks the attempt off if it is too large or too long. A recursion may pay only on its way back, so it is allowed
// more the next time.
static bool tick(void *data, const Counters *counters, GError **error)
{
    Link *link = data;
    link->deepest = MAX(link->deepest, machine_memory(link->machine) - heap_size());
    if (is_hoarding(link)) {
        link->room *= link->rules->may_recurse ? PATIENCE_FACTOR : 1;
        link->is_spoilt = true;
    } else if (link->rules->may_recurse && counters->steps >= link->deadline) {
        link->patience *= PATIENCE_FACTOR;
        probe_depth(link);
    } else {
        return session_tick(link->session, error);
    }
    g_set_error_literal(error, ATONCE_ERROR, ERROR_PROGRAM, "the call is better made the general way");
    return false;
}

static bool start_machine(Link *link, GError **error)
{
    const Run *run = link->session->scope->run;
    Strategy strategy = run->strategy;
    g_autoptr(GPtrArray) share = share_of(link->rules, strategy.share);
    if (share->len == 1 && (strategy.share || strategy.kind == STRATEGY_PARTIAL))
        strategy.kind = STRATEGY_LAZY;
    strategy.share = share->len > 1 ? (const char *const *)share->pdata : NULL;
    link->machine = strategy_machine(&strategy, link->rules->program, &run->limits, error);
    if (link->machine)
        machine_set_ticker(link->machine, tick, link);
    return link->machine;
}

// The call as a thunk, or NO_VALUE.
static Value call_of(Link *link, const Unit *unit, PyObject *const *arguments)
{
    if (link->rules->is_impure)
        return NO_VALUE;
    uint32_t count = bezoar_parameter_count(unit->scope);
    Node *thunk = node_new(NODE_THUNK, link->entry->symbol->id, count);
    thunk->fields[0] = VALUE_UNIT;
    for (uint32_t i = 0; i < count && !link->rules->is_impure; i++)
        if (!(thunk->fields[i] = pure_rules_import(link->rules, arguments[i])))
            return NO_VALUE;
    return link->rules->is_impure ? NO_VALUE : value_of_node(thunk);
}

static PyObject *evaluate(Link *link, Value call, GError **error)
{
    Values *held = heap_allocate_root(sizeof(Values)); // other threads may collect while the ticker lets them run
    values_push(held, call);
    PyObject *result = NULL;
    Export export = {.missing = call};
    while (!result && export.missing && machine_evaluate(link->machine, export.missing, error)) {
        export = (Export){0};
        result = table_export(link->rules->table, call, &export);
    }
    heap_free_root(held);
    if (export.has_stream)
        Py_CLEAR(result);
    if (result && (export.has_mutable || PyFrozenSet_CheckExact(result)))
        Py_SETREF(result, result_copy(link->rules->table, result));
    return result;
}

// Sets `gain` to the steps that the call took, or to much more if it was answered by rules.
static PyObject *attempt(Link *link, const Unit *unit, PyObject *const *arguments, uint64_t *gain)
{
    GError *error = NULL;
    PyObject *result = NULL;
    Value call = call_of(link, unit, arguments);
    if (call && (link->machine || start_machine(link, &error))) {
        Counters before = *machine_counters(link->machine);
        link->deadline = before.steps + link->patience * STEPS_PER_LEVEL * Py_GetRecursionLimit();
        link->deepest = 0;
        session_limit(link->session, link->machine);
        result = evaluate(link, call, &error);
        session_count(link->session, link->machine, &before);
        const Counters *after = machine_counters(link->machine);
        *gain = after->steps - before.steps + (after->hits - before.hits) * LINKING_COST;
        if (result && link->rules->may_recurse && !sharing_pays(link, &before) &&
            link->deepest > (size_t)Py_GetRecursionLimit() * LEAST_LEVEL_BYTES) {
            Py_CLEAR(result);
            link->is_spoilt = true; // or the next attempt would be answered by what this one has derived
            probe_depth(link);
        }
    }
    if (error && error->code != ERROR_PROGRAM)
        session_raise(link->session, error);
    else
        g_clear_error(&error);
    return result;
}

// If the attempt failed because it came to a function that has no rules yet, adds that function and returns true. The
// machine is dropped, since the next attempt needs one that knows the function.
static bool add_wanted(Link *link)
{
    Callee wanted = link->rules->wanted;
    link->rules->wanted = (Callee){0};
    if (!wanted.unit || PyErr_Occurred())
        return false;
    link->rules->table->declined = NULL;
    g_clear_pointer(&link->machine, machine_free);
    return pure_rules_add(link->rules, &wanted);
}

// Why the attempt has failed. It has no text if that was only for its size or its length.
static Obstacle obstacle_of(const Link *link, const Callee *callee)
{
    const BezoarInstruction *declined = link->rules->table->declined;
    if (link->rules->obstacle.text)
        return link->rules->obstacle;
    if (link->is_spoilt || link->resting > 0)
        return (Obstacle){0};
    if (declined)
        return obstacle_at(
            declined, "an operation there raises, changes an object or meets a value that rules cannot hold", NULL, "");
    return (Obstacle){"it raises, or takes or returns a value that rules cannot hold", NULL,
                      callee->unit->scope->range.line};
}

static Link *link_of(DataflowSession *session, const Unit *unit)
{
    Link *link = g_hash_table_lookup(session->links, unit);
    if (!link) {
        link = g_new(Link, 1);
        *link = (Link){.session = session, .patience = 1, .room = LEAST_ROOM, .obstacle = unit_obstacle(unit)};
        link->resting = link->obstacle.text ? UINT64_MAX : 0;
        g_hash_table_insert(session->links, (void *)unit, link);
    }
    return link;
}

PyObject *link_call(DataflowSession *session, const Callee *callee, PyObject *const *arguments)
{
    Link *link = session->links ? link_of(session, callee->unit) : NULL;
    if (!link || link->is_busy)
        return NULL;
    if (link->resting > 0) {
        link->resting--;
        if (callee->unit->scope->parent) // a script is no function
            obstacle_meet(session, callee->function, link->obstacle);
        return NULL;
    }
    link->is_busy = true;
    if (link->rules && (link->function != callee->function || !pure_rules_hold(link->rules)))
        unlink_rules(link);
    uint64_t cost = link->rules ? 0 : LINKING_COST, gain = 0;
    if (!link->rules) {
        link->rules = pure_rules_new();
        link->function = callee->function;
        link->entry = pure_rules_add(link->rules, callee);
    }
    ValueTable *table = link->rules->table;
    table->visited = 0;
    table->declined = NULL;
    PyObject *result = attempt(link, callee->unit, arguments, &gain);
    for (; !result && add_wanted(link); cost += LINKING_COST)
        result = attempt(link, callee->unit, arguments, &gain);

    link->obstacle = result ? (Obstacle){0} : obstacle_of(link, callee);
    obstacle_meet(session, callee->function, link->obstacle);

    // Attempts that cost more than they gain are made ever more rarely.
    bool has_paid = result && gain >= cost + table->visited;
    link->rest = has_paid ? 0 : MIN(2 * link->rest + 1, LONGEST_REST);
    link->resting = MAX(link->resting, link->rest / 2);
    // A list or a class may have changed by the next call, and so what was derived from it holds no longer.
    if (g_hash_table_size(table->borrowed) > 0 || link->is_spoilt || link->rules->is_impure || table_is_full(table))
        unlink_rules(link);
    link->is_busy = link->is_spoilt = false;
    return result;
}
