#include "frontends/python/calls/call.h"

#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/reads/watch.h"

enum {
    SIGNAL_INTERVAL = 50 * G_TIME_SPAN_MILLISECOND,
    MAX_CONTEXT_CHANGES = 3, // after that many, calls that were started early would go on being wasted
};

typedef struct {
    PythonCall call;
    CallExtras extras;
} WholeCall;

size_t live_calls;

SourceLine source_line_of(const PyCodeObject *code, int line)
{
    const char *file = PyUnicode_AsUTF8(code->co_filename);
    if (!file)
        exception_discard();
    return (SourceLine){g_intern_string(file), (uint32_t)MAX(line, 0)};
}

static PythonCall *create(Scope *scope, const Request *request)
{
    WholeCall *whole = (WholeCall *)call_new(&request->function->external, sizeof(WholeCall));
    PythonCall *call = &whole->call;
    live_calls++;
    call->extras = &whole->extras;
    call->function = (Annotated *)Py_NewRef(request->function);
    call->arguments = Py_NewRef(request->arguments);
    call->keywords = Py_XNewRef(request->keywords);
    call->base.at = request->at;
    call->base.nested = scope->outer != NULL;
    call->extras->outer = Py_XNewRef(scope->outer);
    call->extras->loop = request->awaited ? running_loop() : NULL;
    call->base.loop = call->extras->loop;
    return call;
}

// Does all that comes before submitting. Returns false with an exception, or without if the call cannot be early.
static bool prepare(Scope *scope, PythonCall *call, StartFlags flags)
{
    call->extras->is_checked = flags & (START_EARLY | START_CHECKED);
    if (!spending_prepare(scope->run, call) || !given_prepare(call, flags & START_EARLY))
        return false;
    if (!call->base.in_place && !(call->extras->context = PyContext_CopyCurrent()))
        return false;
    if (ledger_is_traced(scope->run->ledger))
        describe_arguments(call, call->arguments, call->keywords);
    if (!stored_consult(scope->run, call, flags))
        return false;
    if (call->base.replayed)
        reading_retrace(call);
    else
        reading_choose_leader(scope->run, call);
    return call->base.replayed || requests_prepare(scope->run, call);
}

PythonCall *python_call_start(Scope *scope, Annotated *function, PyObject *arguments, PyObject *keywords,
                              StartFlags flags, SourceLine at)
{
    bool early = flags & START_EARLY;
    if (early && (scope->closed || scope->context_changes >= MAX_CONTEXT_CHANGES))
        return NULL;
    if (scope->closed)
        return (PythonCall *)PyErr_Format(PyExc_RuntimeError, "the run has ended");

    bool awaited = (flags & START_AWAITED) && function->is_async;
    PythonCall *call = create(scope, &(Request){function, arguments, keywords, at, awaited});
    call->extras->given.has_records = flags & START_RECORDS;
    scope->has_offered_records |= call->extras->given.has_records;
    bool started = prepare(scope, call, flags) && (!early || transcript_begin(call)) && !scope->closed;
    if (started)
        (early ? strand_offer : strand_submit)(scope->strand, &call->base);
    call_unref(&call->base);
    return started ? call : NULL;
}

static bool can_be_in_place(const Request *request, bool patient)
{
    const Annotated *function = request->function;
    if (function->executor || function->external.timeout > 0 || (function->is_async && !request->awaited))
        return false;
    return patient || function->external.annotation == ANNOTATION_SEQUENTIAL;
}

PythonCall *call_demand(Scope *scope, const Request *request, bool patient)
{
    PythonCall *call = create(scope, request);
    call->base.in_place = can_be_in_place(request, patient);
    call->base.demanded = true;
    if (!prepare(scope, call, 0)) {
        call_unref(&call->base);
        return NULL;
    }
    strand_submit(scope->strand, &call->base);
    call_hurry(&call->base);
    return call;
}

PythonCall *python_call_find(Scope *scope, Annotated *function, PyObject *arguments, PyObject *keywords)
{
    return call_look_up(scope, &(Request){.function = function, .arguments = arguments, .keywords = keywords},
                        strand_next_equal);
}

// Chains a call's exception to the one that the caller is handling. On the caller's thread, the first exception that
// the call raised would have had the one being handled as context.
static void chain_to_handled(PyObject *exception)
{
    PyObject *handled = PyErr_GetHandledException();
    PyObject *first = exception;
    for (int i = 0; handled && first != handled && i < Py_GetRecursionLimit(); i++) {
        PyObject *context = PyException_GetContext(first);
        if (!context) {
            PyException_SetContext(first, Py_NewRef(handled));
            break;
        }
        Py_DECREF(context);
        first = context;
    }
    Py_XDECREF(handled);
}

