#include "frontends/python/ahead/start/forecast.h"

#include "frontends/python/ahead/evaluate/frames.h"
#include "frontends/python/ahead/schedule.h"
#include "frontends/python/ahead/start/footprint.h"
#include "frontends/python/ahead/start/joins.h"
#include "frontends/python/ahead/start/launch.h"
#include "frontends/python/ahead/start/recipes.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/copies.h"
#include "frontends/python/objects/keys.h"
#include "frontends/python/objects/layout.h"

// After a scan there is a pause of some multiple of its cost, so scouting takes at most half of the time.
enum {
    CHEAP_SCAN = 5 * G_TIME_SPAN_MILLISECOND,
    PAUSE_AFTER_DEAR_SCAN = 2,
    PAUSE_WITH_BACKLOG = 6,
    BACKLOG_ROUNDS = 16,
    PAUSE_WHILE_RUNNING = 20, // when the program could go on instead
    MOST_DOUBLINGS = 3,       // of the pause, for scans in a row that start nothing
    SIGNAL_INTERVAL = 50 * G_TIME_SPAN_MILLISECOND,
};

static bool is_plain_data(PyObject *value)
{
    if (is_atom(value))
        return true;
    g_auto(ArgumentKey) key = key_of_contents(value);
    return key.bytes && !key.has_objects;
}

// Why calls waited.

static gint64 site_key(const Annotated *function, uint32_t line)
{
    return (gint64)((uint64_t)(uintptr_t)function << 16 ^ line);
}

void forecast_note_wait(Forecast *forecast, const Annotated *function, SourceLine at, Wait wait)
{
    gint64 keys[] = {site_key(function, at.line), site_key(function, 0)};
    for (size_t i = 0; forecast->explains && i < G_N_ELEMENTS(keys); i++)
        if (!g_hash_table_contains(forecast->waits, &keys[i]))
            g_hash_table_insert(forecast->waits, g_memdup2(&keys[i], sizeof keys[i]), g_memdup2(&wait, sizeof wait));
}

Wait forecast_earlier_wait(const Forecast *forecast, const Annotated *function, SourceLine at)
{
    const Wait *wait = g_hash_table_lookup(forecast->earlier_waits, &(gint64){site_key(function, at.line)});
    if (!wait && forecast->last_stop.cause == WAIT_NONE)
        wait = g_hash_table_lookup(forecast->earlier_waits, &(gint64){site_key(function, 0)});
    return wait ? *wait : forecast->last_stop;
}

static gboolean move_wait(void *key, void *wait, void *earlier)
{
    g_hash_table_replace(earlier, key, wait);
    return true;
}

static void count_fallback(Scout *scout, PyObject *code)
{
    Forecast *forecast = scout->forecast;
    if (g_hash_table_add(forecast->fallbacks, code))
        ledger_add_counters(forecast->scope->run->ledger, &(Counters){.fallbacks = 1});
}

// Batches.

unsigned forecast_reach(const Forecast *forecast)
{
    return forecast->batches.size == 0 ? UINT_MAX : forecast->batches.size - forecast->batches.used + 1;
}

static void note_change(Forecast *forecast)
{
    enum { MOST_SHIFT = 16 };
    forecast->batches.size = forecast->batches.changes++ == 0 ? 0 : MAX(forecast->batches.used, 1);
    forecast->batches.left = 1U << MIN(forecast->batches.changes, MOST_SHIFT);
    forecast->batches.used = 0;
}

static void note_call_in_batch(Forecast *forecast)
{
    if (forecast->batches.size != 0 && forecast->batches.used == forecast->batches.size) {
        forecast->batches.used = 0;
        if (forecast->batches.left > 0)
            forecast->batches.left--;
        else
            forecast->batches.size *= 2;
    }
    forecast->batches.used++;
}

// Calls.

Early *forecast_track(Forecast *forecast, PythonCall *call)
{
    Early *early = call->base.tag;
    if (!early) {
        early = call->base.tag = g_new0(Early, 1);
        early->call = (PythonCall *)call_ref(&call->base);
        early->link.data = early;
        g_queue_push_tail_link(&forecast->calls, &early->link);
    }
    return early;
}

static void forget(Forecast *forecast, Early *early)
{
    g_queue_unlink(&forecast->calls, &early->link);
    early->call->base.tag = NULL;
    call_unref(&early->call->base);
    g_free(early);
}

static bool comes_later(const Call *call, const Call *other)
{
    const Early *one = call->tag, *another = other->tag;
    return another && another->scan == one->scan && another->rank > one->rank;
}

