// Each call is found among those started earlier, started, planned or passed.
#include "frontends/python/ahead/start/launch.h"

#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/evaluate/frames.h"
#include "frontends/python/ahead/start/footprint.h"
#include "frontends/python/ahead/start/forecast.h"
#include "frontends/python/ahead/start/recipes.h"
#include "frontends/python/calls/catalog.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/keys.h"

enum { MOST_CALLS = 1 << 17, MOST_BLOCKED = 512 };

// One call as the scout sees it.
typedef struct {
    Plan plan;
    const Arguments *given;
    PyObject *arguments, *keywords; // settled; NULL if there is a blocker
    PyObject *blocker;
    GPtrArray *objects, *records; // see settle.h
    bool met_object;              // the blocker stands for one that the scout made
} ScoutedCall;

// The unknown for a result that has not arrived, which may hold parts of the arguments. The result of a catalog's
// function is taken not to hold its client or model. Otherwise any unknown code that is given the result would count as
// changing that.
static PyObject *unknown_answer(Scout *scout, const Cause *cause, const Annotated *function, const Arguments *arguments)
{
    Arguments sources = *arguments;
    if (function->entry && sources.count > 0 && !is_changeable(treatment_of(scout, sources.items[0])->shape) &&
        !treatment_of(scout, sources.items[0])->is_users) {
        sources.items++;
        sources.count--;
    }
    return unknown_new(scout, cause, &sources);
}

static PyObject *awaited_result(Scout *scout, Pending *pending, const Annotated *function, const Arguments *arguments)
{
    Cause *cause = scout_cause(scout, WAIT_DEPENDENCY, function->external.name);
    cause->awaited = pending;
    Unknown *result = (Unknown *)unknown_answer(scout, cause, function, arguments);
    result->recipe = pending ? recipe_of_result(scout, pending) : NULL;
    return &result->ob_base;
}

// Each caller of a pure function gets a copy of its own.
static PyObject *arrived_result(Scout *scout, PythonCall *call, PyObject *result)
{
    if (!call->base.leader || is_atom(result))
        return scout_hold(scout, result);
    return overlay_own_parts(scout, python_call_peek_copy(call));
}

static PyObject *result_of(Scout *scout, Early *early, const Arguments *arguments)
{
    PythonCall *call = early->call;
    CallState state = call_state(&call->base);
    early->scan = scout->forecast->scans;
    early->rank = scout->calls;
    early->pending = NULL;
    scout->steps_at_call = scout->steps;
    scout->blocked = 0;
    if (state < CALL_DONE) {
        early->pending = ARENA_NEW(scout->forecast->arena, Pending, 1);
        return awaited_result(scout, early->pending, call->function, arguments);
    }
    scout->met_failure |= state != CALL_DONE;
    if (state == CALL_FAILED && call->outcome)
        return scout_raise(scout, scout_hold(scout, call->outcome));
    if (state == CALL_TIMED_OUT)
        return scout_raise(scout, PyExc_TimeoutError);
    if (state != CALL_DONE)
        return scout_stop(scout, "the limit on calls");
    PyObject *result = python_call_peek(call);
    return result ? arrived_result(scout, call, result) : awaited_result(scout, NULL, call->function, arguments);
}

// The call's body is followed for what it does to the program's objects.
static PyObject *pass_sequential(Scout *scout, Annotated *function, const Arguments *arguments)
{
    const char *resource = function->external.resource;
    const Cause *cause = scout_cause(scout, WAIT_EFFECT, function->external.name);
    if (!resource)
        scout_pass_effect(scout, cause, true);
    else if (!g_hash_table_contains(scout->barriers, resource))
        g_hash_table_insert(scout->barriers, (void *)resource, (void *)cause);
    scout->resource = resource;
    scout->elsewhere++;
    PyObject *result = invoke(scout, function->function, arguments);
    if (result && function->is_async)
        result = run_await(scout, result);
    scout->elsewhere--;
    scout->resource = NULL;
    scout->steps_at_call = scout->steps;
    if (!result)
        return NULL;
    Arguments sources = arguments_with(scout, result, arguments);
    return unknown_new(scout, cause, &sources);
}

