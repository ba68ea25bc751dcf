#include "frontends/python/calls/scope.h"

#include <pthread.h>

#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"

PyObject *current_variable;

static Run *process_run; // the run of `atonce run`, which covers every thread
static unsigned forks;
static PyObject *asyncio_name, *get_running_loop, *get_current_task;

// Until the program imports asyncio, it has no loop and no task.
static bool has_asyncio(void)
{
    PyObject *asyncio = get_current_task ? NULL : PyDict_GetItem(PyImport_GetModuleDict(), asyncio_name);
    if (asyncio) {
        Py_XSETREF(get_running_loop, PyObject_GetAttrString(asyncio, "_get_running_loop"));
        get_current_task = get_running_loop ? PyObject_GetAttrString(asyncio, "current_task") : NULL;
        exception_discard();
    }
    return get_current_task != NULL;
}

static PyObject *unless_none(PyObject *result)
{
    if (!result)
        exception_discard();
    if (result == Py_None)
        Py_CLEAR(result);
    return result;
}

PyObject *running_loop(void)
{
    return has_asyncio() ? unless_none(PyObject_CallNoArgs(get_running_loop)) : NULL;
}

// Borrowed from the loop that runs it, or NULL.
static const PyObject *current_task(void)
{
    PyObject *loop = running_loop();
    PyObject *task = loop ? unless_none(PyObject_CallOneArg(get_current_task, loop)) : NULL;
    Py_XDECREF(loop);
    Py_XDECREF(task);
    return task;
}

static Strand *new_strand(Run *run)
{
    PyObject *name =
        ledger_is_traced(run->ledger) ? unless_none(package_call("atonce._tracing", "thread_name", "()")) : NULL;
    Strand *strand = strand_new(run->ledger, name ? PyUnicode_AsUTF8(name) : NULL);
    exception_discard();
    Py_XDECREF(name);
    return strand;
}

Scope *scope_new(Run *run, const PyFrameObject *boundary, PyObject *outer)
{
    Scope *scope = (Scope *)scope_type.tp_alloc(&scope_type, 0);
    if (!scope)
        return NULL;
    scope->run = (Run *)Py_NewRef(run);
    scope->strand = new_strand(run);
    scope->boundary = boundary;
    scope->outer = Py_XNewRef(outer);
    scope->forks = forks;
    scope->thread = PyThread_get_thread_ident();
    scope->task = current_task();
    scope->link.data = scope;
    scope->closed = run->closed;
    if (!scope->closed)
        g_queue_push_tail_link(&run->scopes, &scope->link);
    return scope;
}

void scope_close(Scope *scope)
{
    if (scope->closed)
        return;
    scope->closed = true;
    g_queue_unlink(&scope->run->scopes, &scope->link);
    strand_close(scope->strand);
}

static void scope_free(Scope *scope)
{
    PyObject *earlier = exception_take();
    scope_close(scope);
    scope_release_state(scope);
    strand_free(scope->strand);
    Py_XDECREF(scope->outer);
    Py_DECREF(scope->run);
    exception_restore(earlier);
    Py_TYPE(scope)->tp_free(scope);
}

void scope_release_state(Scope *scope)
{
    if (scope->state && scope->run->schedule->close)
        scope->run->schedule->close(scope);
    scope->state = NULL;
}

void scope_drop_offers(Scope *scope)
{
    strand_drop_offers(scope->strand);
    scope->upsets++;
}

// What the parent process started is the parent's.
static void notice_fork(Scope *scope)
{
    if (scope->forks == forks)
        return;
    scope->forks = forks;
    scope_drop_offers(scope);
}

// The scope stays open: the tasks and threads that have copied its context find their run through it.
static PyObject *owner_ended(PyObject *scope, G_GNUC_UNUSED PyObject *task)
{
    ((Scope *)scope)->task = Py_None;
    scope_drop_offers((Scope *)scope);
    Py_RETURN_NONE;
}

static void thread_ended(PyObject *capsule)
{
    PyObject *scope = PyCapsule_GetPointer(capsule, NULL);
    Py_DECREF(owner_ended(scope, NULL));
    Py_DECREF(scope);
}

// A task or a thread may end, by an exception, long before its run does. Nobody will then claim its early calls.
// Threads are watched only under `atonce run`: in other runs they are a pool's, and outlive the run.
static bool watch_owner(Scope *scope)
{
    static PyMethodDef callback = {"owner_ended", owner_ended, METH_O, NULL};
    if (scope->task) {
        PyObject *added = PyObject_CallMethod((PyObject *)scope->task, "add_done_callback", "(N)",
                                              PyCFunction_New(&callback, (PyObject *)scope));
        Py_XDECREF(added);
        return added != NULL;
    }
    PyObject *locals = scope->run == process_run ? PyThreadState_GetDict() : NULL; // cleared as the thread ends
    if (!locals || PyDict_GetItem(locals, current_variable))
        return true;
    PyObject *capsule = PyCapsule_New(scope, NULL, thread_ended);
    if (!capsule)
        return false;
    Py_INCREF(scope);
    bool added = PyDict_SetItem(locals, current_variable, capsule) == 0;
    Py_DECREF(capsule);
    return added;
}

