#include "strategies/explain/census.h"

#include "rules/lower.h"
#include "strategies/explain/fingerprint.h"
#include "strategies/machine/extension.h"

enum {
    MOST_CALLS = 20000,
    MOST_ARGUMENTS = 200000, // the arguments of all the counted calls together
    FIELDS_ON_ARRIVAL = 48,  // how many fields of an argument are read as it arrives
    FIELDS_LATER = 2000000,  // how many are read of all arguments together at the second look
    GRACE_STEPS = 200000,    // from the last call to the second look
};

// The ways in which an argument is told from others.
typedef enum { VIEW_IDENTITY, VIEW_ON_ARRIVAL, VIEW_LATER, VIEW_ARRAY_IDENTITY, VIEW_COUNT } ArgumentView;

typedef struct {
    uint64_t hashes[VIEW_COUNT];
} Sighting;

typedef struct {
    uint32_t times;
    uint64_t fields;
} LazyFields;

typedef struct {
    const Function *wanted;
    const Symbol *plain; // heads a call of it that is not counted
    Function *function;
    Values arguments;    // of all its calls, in a row
    GArray *sightings;   // one for each of those
    GHashTable **lazy;   // for each parameter, a constructor to its LazyFields
    uint64_t full_since; // the step at which the last call that is counted was made
    bool done;
    CallCount count;
} Watched;

typedef struct {
    Extension extension; // first, so that a pointer to it is a pointer to the census
    Machine *machine;
    Fingerprinter *printer;
    GHashTable *lazy; // of the argument that is being looked at
    guint size;
    Watched watched[];
} Census;

static void note_lazy_field(void *data, const Symbol *constructor, uint32_t field)
{
    GHashTable *lazy = ((Census *)data)->lazy;
    LazyFields *fields = g_hash_table_lookup(lazy, constructor);
    if (!fields)
        g_hash_table_insert(lazy, (gpointer)constructor, fields = g_new0(LazyFields, 1));
    fields->times++;
    fields->fields |= field < MOST_LAZY_FIELDS ? (uint64_t)1 << field : 0;
}

static bool is_same(const Function *one, const Function *other)
{
    return one->origin == other->origin && one->arity == other->arity && one->span.line == other->span.line &&
           one->span.column == other->span.column && g_str_equal(one->name, other->name);
}

static void *claim(Extension *extension, Function *function)
{
    Census *census = (Census *)extension;
    for (Watched *watched = census->watched; watched < census->watched + census->size; watched++) {
        if (!watched->function && function->arity > 0 && is_same(function, watched->wanted)) {
            watched->function = function;
            watched->plain = lower_plain_twin(machine_program(census->machine), function)->symbol;
            return watched;
        }
    }
    return NULL;
}

static Step call(Extension *extension, void *claimed, const Value *arguments)
{
    Census *census = (Census *)extension;
    Watched *watched = claimed;
    for (uint32_t i = 0; i < watched->function->arity; i++) {
        Value argument = value_resolve(arguments[i]);
        values_push(&watched->arguments, argument);
        census->lazy = watched->lazy[i];
        fingerprinter_restart(census->printer, FIELDS_ON_ARRIVAL);
        Sighting sighting = {
            {[VIEW_IDENTITY] = argument, [VIEW_ON_ARRIVAL] = fingerprint_of(census->printer, argument).content}};
        g_array_append_val(watched->sightings, sighting);
    }
    if (++watched->count.calls == MOST_CALLS || watched->arguments.count >= MOST_ARGUMENTS) {
        watched->full_since = machine_steps(census->machine);
        machine_intercept(census->machine, watched->function, false);
    }
    return (Step){.value = value_build(watched->plain, arguments)};
}

static uint64_t hash_at(const Watched *watched, uint32_t call, uint32_t position, ArgumentView view)
{
    return g_array_index(watched->sightings, Sighting, call * watched->wanted->arity + position).hashes[view];
}

static uint32_t count_distinct(const uint64_t *hashes, uint32_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < count; i++)
        g_hash_table_add(seen, (gpointer)&hashes[i]);
    return g_hash_table_size(seen);
}

static void choose_lazy_constructor(ArgumentCount *argument, GHashTable *lazy)
{
    GHashTableIter entries;
    gpointer key;
    gpointer value;
    uint32_t most = 0;
    for (g_hash_table_iter_init(&entries, lazy); g_hash_table_iter_next(&entries, &key, &value);) {
        const Symbol *constructor = key;
        const LazyFields *fields = value;
        bool first_of_equals = fields->times == most && constructor->id < argument->lazy_constructor->id;
        if (constructor->span.source && (fields->times > most || first_of_equals)) {
            most = fields->times;
            argument->lazy_constructor = constructor;
            argument->lazy_fields = fields->fields;
        }
    }
}