PyObject *finish_awaited_call(Scout *scout)
{
    PythonCall *call = scout->awaited;
    PyObject *tuple = scout_hold(scout, call->arguments);
    Arguments arguments = {.items = &PyTuple_GET_ITEM(tuple, 0),
                           .count = PyTuple_GET_SIZE(tuple),
                           .keywords = scout_hold(scout, call->keywords)};
    scout->calls++;
    if (call->base.external->annotation == ANNOTATION_SEQUENTIAL)
        return pass_sequential(scout, call->function, &arguments);
    return result_of(scout, forecast_track(scout->forecast, call), &arguments);
}

// Makes real objects of the call's arguments, or sets its `blocker`. Returns false if the scan has stopped.
static bool settle_arguments(Scout *scout, ScoutedCall *launch)
{
    Settling settling = settling_begin(scout, DEPTH_READS);
    settling.objects = launch->objects;
    settling.records = launch->records;
    const Arguments *given = launch->given;
    PyObject *tuple = given->more ? given->more : arguments_tuple(scout, given);
    PyObject *arguments = tuple ? settle(&settling, tuple) : NULL;
    bool has_keywords = given->keywords && PyDict_GET_SIZE(given->keywords) > 0 && arguments && !is_unknown(arguments);
    PyObject *keywords = has_keywords ? settle(&settling, given->keywords) : NULL;
    launch->blocker = is_unknown(arguments) ? arguments : is_unknown(keywords) ? keywords : NULL;
    launch->met_object = settling.met_code;
    launch->arguments = launch->blocker ? NULL : arguments;
    launch->keywords = launch->blocker ? NULL : keywords;
    return !scout_has_stopped(scout);
}

static PyObject *pass_blocked(Scout *scout, const ScoutedCall *launch, const Cause *cause)
{
    forecast_note_wait(scout->forecast, launch->plan.function, launch->plan.at, cause->wait);
    Plan *never = arena_copy(scout->forecast->arena, &launch->plan, sizeof launch->plan);
    never->missing = 1;
    forecast_note_unstarted(scout->forecast, never);
    scout_await(scout, cause);
    if (++scout->blocked > MOST_BLOCKED)
        return scout_stop(scout, "many calls that cannot start");
    Cause *result = scout_cause(scout, WAIT_DEPENDENCY, launch->plan.function->external.name);
    result->awaited = cause->awaited;
    return unknown_answer(scout, result, launch->plan.function, launch->given);
}

static const Cause *read_barrier(Scout *scout, const char *resource)
{
    if (scout->read_barrier)
        return scout->read_barrier;
    if (scout->trusted && scout->forecast->has_object_results)
        return scout->trusted;
    if (resource)
        return g_hash_table_lookup(scout->barriers, resource);
    GHashTableIter each;
    void *cause = NULL;
    g_hash_table_iter_init(&each, scout->barriers);
    g_hash_table_iter_next(&each, NULL, &cause);
    return cause;
}

// The key of a call in the scout's table `doubtful`, or NULL. Equal calls are claimed in order. Until it is known
// whether the program makes this one, it is not known which result goes to a later one.
static GBytes *doubt_key(const ScoutedCall *launch)
{
    if (!launch->arguments || launch->plan.function->external.annotation == ANNOTATION_PURE)
        return NULL;
    g_auto(ArgumentKey) key = key_of_arguments(launch->arguments, launch->keywords);
    if (!key.bytes)
        return NULL;
    GByteArray *bytes = g_bytes_unref_to_array(g_bytes_ref(key.bytes));
    uintptr_t function = (uintptr_t)launch->plan.function;
    return g_byte_array_free_to_bytes(g_byte_array_append(bytes, (const guint8 *)&function, sizeof function));
}

