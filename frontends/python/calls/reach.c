// An annotated call that CPython has reached: it is claimed or made, and the schedule is told.
#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/reads/watch.h"

static void drop_reads(Scope *scope, const char *resource)
{
    scope->upsets += strand_drop_reads(scope->strand, resource) > 0;
}

// Whether `context` has all the variables of `other`, with the very same values, so that no user code runs. With
// `but_decimal` it may lack that of the decimal module, which is set when the module is first used.
static bool holds_all(PyObject *context, PyObject *other, bool but_decimal)
{
    PyObject *variables = PySequence_List(other);
    bool same = variables != NULL;
    for (Py_ssize_t i = 0; same && i < PyList_GET_SIZE(variables); i++) {
        PyObject *variable = PyList_GET_ITEM(variables, i);
        PyObject *expected = PyObject_GetItem(other, variable);
        PyObject *found = expected ? PyObject_GetItem(context, variable) : NULL;
        exception_discard();
        PyObject *name = !found && but_decimal ? PyObject_GetAttrString(variable, "name") : NULL;
        same = found == expected || (name && PyUnicode_CompareWithASCIIString(name, "decimal_context") == 0);
        Py_XDECREF(name);
        Py_XDECREF(found);
        Py_XDECREF(expected);
    }
    Py_XDECREF(variables);
    exception_discard();
    return same;
}

static bool has_current_context(const PythonCall *call)
{
    PyObject *then = call->extras->context;
    PyObject *now = PyContext_CopyCurrent();
    bool only_ours = now && PyObject_Size(now) == 1 && PyObject_Size(then) == 1;
    bool same = only_ours || (now && holds_all(then, now, true) && holds_all(now, then, false));
    Py_XDECREF(now);
    return same;
}

// A call on this thread's event loop cannot end while the thread is blocked.
static bool can_be_waited_for(const PythonCall *call, const Request *request)
{
    return call_state(&call->base) != CALL_DROPPED &&
           (request->awaited || !call->extras->loop || call_is_over(&call->base));
}

static PythonCall *claim(Scope *scope, const Request *request)
{
    if (!strand_has_offers(scope->strand))
        return NULL;
    Call *base = (Call *)call_look_up(scope, request, strand_claim);
    Request on_twin = *request;
    if (!base && (on_twin.arguments = catalog_twin_arguments(request))) {
        base = (Call *)call_look_up(scope, &on_twin, strand_claim);
        Py_DECREF(on_twin.arguments);
    }
    if (!base)
        return NULL;

    PythonCall *call = (PythonCall *)call_ref(base);
    bool context_changed = !has_current_context(call);
    bool are_all_void = context_changed || !can_be_waited_for(call, request);
    const Schedule *schedule = scope->run->schedule;
    if (are_all_void || !python_call_holds(call)) {
        scope->context_changes += context_changed;
        if (are_all_void)
            scope_drop_offers(scope);
        strand_drop(scope->strand, base);
        if (schedule->voided)
            schedule->voided(scope, call);
        call_unref(base);
        return NULL;
    }
    if (ledger_is_traced(scope->run->ledger)) {
        base->at = request->at;
        if (call->extras->given.pieces)
            describe_arguments(call, request->arguments, request->keywords);
    }
    call_hurry(base);
    return call;
}

PythonCall *reach_call(Scope *scope, const Request *request)
{
    const Schedule *schedule = scope->run->schedule;
    const External *external = &request->function->external;
    bool sequential = external->annotation == ANNOTATION_SEQUENTIAL;
    if (sequential)
        drop_reads(scope, external->resource);
    bool is_wait = is_programs_wait(scope, request->function);
    if (is_wait)
        watch_begin_wait(request->awaited);

    PythonCall *call = sequential ? NULL : claim(scope, request);
    bool predicted = call != NULL;
    if (!predicted && !(call = call_demand(scope, request, !schedule->reached))) {
        if (is_wait)
            watch_end_wait(request->awaited);
        return NULL;
    }
    call->extras->is_waited_for = is_wait;
    call->extras->is_awaited = request->awaited;
    if (transcript_release(call) && schedule->reached && !scope->closed)
        schedule->reached(scope, call, predicted);
    if (PyErr_Occurred()) {
        reach_abandon(scope, call);
        call_unref(&call->base);
        return NULL;
    }
    strand_hold(scope->strand, false);
    return call;
}

void reach_end_wait(PythonCall *call)
{
    if (call->extras->is_waited_for)
        watch_end_wait(call->extras->is_awaited);
    call->extras->is_waited_for = false;
}

PyObject *reach_pass(Scope *scope, PythonCall *call, const Request *request)
{
    const Schedule *schedule = scope->run->schedule;
    if (schedule->reached && call_state(&call->base) != CALL_DONE) {
        // The exception may end the program. If it does not, the next call lets the queue go on.
        strand_hold(scope->strand, true);
        drop_reads(scope, NULL);
    }
    if (schedule->passed && !scope->closed)
        schedule->passed(scope, call);
    call_run_deferred(call); // within the wait, so that what this changes counts as changed by a call
    if (PyErr_Occurred()) {
        reach_abandon(scope, call);
        return NULL;
    }
    reach_end_wait(call);
    PyObject *result = call_deliver(scope, call, request);
    python_call_commit(scope, call);
    return result;
}

void reach_abandon(Scope *scope, PythonCall *call)
{
    reach_end_wait(call);
    scope_drop_offers(scope);
    call_abandon(scope, call);
}

PyObject *reach_and_wait(Scope *scope, const Request *request)
{
    PythonCall *call = reach_call(scope, request);
    if (!call)
        return NULL;
    PyObject *result = NULL;
    if (call_see_through(scope, call, scope->run->schedule->arrived))
        result = reach_pass(scope, call, request);
    else
        reach_abandon(scope, call);
    call_unref(&call->base);
    return result;
}
