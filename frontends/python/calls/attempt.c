// Where a call's attempts are made, and what becomes of their outcomes.
#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"
#include "strategies/scheduler/backoff.h"

bool interpreter_enter(PyGILState_STATE *state)
{
    if (!Py_IsInitialized())
        return false;
    *state = PyGILState_Ensure();
    return true;
}

// Drops the result of one of the package's own functions, and reports its exception, which must not become the call's.
static void report_failure(PyObject *result, PyObject *culprit)
{
    exception_report(culprit);
    Py_XDECREF(result);
}

static PythonCall *enclosing_call(const PythonCall *call)
{
    return call->extras->outer ? ((Handle *)call->extras->outer)->call : NULL;
}

// Counts tokens for a call and the calls around it. Each throttle counts them once, for its outermost call, since only
// that one can have a place there.
void call_count_tokens_outward(PythonCall *call, uint64_t tokens)
{
    for (; call; call = enclosing_call(call)) {
        call->extras->tokens_counted = true;
        const PythonCall *outer = enclosing_call(call);
        while (outer && outer->base.external->throttle != call->base.external->throttle)
            outer = enclosing_call(outer);
        if (!outer)
            call_count_tokens(&call->base, tokens);
    }
}

static void count_reported_tokens(PythonCall *call, PyObject *result)
{
    PyObject *tokens = package_insist("atonce._limits", "reported_tokens", "(O)", result);
    if (tokens)
        call_count_tokens_outward(call, PyLong_AsUnsignedLongLongMask(tokens));
    report_failure(tokens, result);
}

static CallOutcome accept_result(PythonCall *call)
{
    stored_settle(call, call->outcome);
    if (requests_made(call) == REQUESTS_ANSWERED)
        call_note_answered(&call->base);
    if (call->function->counts_tokens && !call->extras->tokens_counted && !call->base.replayed)
        count_reported_tokens(call, call->outcome);
    if (call->base.merge_key && requests_hide_settings(call))
        return OUTCOME_KEPT_REPLIES;
    return call->base.merge_key && reading_is_repeatable(call) ? given_keep_master(call) : OUTCOME_PRIVATE_RESULT;
}

// This bypasses `sys.stderr`, where what an early call prints is held back until the program comes to that call.
void announce_pause(void)
{
    g_autofree char *notice = backoff_take_notice();
    if (notice)
        fprintf(stderr, "atonce: %s\n", notice);
}

static bool retry(PythonCall *call, PyObject *exception)
{
    if (call->base.external->retries == 0 || (call->base.in_place && is_interruption(exception)))
        return false;
    PyObject *pause = package_insist("atonce._retry", "pause_after", "(O)", exception);
    bool retried = pause && PyFloat_Check(pause) && call_retry(&call->base, PyFloat_AS_DOUBLE(pause));
    report_failure(pause, exception);
    announce_pause();
    return retried;
}

// Returns whether the call will be made again because running ahead may have caused its refusal. `value` is the
// attempt's exception or its result, since a result may hide a refusal that the scheduler knows of.
static bool spare(PythonCall *call, PyObject *value, bool raised)
{
    if (raised && call->base.in_place && is_interruption(value))
        return false;
    int refusal = OVERLOAD_NONE;
    double pause = 0;
    if (raised || call->function->entry) {
        PyObject *found = package_insist("atonce._retry", "refusal_in", "(O)", value);
        if (found && found != Py_None)
            PyArg_ParseTuple(found, "id", &refusal, &pause);
        report_failure(found, value);
    }
    // The next attempt cannot print before this thread has let go of the interpreter lock.
    bool spared = call_spare(&call->base, (Overload)refusal, pause);
    if (spared) {
        transcript_discard(call);
        announce_pause();
    }
    return spared;
}

// Returns whether the call is now to be finished, with `*outcome`.
static bool weigh(PythonCall *call, uint32_t attempt, PyObject *result, CallOutcome *outcome)
{
    PyObject *value = result ? result : exception_take();
    requests_after_attempt(call, attempt, result ? NULL : value);
    spending_after_attempt(call, result);
    bool current = call_end_attempt(&call->base, attempt) || call->base.in_place;
    if (!current && result && call_is_over(&call->base))
        stored_settle(call, result); // too late for this run, but paid for
    if (!current || spare(call, value, !result) || (!result && retry(call, value))) {
        if (!result || current)
            stored_end_attempt(call);
        Py_DECREF(value);
        return false;
    }
    Py_CLEAR(call->extras->task); // if it died on the main thread, asyncio's weak reference could swallow a Ctrl-C
    call->outcome = value;
    call->extras->raised = !result;
    *outcome = result ? accept_result(call) : OUTCOME_FAILURE;
    stored_settle(call, NULL);
    return true;
}

void attempt_end(PythonCall *call, uint32_t attempt, PyObject *result)
{
    CallOutcome outcome;
    if (weigh(call, attempt, result, &outcome))
        call_finish(&call->base, outcome);
}