// Whether the catalog's annotation holds for this call, as far as its arguments are known.
static bool is_admitted(Scout *scout, const ScoutedCall *launch)
{
    const Scope *scope = scout->forecast->scope;
    if (launch->arguments)
        return catalog_admits(scope, launch->plan.function, launch->arguments, launch->keywords);
    if (!launch->plan.function->entry)
        return true;
    Arguments known = {.items = launch->given->items};
    while (known.count < launch->given->count &&
           (known.count == 0 ? !is_token(known.items[0]) : is_atom(known.items[known.count])))
        known.count++;
    PyObject *tuple = arguments_tuple(scout, &known);
    return tuple && catalog_may_admit(scope, launch->plan.function, tuple);
}

// A call for which the catalog's annotation does not hold is one of the library's function itself.
static PyObject *pass_unannotated(Scout *scout, const Annotated *function, const Arguments *arguments, bool awaited)
{
    PyObject *result = invoke(scout, function->function, arguments);
    return result && awaited ? run_await(scout, result) : result;
}

static PyObject *pass_undecided(Scout *scout, const ScoutedCall *launch)
{
    if (!is_admitted(scout, launch))
        return pass_unannotated(scout, launch->plan.function, launch->given, launch->plan.flags & START_AWAITED);
    GBytes *key = doubt_key(launch);
    if (key)
        g_hash_table_insert(scout->doubtful, key, (void *)paths_cause(scout));
    Cause cause = *paths_cause(scout);
    if (launch->blocker) // deciding the branch would not free a call that lacks an argument
        cause.wait = cause_of(launch->blocker)->wait;
    return pass_blocked(scout, launch, &cause);
}

static PyObject *certain_result(Scout *scout, const ScoutedCall *launch, Early *early)
{
    PyObject *result = result_of(scout, early, launch->given);
    g_autoptr(GBytes) key = result && g_hash_table_size(scout->doubtful) > 0 ? doubt_key(launch) : NULL;
    const Cause *doubt = key ? g_hash_table_lookup(scout->doubtful, key) : NULL;
    return doubt ? unknown_new(scout, doubt, launch->given) : result;
}

static PyObject *launch_call(Scout *scout, ScoutedCall *launch);

// A record that the program is yet to make or change cannot be passed itself, but a copy can.
static PyObject *launch_with_copies(Scout *scout, ScoutedCall *launch)
{
    g_autoptr(GPtrArray) records = launch->records = g_ptr_array_new();
    g_ptr_array_set_size(launch->objects, 0);
    if (!settle_arguments(scout, launch))
        return NULL;
    launch->plan.flags |= records->len > 0 ? START_RECORDS : 0;
    return launch_call(scout, launch);
}

static PyObject *launch_call(Scout *scout, ScoutedCall *launch)
{
    Plan *plan = &launch->plan;
    Annotated *function = plan->function;
    PythonCall *found = launch->blocker
                            ? NULL
                            : python_call_find(scout->forecast->scope, function, launch->arguments, launch->keywords);
    if (found)
        return certain_result(scout, launch, forecast_track(scout->forecast, found));
    if (!is_admitted(scout, launch))
        return pass_unannotated(scout, function, launch->given, plan->flags & START_AWAITED);

    bool reads = function->external.annotation == ANNOTATION_READONLY;
    const Cause *barrier = reads ? read_barrier(scout, function->external.resource) : NULL;
    if (!barrier)
        barrier = footprint_check(scout, function, launch->given, launch->objects, launch->arguments);
    if (!barrier && launch->records)
        barrier = footprint_check_copies(scout, function, launch->records);
    if (scout_has_stopped(scout))
        return NULL;
    bool is_held_by_object = launch->met_object || (barrier && launch->objects->len > 0);
    if (is_held_by_object && !launch->records && function->external.annotation == ANNOTATION_UNORDERED)
        return launch_with_copies(scout, launch);
    if (barrier || launch->blocker) {
        const Cause *cause = barrier ? barrier : cause_of(launch->blocker);
        plan->wait = cause->wait;
        Pending *planned = barrier || reads ? NULL : plan_make(scout, plan, launch->given);
        return planned ? awaited_result(scout, planned, function, launch->given) : pass_blocked(scout, launch, cause);
    }
    plan->wait = scout_explains(scout) ? forecast_earlier_wait(scout->forecast, function, plan->at) : (Wait){0};
    Early *early = forecast_start(scout, plan, launch->arguments, launch->keywords);
    if (!early)
        return scout_stop(scout, function->external.name);
    scout->forecast->trusts_results |= reads && scout->trusted;
    return certain_result(scout, launch, early);
}