void forecast_note_unstarted(Forecast *forecast, Plan *plan)
{
    GQueue *plans = g_hash_table_lookup(forecast->unstarted, plan->function);
    if (!plans)
        g_hash_table_insert(forecast->unstarted, plan->function, plans = g_queue_new());
    g_queue_push_tail(plans, plan);
}

// Whether an earlier call of the function, which may turn out to be equal, has yet to be started.
static bool is_out_of_turn(const Forecast *forecast, const Plan *plan)
{
    GQueue *plans = g_hash_table_lookup(forecast->unstarted, plan->function);
    const Plan *first = NULL;
    while (plans && (first = g_queue_peek_head(plans)) && first->missing == 0)
        g_queue_pop_head(plans);
    return first && first->rank < plan->rank;
}

Early *forecast_start(Scout *scout, const Plan *plan, PyObject *arguments, PyObject *keywords)
{
    Forecast *forecast = scout->forecast;
    if (keywords && !(keywords = scout_need(scout, PyDict_Copy(keywords)))) // the scout empties its own dicts
        return NULL;
    StartFlags turn = is_out_of_turn(forecast, plan) ? START_OUT_OF_TURN : 0;
    PythonCall *call = python_call_start(forecast->scope, plan->function, arguments, keywords,
                                         plan->flags | START_EARLY | turn, plan->at);
    if (!call) {
        if (PyErr_Occurred())
            scout_need(scout, NULL);
        return NULL;
    }
    call->base.wait = plan->wait;
    Early *early = forecast_track(forecast, call);
    early->scan = forecast->scans;
    early->rank = plan->rank;
    strand_sort_offer(&call->base, comes_later);
    strand_watch(forecast->scope->strand, &call->base);
    scout->started++;
    return early;
}

// Drops the calls that the scan did not come upon, when there is reason to think that the program will not make them.
// One that has been begun is paid for, and stays in case an equal call comes.
static void drop_strays(Forecast *forecast)
{
    for (GList *link = forecast->calls.tail; link && !forecast->is_closed;) {
        Early *early = link->data;
        Call *call = &early->call->base;
        link = link->prev;
        bool is_idle = call_state(call) == CALL_WAITING || call->external->annotation == ANNOTATION_READONLY;
        if (early->scan == forecast->scans || early->is_reached || !is_idle)
            continue;
        strand_drop(forecast->scope->strand, call);
        forget(forecast, early);
    }
}

static void clear_plans(Forecast *forecast)
{
    g_hash_table_remove_all(forecast->unstarted);
    g_ptr_array_set_size(forecast->kept, 0);
    g_clear_pointer(&forecast->arena, arena_free);
    joins_sweep(forecast->joins);
}

static void forecast_free(Forecast *forecast)
{
    while (!g_queue_is_empty(&forecast->calls))
        forget(forecast, g_queue_peek_head(&forecast->calls));
    clear_plans(forecast);
    g_hash_table_unref(forecast->unstarted);
    g_ptr_array_unref(forecast->kept);
    Py_XDECREF(forecast->joins);
    g_hash_table_unref(forecast->waits);
    g_hash_table_unref(forecast->earlier_waits);
    g_hash_table_unref(forecast->fallbacks);
    g_free(forecast);
}

// Scans.

static void await_cause(Scout *scout, const Cause *cause)
{
    if (cause->awaited)
        cause->awaited->wants_scan = true;
    else
        scout->forecast->scan_after = MIN(scout->forecast->scan_after, cause->calls_before);
}

static void begin_scout(Scout *scout, Forecast *forecast, PythonCall *awaited)
{
    static const Launcher LAUNCHER = {invoke_annotated, finish_awaited_call, recipe_attach,
                                      await_cause,      count_fallback,      joins_join};
    *scout = (Scout){
        .launcher = &LAUNCHER,
        .forecast = forecast,
        .scope = forecast->scope,
        .explains = forecast->explains,
        .has_adopted = forecast->has_adopted,
        .awaited = awaited,
    };
    scout_open(scout);
    footprints_open(scout);
}

static void end_scout(Scout *scout)
{
    PyObject *interruption = scout->interruption;
    ledger_add_counters(scout->forecast->scope->run->ledger, &(Counters){.work = scout->steps});
    scout->forecast->has_adopted = scout->has_adopted;
    g_hash_table_unref(scout->footprints);
    scout_close(scout);
    exception_restore(interruption);
}

static int64_t processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

// Behind a long queue, the calls that a scan finds will mostly join it, so there is no hurry to find them.
static unsigned waiting_pause(const Forecast *forecast)
{
    if (forecast->scan_cost <= CHEAP_SCAN)
        return 1;
    size_t waiting = 0, running = 0;
    for (const GList *link = forecast->calls.head; link; link = link->next) {
        CallState state = call_state(&((Early *)link->data)->call->base);
        waiting += state == CALL_WAITING;
        running += state == CALL_RUNNING;
    }
    return waiting > BACKLOG_ROUNDS * running ? PAUSE_WITH_BACKLOG : PAUSE_AFTER_DEAR_SCAN;
}

