#include "strategies/pending/broker.h"

#include <inttypes.h>
#include <string.h>

#include "strategies/pending/lookahead.h"
#include "strategies/scheduler/backoff.h"
#include "strategies/scheduler/strand.h"

enum {
    MOST_AWAITED = 4 * DEFAULT_CALLS_IN_FLIGHT, // looking ahead stops at so many calls without a result
    TICK_MICROSECONDS = 50 * G_TIME_SPAN_MILLISECOND,
    BYTES_A_CHARACTER = 32,
};

typedef struct {
    Broker *broker;
    ServiceUse *use;
    Function *function;
    SourceLine at; // of the calls that it makes
} Host;

// A call whose result is not in the graph yet. It is a root of the heap, and the call's tag.
typedef struct {
    GList link;
    Value pending;
    ServiceCall *call;
} Awaited;

// What came of a call. It becomes a string or an error when it is evaluated.
typedef struct {
    Record record;
    const char *text;
    size_t length;
    bool failed;
    ErrorCode code;
} Outcome;

struct Broker {
    Program *program;
    const Secrets *secrets;
    BrokerNeeds *needs;
    void *needs_data;
    GPtrArray *uses;  // one for each service
    GPtrArray *hosts; // one for each service, and for each place that names it
    Function *unpack;

    // Between the start and the stop.
    Machine *machine;
    BrokerOptions options;
    Lookahead *lookahead;
    Ledger *ledger;
    Strand *strand;
    GQueue awaited; // oldest first
    bool has_store, has_warned;
    const char *warning; // the latest that was given about an answer
};

static Value unpack(Machine *machine, void *data G_GNUC_UNUSED, const Value *arguments)
{
    const Outcome *outcome = value_record(arguments[0]);
    if (outcome->failed)
        return machine_fail(machine, outcome->code, "%s", outcome->text);
    size_t length = outcome->length;
    return machine_has_room(machine, length * BYTES_A_CHARACTER) ? value_of_text(outcome->text, length, VALUE_NIL)
                                                                 : NO_VALUE;
}

Broker *broker_new(Program *program, const Secrets *secrets, BrokerNeeds *needs, void *data)
{
    Broker *broker = g_new(Broker, 1);
    *broker = (Broker){program,
                       secrets,
                       needs,
                       data,
                       .uses = g_ptr_array_new_with_free_func((GDestroyNotify)service_use_release),
                       .hosts = g_ptr_array_new_with_free_func(g_free)};
    return broker;
}

void broker_free(Broker *broker)
{
    g_assert(!broker->machine);
    g_ptr_array_unref(broker->hosts);
    g_ptr_array_unref(broker->uses);
    g_free(broker);
}

static char **read_arguments(uint32_t count, const Value *values)
{
    g_auto(GStrv) texts = g_new0(char *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        GString *text = g_string_new("");
        bool is_text = value_append_text(text, values[i]) && g_utf8_validate_len(text->str, text->len, NULL);
        texts[i] = g_string_free(text, false);
        if (!is_text)
            return NULL;
    }
    return g_steal_pointer(&texts);
}

static bool deliver_next(Broker *broker, GError **error);

// Call by name keeps nothing of an evaluation that gets stuck, and would make the call again.
static Value wait_in_place(Broker *broker, Value pending)
{
    g_autoptr(GError) error = NULL;
    while (value_is(pending, NODE_PENDING)) {
        if (!deliver_next(broker, &error))
            return machine_fail(broker->machine, error->code, "%s", error->message);
    }
    return value_resolve(pending);
}

static Value start_call(Machine *machine, void *data, const Value *arguments)
{
    const Host *host = data;
    Broker *broker = host->broker;
    const char *name = host->function->name;
    if (!broker->machine)
        return machine_fail(machine, ERROR_PROGRAM, "'%s' is an external call, which only running the program makes",
                            name);
    if (host->use->external.annotation < ANNOTATION_UNORDERED && broker_is_looking_ahead(broker))
        return lookahead_postpone(host->function, arguments);
    char **texts = read_arguments(host->function->arity, arguments);
    if (!texts)
        return machine_fail(machine, ERROR_PROGRAM, "'%s' takes a string, with no NUL or surrogate in it", name);

    Awaited *awaited = heap_allocate_root(sizeof(Awaited));
    *awaited = (Awaited){{.data = awaited}, pending_new(VALUE_UNIT), service_call_new(host->use, texts)};
    awaited->call->base.tag = awaited;
    awaited->call->base.at = host->at;
    g_queue_push_tail_link(&broker->awaited, &awaited->link);
    strand_submit(broker->strand, &awaited->call->base);
    if (!broker->has_store)
        strand_watch(broker->strand, &awaited->call->base);
    lookahead_reward(broker->lookahead);
    return broker->program->by_name ? wait_in_place(broker, awaited->pending) : awaited->pending;
}