static bool is_in_async_def(const Scout *scout)
{
    const Activation *each = scout->activation;
    while (each && !each->scope->is_async)
        each = each->caller;
    return each != NULL;
}

static PyObject *defer(Scout *scout, Annotated *function, const Arguments *arguments)
{
    UnawaitedCall *deferred = token_new(scout, &deferred_type);
    deferred->function = function;
    deferred->arguments = arguments_with(scout, NULL, arguments);
    return &deferred->ob_base;
}

// Whether the call stands among the arguments of one of asyncio's functions, as in `asyncio.run(f(x))`.
static bool is_passed_on(Scout *scout)
{
    const Activation *activation = scout->activation;
    if (!activation || activation->is_library)
        return false;
    PyObject *ends = g_hash_table_lookup(scout->taken, activation->scope);
    if (!ends) {
        ends = scout_need(scout, package_call(LIBRARY_MODULE, "calls_taken_by_asyncio", "(s)", scout_line(scout).file));
        g_hash_table_insert(scout->taken, (void *)activation->scope, ends);
    }
    BezoarRange range = activation->at->range;
    PyObject *end = ends && PySet_GET_SIZE(ends)
                        ? scout_need(scout, Py_BuildValue("(ii)", range.end_line, range.end_column))
                        : NULL;
    return end && PySet_Contains(ends, end) == 1;
}

PyObject *invoke_annotated(Scout *scout, Annotated *function, const Arguments *arguments, bool awaited)
{
    if (function->entry && scout->descending && !frames_runs(scout, (PyObject *)function))
        return pass_unannotated(scout, function, arguments, awaited);
    if (scout->descending)
        return frames_runs(scout, (PyObject *)function) ? frames_descend(scout) : scout_stop(scout, "a call from C");
    if (function->is_async && !awaited && (function->entry || is_in_async_def(scout) || is_passed_on(scout)))
        return defer(scout, function, arguments);
    bool is_sequential = function->external.annotation == ANNOTATION_SEQUENTIAL;
    if (scout->elsewhere) // inside a sequential call, it is an ordinary function
        return is_sequential ? invoke(scout, function->function, arguments)
                             : unknown_because(scout, function->external.name, arguments);
    scout->calls += !paths_cause(scout);
    if (scout->calls > MOST_CALLS)
        return scout_stop_at_window(scout, "a great many calls");
    if (is_sequential)
        return pass_sequential(scout, function, arguments);
    if (scout->calls > forecast_reach(scout->forecast))
        return scout_stop(scout, "a setting that the program keeps changing");

    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    SourceLine at = scout_explains(scout) ? scout_line(scout) : (SourceLine){0};
    ScoutedCall launch = {
        .plan = {function, .flags = awaited ? START_AWAITED : 0, .at = at, .rank = scout->calls},
        .given = arguments,
        .objects = objects,
    };
    if (!settle_arguments(scout, &launch))
        return NULL;
    return paths_cause(scout) ? pass_undecided(scout, &launch) : launch_call(scout, &launch);
}
