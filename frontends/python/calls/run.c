// atonce._engine.Run: the options and the ledger of one run. What it is not given, it takes from the enclosing run.
#include "frontends/python/calls/private.h"

#include <signal.h>

#include "frontends/python/module.h"
#include "frontends/python/objects/reads/watch.h"
#include "frontends/python/sharing/sharing.h"

static PyTypeObject run_type;

static const char trace_capsule[] = "atonce.trace";

static Run *allocate(const Schedule *schedule, const LedgerOptions *options)
{
    static Limits default_limits; // finding them reads the system's files
    static PyObject *limit_reached;
    if (!limit_reached) {
        default_limits = limits_default();
        limit_reached = package_attribute("atonce._limits", "LimitReached");
    }
    Run *run = limit_reached ? (Run *)run_type.tp_alloc(&run_type, 0) : NULL;
    if (!run)
        return NULL;
    run->schedule = schedule;
    run->ledger = ledger_new(options);
    run->strategy = strategy_default(STRATEGY_LAZY);
    run->limits = default_limits;
    run->limit_error = Py_NewRef(limit_reached);
    return run;
}

Run *run_new(const Schedule *schedule)
{
    const Schedule *chosen = schedule ? schedule : schedule_named(NULL);
    Run *run =
        chosen && (schedule || catalog_install()) ? allocate(chosen, &(LedgerOptions){.max_calls = UNLIMITED}) : NULL;
    if (run)
        run->is_outermost = !schedule;
    return run;
}

static const Schedule *choose_schedule(const char *name)
{
    const Run *parent = scope_enclosing_run();
    return schedule_named(!name && parent ? parent->schedule->name : name);
}

static void inherit(Run *run, const Run *parent)
{
    run->has_strategy = parent->has_strategy;
    run->strategy = parent->strategy;
    run->share = g_strdupv(parent->share);
    run->limits = parent->limits;
    run->no_catalog = parent->no_catalog;
    run->store = Py_XNewRef(parent->store);
    run->spending = Py_XNewRef(parent->spending);
    run->has_budget = parent->has_budget;
    Py_SETREF(run->limit_error, Py_NewRef(parent->limit_error));
}

static bool set_strategy(Run *run, const char *name, PyObject *share)
{
    StrategyKind kind;
    GError *error = NULL;
    if (!strategy_parse(name, &kind, &error))
        return raise_error(error);
    run->has_strategy = true;
    run->strategy = strategy_default(kind);
    g_clear_pointer(&run->share, g_strfreev);
    if (!share || PyTuple_GET_SIZE(share) == 0)
        return true;

    run->share = g_new0(char *, PyTuple_GET_SIZE(share) + 1);
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(share); i++)
        if (!(run->share[i] = g_strdup(PyUnicode_AsUTF8(PyTuple_GET_ITEM(share, i)))))
            return false;
    return true;
}

// Sets each bound that the dict `bounds` names.
static bool set_bounds(Run *run, PyObject *bounds)
{
    const struct {
        const char *name;
        uint64_t *bound;
    } table[] = {
        {"depth", &run->strategy.depth},         {"max_level", &run->strategy.max_level},
        {"max_rules", &run->strategy.max_rules}, {"max_steps", &run->limits.steps},
        {"max_memory", &run->limits.memory},
    };
    for (size_t i = 0; bounds && i < G_N_ELEMENTS(table); i++) {
        PyObject *value = PyDict_GetItemString(bounds, table[i].name);
        if (value && !convert_bound(value, table[i].bound))
            return false;
    }
    run->limits.no_native |= bounds && PyDict_GetItemString(bounds, "no_native");
    return true;
}

static int convert_trace(PyObject *capsule, void *writer)
{
    if (capsule != Py_None)
        *(TraceWriter **)writer = PyCapsule_GetPointer(capsule, trace_capsule);
    return !PyErr_Occurred();
}

static void count_sharing(const Run *run)
{
    if (!run || !run->is_sharing)
        return;
    Counters counted = sharing_take_counters();
    ledger_add_counters(run->ledger, &counted);
}

static bool begin_sharing(Run *run, const Run *parent)
{
    if (!run->has_strategy || !run->schedule->lets_share ||
        (run->strategy.kind != STRATEGY_AUTO && run->strategy.kind != STRATEGY_MEMO))
        return true;
    count_sharing(parent);
    return run->is_sharing = sharing_begin(&run->strategy, &run->limits, run->limit_error);
}

static PyObject *construct(G_GNUC_UNUSED PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"schedule", "strategy", "share",       "store",   "trace",    "max_calls", "shuffle",
                            "no_merge", "bounds",   "limit_error", "catalog", "spending", NULL};
    const char *schedule_name = NULL, *strategy = NULL;
    PyObject *share = NULL, *store = Py_None, *bounds = NULL, *limit_error = Py_None, *catalog = Py_None,
             *spending = Py_None;
    int no_merge = 0;
    const Run *parent = scope_enclosing_run();
    LedgerOptions options = {.parent = parent ? parent->ledger : NULL, .max_calls = UNLIMITED};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|$zzO!OO&O&IpO!OOO", names, &schedule_name, &strategy,
                                     &PyTuple_Type, &share, &store, convert_trace, &options.trace, convert_bound,
                                     &options.max_calls, &options.shuffle, &no_merge, &PyDict_Type, &bounds,
                                     &limit_error, &catalog, &spending))
        return NULL;

    options.no_merge = no_merge;
    const Schedule *schedule = choose_schedule(schedule_name);
    Run *run = schedule ? allocate(schedule, &options) : NULL;
    if (!run)
        return NULL;
    if (parent)
        inherit(run, parent);
    run->is_outermost = !parent;
    run->owns_store = store != Py_None;
    if (run->owns_store)
        Py_XSETREF(run->store, Py_NewRef(store));
    if (limit_error != Py_None)
        Py_SETREF(run->limit_error, Py_NewRef(limit_error));
    if (catalog != Py_None)
        run->no_catalog = catalog == Py_False;
    if ((!run->no_catalog && !catalog_install()) || (strategy && !set_strategy(run, strategy, share)) ||
        !set_bounds(run, bounds) || !spending_open(run, spending)) {
        Py_DECREF(run);
        return NULL;
    }
    run->strategy.share = (const char *const *)run->share;
    run->limits.calls = options.max_calls;
    if (!begin_sharing(run, parent))
        Py_CLEAR(run);
    return (PyObject *)run;
}