static Function *add_host(Broker *broker, ServiceUse *use, SourceLine at)
{
    const Service *service = &use->service;
    Host *host = g_new(Host, 1);
    *host = (Host){broker, use, .at = at};
    host->function = program_add_host(broker->program, service->name, service->arity, service->arity, start_call, host);
    host->function->effectful = true; // the scheduler merges the pure calls
    g_ptr_array_add(broker->hosts, host);
    return host->function;
}

Function *broker_add(Broker *broker, const Service *service)
{
    if (!broker->unpack)
        broker->unpack = program_add_host(broker->program, "answer", 1, 0, unpack, NULL);
    ServiceUse *use = service_use_new(service, broker->secrets);
    g_ptr_array_add(broker->uses, use);
    return add_host(broker, use, (SourceLine){0});
}

Function *broker_locate(const Function *function, Span at)
{
    const Host *host = function->host_data;
    return add_host(host->broker, host->use, (SourceLine){g_intern_string(at.source->name), at.line});
}

static Value outcome_of(const Broker *broker, const ServiceCall *call)
{
    const char *name = call->use->service.name;
    CallState state = call_state(&call->base);
    g_autofree char *message =
        state == CALL_FAILED
            ? g_strdup_printf("%s: %s", name, call->failure)
            : g_strdup_printf("%s was not called: stopped at the limit of %" PRIu64 " calls; --max-calls sets it", name,
                              machine_limits(broker->machine)->calls);
    const GString *answer =
        state == CALL_DONE ? (call->base.leader ? (ServiceCall *)call->base.leader : call)->answer : NULL;

    Outcome *outcome = record_new(sizeof(Outcome));
    outcome->length = answer ? answer->len : strlen(message);
    outcome->text =
        memcpy(heap_allocate_data(outcome->length + 1), answer ? answer->str : message, outcome->length + 1);
    outcome->failed = state != CALL_DONE;
    outcome->code = state == CALL_FAILED ? ERROR_PROGRAM : ERROR_LIMIT;
    return value_build(broker->unpack->symbol, (Value[]){value_of_record(outcome)});
}

static void warn(const Broker *broker, const char *message)
{
    if (message && broker->options.warn)
        broker->options.warn(broker->options.data, message);
}

static void announce_pause(const Broker *broker)
{
    g_autofree char *notice = backoff_take_notice();
    warn(broker, notice);
}

// The program sees an answer only when the store has it safe.
static void wait_for_store(const Broker *broker, const ServiceCall *call)
{
    Store *store = results_store(call->use->results);
    store_wait(store, call->mark);
    g_autofree char *notice = broker->options.warn ? store_take_notice(store) : NULL;
    warn(broker, notice);
}

static void forget(Broker *broker, Awaited *awaited)
{
    const ServiceCall *call = awaited->call;
    if (call_is_over(&call->base) && call->use->results)
        wait_for_store(broker, call);
    if (call_is_over(&call->base) && call->trouble && !broker->has_warned) {
        warn(broker, call->trouble);
        broker->has_warned = true;
    }
    g_queue_unlink(&broker->awaited, &awaited->link);
    call_unref(&awaited->call->base);
    heap_free_root(awaited);
}

static void update_counters(Broker *broker)
{
    Counters calls = ledger_counters(broker->ledger);
    Counters *counters = machine_counters(broker->machine);
    counters->calls = calls.calls;
    counters->calls_shared = calls.calls_shared;
    counters->calls_wasted = calls.calls_wasted;
}

static void deliver(Broker *broker, Awaited *awaited)
{
    announce_pause(broker);
    if (awaited->call->warning && awaited->call->warning != broker->warning)
        warn(broker, broker->warning = awaited->call->warning);
    lookahead_resolve(broker->lookahead, awaited->pending, outcome_of(broker, awaited->call));
    strand_commit(broker->strand, &awaited->call->base);
    forget(broker, awaited);
    update_counters(broker);
}

// Waits a moment for `call`, or if that is NULL for any that is watched.
static bool pause_for(Broker *broker, const Call *call, GError **error)
{
    const BrokerOptions *options = &broker->options;
    if (options->ticker && !options->ticker(options->data, machine_counters(broker->machine), error))
        return false;
    unsigned depth = heap_pause();
    strand_wait(broker->strand, call, TICK_MICROSECONDS);
    heap_resume(depth);
    announce_pause(broker);
    return true;
}