static PyObject *enter_new_scope(Run *run, PyObject *outer)
{
    Scope *scope = scope_new(run, NULL, outer);
    PyObject *token = scope && watch_owner(scope) ? PyContextVar_Set(current_variable, (PyObject *)scope) : NULL;
    if (!token)
        Py_CLEAR(scope);
    Py_XDECREF(token);
    return (PyObject *)scope;
}

PyObject *scope_surroundings(void)
{
    PyObject *current = NULL;
    if (PyContextVar_Get(current_variable, Py_None, &current) < 0 || Py_IS_TYPE(current, &handle_type))
        return current;

    Scope *scope = Py_IS_TYPE(current, &scope_type) && !((Scope *)current)->closed ? (Scope *)current : NULL;
    if (scope && scope->thread == PyThread_get_thread_ident() && scope->task == current_task()) {
        notice_fork(scope);
        return current;
    }
    Run *run = scope ? scope->run : process_run;
    Py_SETREF(current, run && !run->closed ? enter_new_scope(run, scope ? scope->outer : NULL) : Py_NewRef(Py_None));
    return current;
}

// Whether the scheduler has anything to do for a call that no run counts.
static bool has_own_needs(const Annotated *function, const Handle *outer)
{
    for (; function->entry && outer; outer = (Handle *)outer->call->extras->outer)
        if (outer->call->base.external->throttle == function->external.throttle)
            return false; // the options of the command line have been applied to that call
    if (function->entry)
        return function->has_rate || function->external.retries > 0;
    return function->is_async || function->has_rate || function->external.retries > 0 || function->external.timeout > 0;
}

// A run and a scope for one call, which end when the scope is released.
static PyObject *private_scope(PyObject *outer)
{
    Run *run = run_new(&sequential_schedule);
    Scope *scope = run ? scope_new(run, NULL, outer) : NULL;
    Py_XDECREF(run);
    return (PyObject *)scope;
}

PyObject *scope_for_call(const Annotated *function)
{
    if (!Py_IsInitialized())
        Py_RETURN_NONE;
    PyObject *surroundings = scope_surroundings();
    if (surroundings == Py_None && function->always)
        Py_SETREF(surroundings, private_scope(NULL));
    else if (surroundings && Py_IS_TYPE(surroundings, &handle_type))
        Py_SETREF(surroundings,
                  has_own_needs(function, (Handle *)surroundings) ? private_scope(surroundings) : Py_NewRef(Py_None));
    return surroundings;
}

Run *scope_enclosing_run(void)
{
    PyObject *current = NULL;
    if (PyContextVar_Get(current_variable, Py_None, &current) < 0)
        exception_discard();
    Run *run = current && Py_IS_TYPE(current, &scope_type) ? ((Scope *)current)->run : NULL;
    Py_XDECREF(current);
    if (run && !run->closed)
        return run;
    return process_run && !process_run->closed ? process_run : NULL;
}

PyObject *scope_limit_error(void)
{
    const Run *run = scope_enclosing_run();
    return run ? Py_NewRef(run->limit_error) : package_attribute("atonce._limits", "LimitReached");
}

static PyObject *run_script(Scope *scope, PyObject *arguments)
{
    PyObject *code, *globals;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyCode_Type, &code, &PyDict_Type, &globals))
        return NULL;
    Py_XSETREF(process_run, (Run *)Py_NewRef(scope->run));
    scope->boundary = PyEval_GetFrame();
    const Schedule *schedule = scope->run->schedule;
    return schedule->run_script ? schedule->run_script(scope, code, globals) : PyEval_EvalCode(code, globals, globals);
}

static PyObject *drop_early_calls(Scope *scope, G_GNUC_UNUSED PyObject *unused)
{
    scope_drop_offers(scope);
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {
    {"run_script", (PyCFunction)run_script, METH_VARARGS, NULL},
    {"drop_early_calls", (PyCFunction)drop_early_calls, METH_NOARGS, NULL},
    {0},
};

PyTypeObject scope_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Scope",
    .tp_basicsize = sizeof(Scope),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = (destructor)scope_free,
    .tp_methods = methods,
};

static void count_fork(void)
{
    forks++;
}

bool scope_init(PyObject *module)
{
    pthread_atfork(NULL, NULL, count_fork);
    asyncio_name = PyUnicode_InternFromString("asyncio");
    current_variable = PyContextVar_New("atonce", NULL);
    return asyncio_name && PyModule_AddObjectRef(module, "current", current_variable) == 0 &&
           PyModule_AddType(module, &scope_type) == 0;
}