// Returns the view in which the argument has the fewest values.
static ArgumentView count_argument(Watched *watched, uint32_t position, uint32_t delayed, uint64_t *hashes)
{
    uint32_t values[VIEW_COUNT];
    ArgumentView best = VIEW_IDENTITY;
    for (ArgumentView view = 0; view < VIEW_COUNT; view++) {
        for (uint32_t i = 0; i < watched->count.calls; i++)
            hashes[i] = hash_at(watched, i, position, view);
        values[view] = count_distinct(hashes, watched->count.calls);
        best = values[view] < values[best] ? view : best;
    }
    ArgumentCount *argument = &watched->count.arguments[position];
    argument->values = values[best];
    argument->rebuilt_array = values[VIEW_ARRAY_IDENTITY] >= 2 * values[VIEW_LATER];
    argument->rebuilt =
        values[VIEW_IDENTITY] >= 2 * values[best] && (delayed > 0 || g_hash_table_size(watched->lazy[position]) > 0);
    choose_lazy_constructor(argument, watched->lazy[position]);
    return best;
}

// A call's hash is a sum over its arguments, so that one of them can be taken out again.
static void count_calls(Watched *watched, const uint32_t *delayed)
{
    CallCount *count = &watched->count;
    uint32_t arity = watched->wanted->arity;
    g_autofree uint64_t *hashes = g_new(uint64_t, count->calls);
    g_autofree uint64_t *whole = g_new0(uint64_t, count->calls);
    g_autofree ArgumentView *views = g_new(ArgumentView, arity);
    for (uint32_t position = 0; position < arity; position++) {
        views[position] = count_argument(watched, position, delayed[position], hashes);
        for (uint32_t i = 0; i < count->calls; i++)
            whole[i] += fingerprint_mix(position + 1, hash_at(watched, i, position, views[position]));
    }
    count->distinct = count_distinct(whole, count->calls);
    for (uint32_t position = 0; position < arity; position++) {
        for (uint32_t i = 0; i < count->calls; i++)
            hashes[i] = whole[i] - fingerprint_mix(position + 1, hash_at(watched, i, position, views[position]));
        count->arguments[position].calls_without = count_distinct(hashes, count->calls);
    }
}

// Takes the second look at the arguments, and lets them go.
static void finish(Census *census, Watched *watched)
{
    g_autoptr(Fingerprinter) printer = fingerprinter_new(machine_program(census->machine)->symbols, NULL, NULL);
    fingerprinter_restart(printer, FIELDS_LATER);
    g_autofree uint32_t *delayed = g_new0(uint32_t, watched->wanted->arity);
    for (size_t i = 0; i < watched->arguments.count; i++) {
        Value argument = value_resolve(watched->arguments.items[i]);
        delayed[i % watched->wanted->arity] += !value_is_evaluated(argument);
        Fingerprint print = fingerprint_of(printer, argument);
        Sighting *sighting = &g_array_index(watched->sightings, Sighting, i);
        sighting->hashes[VIEW_LATER] = print.content;
        sighting->hashes[VIEW_ARRAY_IDENTITY] = print.with_array_identity;
    }
    values_truncate(&watched->arguments, 0);
    if (watched->count.calls > 0)
        count_calls(watched, delayed);
    watched->done = true;
}

static bool tick(Extension *extension)
{
    Census *census = (Census *)extension;
    for (Watched *watched = census->watched; watched < census->watched + census->size; watched++) {
        if (!watched->done && watched->full_since && machine_steps(census->machine) > watched->full_since + GRACE_STEPS)
            finish(census, watched);
    }
    return false;
}

static void free_census(Extension *extension)
{
    Census *census = (Census *)extension;
    for (Watched *watched = census->watched; watched < census->watched + census->size; watched++) {
        for (uint32_t i = 0; i < watched->wanted->arity; i++)
            g_hash_table_unref(watched->lazy[i]);
        g_free(watched->lazy);
        g_free(watched->count.arguments);
        g_array_unref(watched->sightings);
    }
    fingerprinter_free(census->printer);
    heap_free_root(census);
}

void census_attach(Machine *machine, const GPtrArray *functions)
{
    Census *census = heap_allocate_root(sizeof *census + functions->len * sizeof(Watched));
    census->extension = (Extension){.claim = claim, .call = call, .tick = tick, .free = free_census};
    census->machine = machine;
    census->printer = fingerprinter_new(machine_program(machine)->symbols, note_lazy_field, census);
    census->size = functions->len;
    for (guint i = 0; i < functions->len; i++) {
        Watched *watched = &census->watched[i];
        watched->wanted = functions->pdata[i];
        watched->done = watched->wanted->arity == 0;
        watched->sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
        watched->count.arguments = g_new0(ArgumentCount, watched->wanted->arity);
        watched->lazy = g_new(GHashTable *, watched->wanted->arity);
        for (uint32_t j = 0; j < watched->wanted->arity; j++)
            watched->lazy[j] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    machine_extend(machine, &census->extension);
}

bool census_is_complete(const Machine *machine)
{
    const Census *census = (Census *)machine_extension(machine);
    for (guint i = 0; i < census->size; i++) {
        if (!census->watched[i].done)
            return false;
    }
    return true;
}

const CallCount *census_count(Machine *machine, guint index)
{
    Census *census = (Census *)machine_extension(machine);
    if (!census->watched[index].done)
        finish(census, &census->watched[index]);
    return &census->watched[index].count;
}