// With a store, results reach the program in the order of their calls. Equal calls are then numbered alike in a run
// that waits for its answers and in one that resumes it.
static bool deliver_next(Broker *broker, GError **error)
{
    Call *oldest = broker->has_store ? &((Awaited *)broker->awaited.head->data)->call->base : NULL;
    do {
        const Call *arrived = !oldest ? strand_next_arrival(broker->strand) : call_is_over(oldest) ? oldest : NULL;
        if (arrived) {
            deliver(broker, arrived->tag);
            return true;
        }
    } while (pause_for(broker, oldest, error));
    return false;
}

static void add_needs(Broker *broker, Value value)
{
    Values needs = {0};
    lookahead_add(broker->lookahead, value, broker->needs ? EXTENT_WHOLE : EXTENT_HEAD);
    if (broker->needs)
        broker->needs(broker->needs_data, &needs);
    for (size_t i = 0; i < needs.count; i++)
        lookahead_add(broker->lookahead, needs.items[i], EXTENT_WHOLE);
}

static bool can_carry_on(const Broker *broker, Value value)
{
    return broker->awaited.length > 0 && !value_is_evaluated(value_resolve(value)) &&
           lookahead_is_unhindered(broker->lookahead);
}

// The machine would go down all the frames of a deep evaluation again after each result, so for a while it is left to
// the look-ahead to carry the evaluation on.
static bool wait_for(void *data, Value value, Value pending, GError **error)
{
    Broker *broker = data;
    if (lookahead_resume(broker->lookahead, pending))
        return true;
    add_needs(broker, value);
    bool fine = true;
    unsigned results = 0;
    while (fine && (value_is(pending, NODE_PENDING) || (results < MOST_AWAITED && can_carry_on(broker, value)))) {
        bool steps = broker->awaited.length < MOST_AWAITED && lookahead_has_work(broker->lookahead);
        fine = steps ? lookahead_step(broker->lookahead, error) : deliver_next(broker, error);
        results += !steps;
    }
    if (broker->awaited.length == 0)
        lookahead_clear(broker->lookahead);
    return fine;
}

static bool take_as_pure(Broker *broker, const char *name, GError **error)
{
    for (guint i = 0; i < broker->uses->len; i++) {
        ServiceUse *use = broker->uses->pdata[i];
        if (strcmp(use->service.name, name) == 0) {
            use->external.annotation = ANNOTATION_PURE;
            return true;
        }
    }
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--pure %s: the program has no external call of that name", name);
    return false;
}

static bool open_store(Broker *broker, const BrokerOptions *options, GError **error)
{
    Store *store = store_open(options->store, STORE_CREATE, error);
    if (!store)
        return false;
    Results *results = results_new(store, options->resume, false);
    for (guint i = 0; i < broker->uses->len; i++)
        ((ServiceUse *)broker->uses->pdata[i])->results = results_ref(results);
    results_unref(results);
    broker->has_store = true;
    return true;
}

bool broker_start(Broker *broker, Machine *machine, const BrokerOptions *options, GError **error)
{
    for (const char *const *name = options->pure; name && *name; name++) {
        if (!take_as_pure(broker, *name, error))
            return false;
    }
    if (options->resume && !options->store) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--resume needs a --store to resume from");
        return false;
    }
    if (options->store && !open_store(broker, options, error))
        return false;
    TraceWriter *trace =
        options->trace ? trace_writer_open(options->trace, options->program_name, TRACE_LOOKAHEAD, error) : NULL;
    if (options->trace && !trace)
        return false;

    broker->machine = machine;
    broker->options = *options;
    broker->lookahead = lookahead_new(machine);
    broker->ledger = ledger_new(&(LedgerOptions){.max_calls = machine_limits(machine)->calls, .trace = trace});
    broker->strand = strand_new(broker->ledger, NULL);
    g_clear_pointer(&trace, trace_writer_unref);
    machine_set_waiter(machine, wait_for, broker);
    return true;
}

bool broker_stop(Broker *broker, bool patient, GError **error)
{
    if (!broker->machine)
        return true;
    strand_hold(broker->strand, true);
    patient &= broker->has_store;
    for (Awaited *awaited; (awaited = g_queue_peek_head(&broker->awaited));) {
        Call *call = &awaited->call->base;
        while (patient && call_state(call) == CALL_RUNNING)
            patient = pause_for(broker, call, NULL);
        strand_drop(broker->strand, call);
        forget(broker, awaited);
    }
    g_clear_pointer(&broker->strand, strand_free);
    bool traced = ledger_close(broker->ledger, error);
    update_counters(broker);
    g_clear_pointer(&broker->ledger, ledger_unref);
    g_clear_pointer(&broker->lookahead, lookahead_free);
    machine_set_waiter(g_steal_pointer(&broker->machine), NULL, NULL);
    return traced;
}

bool broker_is_looking_ahead(const Broker *broker)
{
    return broker->lookahead && lookahead_is_stepping(broker->lookahead);
}