// Another thread may be using its scope's state just now; that is released with the scope.
static void close_scopes(Run *run)
{
    for (Scope *scope; (scope = g_queue_peek_head(&run->scopes));) {
        Py_INCREF(scope);
        scope_close(scope);
        if (scope->thread == PyThread_get_thread_ident())
            scope_release_state(scope);
        Py_DECREF(scope);
    }
}

bool run_close(Run *run)
{
    if (run->closed)
        return true;
    run->closed = true;
    count_sharing(run);
    if (run->is_sharing)
        sharing_end();
    run->is_sharing = false;
    close_scopes(run);
    spending_close(run);
    GError *error = NULL;
    bool traced = ledger_close(run->ledger, &error);
    if (run->is_outermost)
        watch_forget();

    PyObject *stored = run->owns_store ? PyObject_CallMethod(run->store, "close", NULL) : Py_NewRef(Py_None);
    Py_XDECREF(stored);
    if (!traced) {
        exception_discard();
        raise_error(error);
    }
    return traced && stored;
}

static void run_free(Run *run)
{
    PyObject *earlier = exception_take();
    if (!run_close(run))
        exception_report(NULL);
    ledger_unref(run->ledger);
    g_strfreev(run->share);
    Py_XDECREF(run->store);
    Py_XDECREF(run->replies);
    Py_XDECREF(run->spending);
    Py_DECREF(run->limit_error);
    exception_restore(earlier);
    Py_TYPE(run)->tp_free(run);
}

static PyObject *close_run(Run *run, G_GNUC_UNUSED PyObject *unused)
{
    return run_close(run) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *new_scope(Run *run, PyObject *boundary)
{
    PyObject *outer = handle_running();
    Scope *scope = scope_new(run, PyFrame_Check(boundary) ? (PyFrameObject *)boundary : NULL, outer);
    Py_XDECREF(outer);
    return (PyObject *)scope;
}

static PyObject *counters_json(Run *run, G_GNUC_UNUSED PyObject *unused)
{
    count_sharing(run);
    Counters counters = ledger_counters(run->ledger);
    g_autofree char *json = counters_to_json(&counters);
    return PyUnicode_FromString(json);
}

static PyObject *tally(Run *run, G_GNUC_UNUSED PyObject *unused)
{
    Tally now = ledger_tally(run->ledger);
    Counters counters = ledger_counters(run->ledger);
    return Py_BuildValue("{sKsKsKsKsKsKsKsKsLsKsK}", "done", now.done, "in_flight", now.in_flight, "waiting",
                         now.waiting, "shared", now.shared, "failed", now.failed, "refused", now.refused, "free",
                         now.free, "overlapped", now.overlapped, "microseconds", (long long)now.busy, "made",
                         counters.calls, "wasted", counters.calls_wasted);
}

static PyMethodDef methods[] = {
    {"close", (PyCFunction)close_run, METH_NOARGS, NULL},
    {"scope", (PyCFunction)new_scope, METH_O, NULL},
    {"counters_json", (PyCFunction)counters_json, METH_NOARGS, NULL},
    {"tally", (PyCFunction)tally, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject run_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Run",
    .tp_basicsize = sizeof(Run),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = construct,
    .tp_dealloc = (destructor)run_free,
    .tp_methods = methods,
};

static void release_trace(PyObject *capsule)
{
    trace_writer_unref(PyCapsule_GetPointer(capsule, trace_capsule));
}

static PyObject *open_trace(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    const char *path, *program, *schedule_name;
    if (!PyArg_ParseTuple(arguments, "yyz", &path, &program, &schedule_name))
        return NULL;
    const Schedule *schedule = choose_schedule(schedule_name);
    if (!schedule)
        return NULL;
    GError *error = NULL;
    TraceWriter *writer = trace_writer_open(path, program, schedule->name, &error);
    return writer ? PyCapsule_New(writer, trace_capsule, release_trace) : raise_error(error);
}

// A negative status is a signal to end by. If that is blocked, the status is the one that a shell would show.
enum { STATUS_OF_SIGNAL = 128 };
static int final_status;

static void exit_with_final_status(void)
{
    if (final_status < 0 && signal(-final_status, SIG_DFL) != SIG_ERR)
        (void)raise(-final_status);
    exit(final_status < 0 ? STATUS_OF_SIGNAL - final_status : final_status);
}

static PyObject *set_exit_status(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    if (!PyArg_ParseTuple(arguments, "i", &final_status))
        return NULL;
    if (Py_AtExit(exit_with_final_status) < 0)
        return PyErr_Format(PyExc_RuntimeError, "there are too many exit functions");
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"open_trace", open_trace, METH_VARARGS, NULL},
    {"set_exit_status", set_exit_status, METH_VARARGS, NULL},
    {0},
};

bool run_init(PyObject *module)
{
    return PyModule_AddType(module, &run_type) == 0 && PyModule_AddFunctions(module, functions) == 0;
}