static void scan(Forecast *forecast, PythonCall *awaited)
{
    int64_t began = processor_time();
    bool was_upset = forecast->upsets != forecast->scope->upsets;
    forecast->upsets = forecast->scope->upsets;
    clear_plans(forecast);
    forecast->arena = arena_new();
    forecast->has_plans = true;
    forecast->is_due = false;
    forecast->scans++;
    forecast->reached = 1;
    forecast->scan_after = UINT_MAX;
    strand_rewind(forecast->scope->strand);

    Scout scout;
    begin_scout(&scout, forecast, awaited);
    frames_scan(&scout);
    if (scout.stop || scout.calls > 0)
        forecast->last_stop = scout.stop ? scout.stop->wait : (Wait){0};
    else if (scout.unreadable)
        forecast->last_stop = scout.unreadable->wait;
    g_hash_table_foreach_steal(forecast->waits, move_wait, forecast->earlier_waits);
    if (was_upset || forecast->has_strayed || scout.met_failure)
        drop_strays(forecast);
    forecast->has_strayed = false;
    forecast->fruitless = scout.started ? 0 : MIN(forecast->fruitless + 1, MOST_DOUBLINGS);
    uint64_t steps = scout.steps;
    end_scout(&scout);

    // Time spent loading tables and translating source will not be spent again.
    forecast->scan_cost = MIN(processor_time() - began, (int64_t)steps + CHEAP_SCAN / 10);
    forecast->waiting_pause = waiting_pause(forecast);
    forecast->scan_ended = g_get_monotonic_time();
}

static bool has_to_wait(const PythonCall *call)
{
    return call->base.external->annotation == ANNOTATION_SEQUENTIAL || !call_is_over(&call->base);
}

static int64_t time_to_scan(const Forecast *forecast, const PythonCall *call)
{
    int64_t pause = forecast->scan_cost * (has_to_wait(call) ? forecast->waiting_pause : PAUSE_WHILE_RUNNING);
    return forecast->scan_ended + (pause << forecast->fruitless) - g_get_monotonic_time();
}

// Arrivals.

static void stray(Forecast *forecast)
{
    forecast->is_due = forecast->has_strayed = true;
    forecast->has_plans = false;
}

static void give_to_plans(Scout *scout, Pending *pending, PyObject *result)
{
    Forecast *forecast = scout->forecast;
    pending->value = result && is_plain_data(result) ? copy_plain_data(result) : NULL;
    if (!pending->value) {
        exception_discard();
        forecast->is_due = true;
        return;
    }
    g_ptr_array_add(forecast->kept, pending->value);
    for (const struct Dependent *each = pending->dependents; each; each = each->next)
        if (--each->plan->missing == 0 && !plan_carry_out(scout, each->plan))
            forecast->is_due = true;
}

static void take_arrival(Scout *scout, PythonCall *awaited, Forecast *forecast, PythonCall *call)
{
    Early *early = call->base.tag;
    Pending *pending = early && early->scan == forecast->scans ? g_steal_pointer(&early->pending) : NULL;
    if (!pending)
        return;
    bool has_failed = call_state(&call->base) != CALL_DONE;
    forecast->is_due |= pending->wants_scan || has_failed;
    if (has_failed || !pending->dependents || !forecast->has_plans)
        return;
    if (!scout->forecast)
        begin_scout(scout, forecast, awaited);
    give_to_plans(scout, pending, python_call_peek(call));
}

static void take_arrivals(Forecast *forecast, PythonCall *awaited)
{
    if (forecast->upsets != forecast->scope->upsets)
        stray(forecast);
    Scout scout = {0};
    for (Call *call; !scout.interruption && (call = strand_next_arrival(forecast->scope->strand));)
        take_arrival(&scout, awaited, forecast, (PythonCall *)call);
    if (call_is_over(&awaited->base) && !scout.interruption)
        take_arrival(&scout, awaited, forecast, awaited);
    if (scout.forecast)
        end_scout(&scout);
}

static bool is_awaited(void)
{
    PyFrameObject *frame = PyEval_GetFrame();
    return frame && (code_of(frame)->co_flags & CO_COROUTINE);
}