static PyObject *raise_failure(Scope *scope, PythonCall *call)
{
    const External *external = call->base.external;
    if (call_state(&call->base) == CALL_REFUSED) {
        PyObject *reason = spending_refusal(scope->run);
        if (reason)
            PyErr_Format(scope->run->limit_error, "%s was not called: %S", external->name, reason);
        Py_XDECREF(reason);
        return NULL;
    }
    if (call_state(&call->base) == CALL_TIMED_OUT) {
        char seconds[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(seconds, sizeof seconds, "%g", (double)external->timeout / G_USEC_PER_SEC);
        return PyErr_Format(PyExc_TimeoutError, "%s gave no answer in %s s", external->name, seconds);
    }
    if (!call->base.in_place)
        chain_to_handled(call->outcome);
    exception_restore(Py_NewRef(call->outcome));
    return NULL;
}

// The program's objects die when CPython would drop them, whoever still holds the call.
static void release_objects(PythonCall *call)
{
    Py_CLEAR(call->outcome);
    Py_CLEAR(call->arguments);
    Py_CLEAR(call->keywords);
    Py_CLEAR(call->extras->context);
    Py_CLEAR(call->extras->task);
    Py_CLEAR(call->extras->parts);
    reading_release(call);
    given_release(call);
}

// Makes a dropped call directly. It was dropped because the run ended before it was made, the process forked, or the
// equal call that it followed went on to read a context variable that differs here. One that forked in place has its
// outcome.
static PyObject *make_dropped_call(PythonCall *call, const Request *request)
{
    if (call->outcome && call->extras->raised) {
        exception_restore(Py_NewRef(call->outcome));
        return NULL;
    }
    if (call->outcome)
        return Py_NewRef(call->outcome);
    if (request->function->is_async)
        return package_call("atonce._loop", "call_and_wait", "(OOO)", request->function->function, request->arguments,
                            or_none(request->keywords));
    return PyObject_Call(request->function->function, request->arguments, request->keywords);
}

void call_run_deferred(PythonCall *call)
{
    PyObject *deferred = g_steal_pointer(&call->extras->deferred);
    for (Py_ssize_t i = 0; deferred && i < PyList_GET_SIZE(deferred) && !PyErr_Occurred(); i++)
        Py_XDECREF(PyObject_CallNoArgs(PyList_GET_ITEM(deferred, i)));
    Py_XDECREF(deferred);
}

PyObject *call_deliver(Scope *scope, PythonCall *call, const Request *request)
{
    const PythonCall *leader = (PythonCall *)call->base.leader;
    CallState state = call_state(&call->base);
    if (state == CALL_DONE && leader && !reading_suits_context(leader))
        state = CALL_DROPPED;
    call_run_deferred(call);
    PyObject *result = PyErr_Occurred()        ? NULL
                       : state == CALL_DONE    ? given_result(call, request)
                       : state == CALL_DROPPED ? make_dropped_call(call, request)
                                               : raise_failure(scope, call);
    PyObject *exception = exception_take();
    if (ledger_is_traced(scope->run->ledger))
        describe_outcome(call, result, exception);
    release_objects(call);
    exception_restore(exception);
    return result;
}

PyObject *python_call_take(Scope *scope, PythonCall *call)
{
    return call_deliver(scope, call, &(Request){call->function, call->arguments, call->keywords, call->base.at, false});
}

void python_call_commit(Scope *scope, PythonCall *call)
{
    PyObject *exception = exception_take();
    stored_commit(call);
    exception_restore(exception);
    strand_commit(scope->strand, &call->base);
}

static void pass_own_loop(Call *call)
{
    PyObject *loop = running_loop();
    if (loop)
        call_pass_blocked_loop(call, loop);
    Py_XDECREF(loop);
}

static bool wait_with(bool (*wait)(Strand *, const Call *, int64_t), Scope *scope, PythonCall *call)
{
    Call *base = call ? &call->base : NULL;
    for (bool ended = wait(scope->strand, base, 0); !ended;) {
        if (base)
            pass_own_loop(base);
        PyThreadState *thread = PyEval_SaveThread();
        ended = wait(scope->strand, base, SIGNAL_INTERVAL);
        PyEval_RestoreThread(thread);
        if (!interruptions_check())
            return false;
    }
    return true;
}

bool python_call_wait(Scope *scope, PythonCall *call)
{
    if (call)
        call_hurry(&call->base);
    bool shown = progress_begin(scope);
    watch_begin_wait(false);
    bool waited = wait_with(strand_wait, scope, call);
    watch_end_wait(false);
    progress_end(shown);
    return waited;
}

bool call_see_through(Scope *scope, PythonCall *call, void (*arrived)(Scope *, PythonCall *))
{
    if (call_is_over(&call->base))
        return true;
    bool shown = call->base.external->annotation != ANNOTATION_SEQUENTIAL && progress_begin(scope);
    while (!call_is_over(&call->base) && wait_with(arrived ? strand_wait : strand_wait_for, scope, call)) {
        if (call->base.in_place && call_state(&call->base) == CALL_RUNNING)
            attempt_in_place(call);
        else if (arrived && !scope->closed && !call_is_over(&call->base))
            arrived(scope, call);
        if (PyErr_Occurred())
            break;
    }
    progress_end(shown);
    return !PyErr_Occurred();
}

void call_abandon(Scope *scope, PythonCall *call)
{
    PyObject *exception = exception_take();
    strand_drop(scope->strand, &call->base);
    if (call->base.in_place && call_end_attempt(&call->base, call_attempt(&call->base)))
        call_finish(&call->base, OUTCOME_FAILURE);
    attempt_abort(call);
    exception_restore(exception);
}

PyObject *python_call_now(Scope *scope, Annotated *function, PyObject *arguments, PyObject *keywords, SourceLine at)
{
    Request request = {function, arguments, keywords, at, false};
    PythonCall *call = call_demand(scope, &request, true);
    if (!call)
        return NULL;
    PyObject *result = NULL;
    bool is_wait = is_programs_wait(scope, function);
    if (is_wait)
        watch_begin_wait(false);
    bool is_over = call_see_through(scope, call, NULL);
    if (is_wait)
        watch_end_wait(false);
    if (is_over) {
        result = call_deliver(scope, call, &request);
        python_call_commit(scope, call);
    } else {
        call_abandon(scope, call);
    }
    call_unref(&call->base);
    return result;
}