PyObject *attempt_invoke(PythonCall *call, PyObject **watching)
{
    if (!call->arguments)
        return PyErr_Format(PyExc_TimeoutError, "the call was given up before it began");
    PyObject *stored = stored_before_attempt(call);
    if (stored) {
        call_note_answered(&call->base);
        reading_retrace(call);
    }
    if (stored || PyErr_Occurred())
        return stored;
    if (!spending_before_attempt(call))
        return NULL;
    if (!call->arguments) // it was given up while it waited for the budget
        return PyErr_Format(PyExc_TimeoutError, "the call was given up before it began");
    requests_before_attempt(call);
    Py_CLEAR(call->extras->deferred);

    // A timed-out attempt goes on after the call has let go of these.
    PyObject *arguments = Py_NewRef(call->arguments);
    PyObject *keywords = Py_XNewRef(call->keywords);
    Annotated *function = call->function;
    *watching = reading_begin(call);
    PyObject *result = function->executor && !call->base.nested
                           ? package_call("atonce._executors", "call_on", "(OOOO)", function->executor, function,
                                          arguments, or_none(keywords))
                           : PyObject_Call(function->function, arguments, keywords);
    result = catalog_finish(function, arguments, result);
    Py_DECREF(arguments);
    Py_XDECREF(keywords);
    return result;
}

static PyObject *invoke_as_current(PythonCall *call)
{
    Handle *handle = handle_new(call);
    PyObject *token = handle ? PyContextVar_Set(current_variable, (PyObject *)handle) : NULL;
    Py_XDECREF(handle);
    if (!token)
        return NULL;
    PyObject *watching = NULL;
    PyObject *result = attempt_invoke(call, &watching);
    reading_end(call, watching);
    PyObject *exception = exception_take();
    PyContextVar_Reset(current_variable, token);
    Py_DECREF(token);
    exception_restore(exception);
    return result;
}

void attempt_in_place(PythonCall *call)
{
    uint32_t attempt = call_attempt(&call->base);
    attempt_end(call, attempt, invoke_as_current(call));
}

static PyObject *fresh_context(const PythonCall *call)
{
    return call->extras->context ? PyContext_Copy(call->extras->context) : PyContext_New();
}

static void attempt_on_worker(PythonCall *call, uint32_t attempt)
{
    PyObject *context = fresh_context(call);
    PyObject *result = NULL;
    if (context && PyContext_Enter(context) == 0) {
        result = invoke_as_current(call);
        PyContext_Exit(context);
    }
    Py_XDECREF(context);

    CallOutcome outcome;
    if (weigh(call, attempt, result, &outcome)) {
        workers_finishing();
        call_finish(&call->base, outcome);
    }
}

static PyObject *begin_on_loop(PythonCall *call, uint32_t attempt)
{
    PyObject *loop = call->extras->loop ? call->extras->loop : Py_None;
    return package_insist("atonce._loop", "begin", "(NI[N]O)", handle_new(call), attempt, fresh_context(call), loop);
}

static void begin(Call *base, uint32_t attempt)
{
    PythonCall *call = (PythonCall *)base;
    bool on_loop = call->function->is_async && !(call->function->executor && !base->nested);
    PyGILState_STATE state;
    if ((!on_loop && workers_submit(attempt_on_worker, call, attempt)) || !interpreter_enter(&state))
        return;

    PyObject *earlier = exception_take();
    PyObject *begun =
        on_loop ? begin_on_loop(call, attempt) : PyErr_Format(PyExc_RuntimeError, "cannot start a thread");
    if (!begun)
        attempt_end(call, attempt, NULL);
    Py_XDECREF(begun);
    exception_restore(earlier);
    PyGILState_Release(state);
}

void attempt_abort(PythonCall *call)
{
    stored_end_attempt(call);
    PyObject *task = g_steal_pointer(&call->extras->task);
    if (task)
        report_failure(package_insist("atonce._loop", "cancel", "(N)", task), NULL);
}

static void release_all(PythonCall *call)
{
    CallExtras *extras = call->extras;
    stored_clear(call);
    transcript_clear(call);
    given_clear(&extras->given);
    requests_clear(&extras->requests);
    spending_clear(&extras->spending);
    PyObject *held[] = {call->arguments, call->keywords, call->outcome,   extras->context, extras->loop,
                        extras->task,    extras->outer,  extras->reading, extras->parts,   extras->deferred};
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++)
        Py_XDECREF(held[i]);
    Py_DECREF(call->function);
    g_free(extras->arguments_json);
    g_free(extras->result_json);
    g_free(extras->error_json);
    live_calls--;
}

static void with_interpreter(void (*work)(PythonCall *), Call *base)
{
    PyGILState_STATE state;
    if (!interpreter_enter(&state))
        return;
    PyObject *earlier = exception_take();
    work((PythonCall *)base);
    exception_restore(earlier);
    PyGILState_Release(state);
}

static void abort_attempt(Call *base)
{
    with_interpreter(attempt_abort, base);
}

static void drop(Call *base)
{
    if (((PythonCall *)base)->extras->stored.entry)
        with_interpreter(stored_drop, base);
    if (((PythonCall *)base)->extras->spending.account)
        with_interpreter(spending_drop, base);
}

static void clear(Call *base)
{
    with_interpreter(release_all, base);
}

const CallMethods python_call_methods = {
    .begin = begin,
    .abort = abort_attempt,
    .drop = drop,
    .clear = clear,
    .describe = describe_call,
};