// Does what the arrivals so far call for, and scans as soon as it may if a scan is due while the program waits.
static void attend(Forecast *forecast, PythonCall *call)
{
    for (take_arrivals(forecast, call); forecast->is_due && !PyErr_Occurred() && !forecast->scope->closed;) {
        int64_t delay = time_to_scan(forecast, call);
        bool is_idle = is_under_way_elsewhere(call);
        bool can_pause = is_idle && !is_awaited(); // an event loop must not be blocked
        // Where there can be no pause, a short one is skipped: the next chance to scan is a whole call away.
        bool skips_pause = !can_pause && has_to_wait(call) && delay < CHEAP_SCAN && (is_idle || !forecast->fruitless);
        if (delay <= 0 || skips_pause) {
            scan(forecast, call);
            return;
        }
        if (!can_pause)
            return;
        PyThreadState *thread = PyEval_SaveThread();
        strand_wait(forecast->scope->strand, &call->base, MIN(delay, SIGNAL_INTERVAL));
        PyEval_RestoreThread(thread);
        if (interruptions_check())
            take_arrivals(forecast, call);
    }
}

// The schedule.

// Returns the scope's forecast and marks it busy. NULL if it is busy already: a finalizer made a call during a scan.
static Forecast *enter(Scope *scope)
{
    Forecast *forecast = scope->state;
    if (!forecast && values_ready()) {
        forecast = scope->state = g_new(Forecast, 1);
        *forecast = (Forecast){
            .scope = scope,
            .explains = ledger_is_traced(scope->run->ledger),
            .kept = g_ptr_array_new_with_free_func((GDestroyNotify)Py_DecRef),
            .unstarted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free),
            .upsets = scope->upsets,
            .is_due = true,
            .waits = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
            .earlier_waits = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
            .fallbacks = g_hash_table_new(NULL, NULL),
        };
    }
    if (!forecast || forecast->is_busy)
        return NULL;
    forecast->is_busy = true;
    return forecast;
}

static void leave(Forecast *forecast)
{
    forecast->is_busy = false;
    if (forecast->is_closed)
        forecast_free(forecast);
}

static void reached(Scope *scope, PythonCall *call, bool predicted)
{
    Forecast *forecast = enter(scope);
    if (!forecast)
        return;
    forecast_track(forecast, call)->is_reached = true;
    note_call_in_batch(forecast);
    forecast->is_due |= ++forecast->reached > forecast->scan_after;
    if (call->base.external->annotation == ANNOTATION_SEQUENTIAL) {
        call->base.wait = (Wait){WAIT_EFFECT, call->base.at, call->base.external->name};
    } else if (!predicted) {
        call->base.wait = forecast_earlier_wait(forecast, call->function, call->base.at);
        stray(forecast);
    }
    attend(forecast, call);
    leave(forecast);
}

static void arrived(Scope *scope, PythonCall *call)
{
    Forecast *forecast = enter(scope);
    if (!forecast) {
        while (strand_next_arrival(scope->strand))
            continue;
        return;
    }
    attend(forecast, call);
    leave(forecast);
}

// The scout assumed that results are plain data, whose methods are harmless. If this one is not, its methods may change
// what a readonly call reads, so the early readonly calls are dropped.
static void check_result(Forecast *forecast, PythonCall *call)
{
    if (!forecast->trusts_results || !call->outcome || is_plain_data(call->outcome))
        return;
    forecast->trusts_results = false;
    forecast->has_object_results = true;
    forecast->scope->upsets += strand_drop_reads(forecast->scope->strand, NULL) > 0;
}

static void passed(Scope *scope, PythonCall *call)
{
    Forecast *forecast = enter(scope);
    if (!forecast)
        return;
    if (call_state(&call->base) == CALL_DONE)
        check_result(forecast, call);
    else
        stray(forecast);
    take_arrivals(forecast, call);
    if (call->base.tag)
        forget(forecast, call->base.tag);
    if (g_queue_is_empty(&forecast->calls))
        clear_plans(forecast);
    leave(forecast);
}

// The program has changed something that `call` read, and other calls have probably read it too. All of those are
// dropped now, so that one scan starts them again together.
static void voided(Scope *scope, PythonCall *call)
{
    Forecast *forecast = enter(scope);
    if (!forecast)
        return;
    for (GList *link = forecast->calls.tail; link && !forecast->is_closed;) {
        Early *early = link->data;
        link = link->prev;
        if (early->call != call && (early->is_reached || python_call_holds(early->call)))
            continue;
        strand_drop(scope->strand, &early->call->base);
        forget(forecast, early);
    }
    note_change(forecast);
    leave(forecast);
}

static void close_scope(Scope *scope)
{
    Forecast *forecast = scope->state;
    forecast->is_closed = true;
    if (!forecast->is_busy)
        forecast_free(forecast);
}

const Schedule ahead_schedule = {
    .name = "ahead",
    .lets_share = true,
    .reached = reached,
    .arrived = arrived,
    .passed = passed,
    .voided = voided,
    .close = close_scope,
};
