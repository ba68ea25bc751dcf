#include "frontends/python/objects/reads/watch.h"

#include <glib.h>
#include <pthread.h>
#include <structmember.h>

#include "frontends/python/exceptions.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/layout.h"
#include "frontends/python/objects/reads/private.h"
#include "frontends/python/objects/state.h"

#if PY_VERSION_HEX < 0x030C0000
#define PyUnstable_Code_GetExtra _PyCode_GetExtra
#define PyUnstable_Code_SetExtra _PyCode_SetExtra
#define PyUnstable_Eval_RequestCodeExtraIndex _PyEval_RequestCodeExtraIndex
#endif

enum { ALLOWANCE = 200 * 1000, COST_OF_LOOK_UP = 100 };

static Py_ssize_t note_index;
static PyObject *watch_variable, *slots_name;
static PyObject *spread; // a list of the watches whose calls have handed work to other threads
static size_t running;
static bool has_watched; // since the sheets in use were last checked
static struct {
    uint64_t number;
    size_t waiters, awaiters;
} waits;
static _Thread_local bool is_reporting; // set while atonce._objects.reads runs, which is not to be watched

PyObject *note_on(PyCodeObject *code)
{
    void *note = NULL;
    PyUnstable_Code_GetExtra((PyObject *)code, note_index, &note);
    return note;
}

PyObject *watch_current(void)
{
    PyObject *watch = NULL;
    if (running > 0 && !is_reporting)
        PyContextVar_Get(watch_variable, NULL, &watch);
    Py_XDECREF(watch); // the context holds it
    return watch;
}

size_t watches_running(void)
{
    return running;
}

// Calls a method of the watch. Its failure must not become the call's, so the watch is only marked as broken.
static void report(Watch *watch, const char *method, const char *format, ...)
{
    PyObject *earlier = exception_take();
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *function = arguments ? PyObject_GetAttrString((PyObject *)watch, method) : NULL;
    bool was_reporting = is_reporting;
    is_reporting = true;
    PyObject *done = function ? PyObject_Call(function, arguments, NULL) : NULL;
    is_reporting = was_reporting;
    watch->is_broken = watch->is_broken || !done;
    Py_XDECREF(done);
    Py_XDECREF(function);
    Py_XDECREF(arguments);
    exception_discard();
    exception_restore(earlier);
}

void watch_tell(PyObject *watch, const char *method)
{
    report((Watch *)watch, method, "()");
}

void watch_stop_observing(Watch *watch)
{
    report(watch, "stop_observing", "()");
}

PyObject *watch_see_start(Watch *watch, PyCodeObject *code)
{
    PyObject *note = note_on(code);
    if (!watch->is_broken && (!note || PySet_Contains(watch->entered, note) != 1))
        report(watch, "enter", "(O)", PyEval_GetFrame());
    return note_on(code);
}

bool watch_traces(const Watch *watch, PyObject *note)
{
    return note && watch->allowance > 0 && PySet_GET_SIZE(watch->traced) > 0 &&
           PySet_Contains(watch->traced, note) == 1;
}

// The key's slot is read only if the slot beside it holds a container that the watch asked for. That shows that the
// operands lie where the analysis of the bytecode says.
static void see_look_up(Watch *watch, PyObject *usage, int offset, PyObject *slots)
{
    PyFrameObject *frame = PyEval_GetFrame();
    PyObject *address = PyLong_FromVoidPtr(layout_stack_slot(frame, (int)PyLong_AsLong(PyTuple_GET_ITEM(slots, 0))));
    if (address && PySet_Contains(watch->containers, address) == 1) {
        PyObject *key = layout_stack_slot(frame, (int)PyLong_AsLong(PyTuple_GET_ITEM(slots, 1)));
        watch->allowance -= COST_OF_LOOK_UP;
        report(watch, "look_up", "(OiOO)", usage, offset, address, key ? key : Py_None);
    }
    Py_XDECREF(address);
}

bool watch_see_instruction(Watch *watch, PyObject *usage, int offset)
{
    PyObject *table = PyObject_GetAttr(usage, slots_name);
    PyObject *number = PyLong_FromLong(offset);
    PyObject *slots = table && number ? PyDict_GetItem(table, number) : NULL;
    if (watch && watch_traces(watch, usage)) {
        if (slots)
            see_look_up(watch, usage, offset, slots);
        if (--watch->allowance <= 0)
            watch_stop_observing(watch);
    }
    Py_XDECREF(number);
    Py_XDECREF(table);
    exception_discard();
    return slots != NULL;
}

static bool is_of_interest(const char *event)
{
    static const char *const events[] = {
        "open",      "os.listdir", "os.scandir",       "os.mkdir",        "os.remove",
        "os.rename", "os.system",  "subprocess.Popen", "sqlite3.connect", NULL,
    };
    return (event[0] == 'o' || event[0] == 's') && g_strv_contains(events, event);
}

// What an unwatched thread opens is put down to every call that has handed work to other threads.
static int audit(const char *event, PyObject *arguments, G_GNUC_UNUSED void *unused)
{
    if (running == 0 || is_reporting || !is_of_interest(event))
        return 0;
    Watch *watch = (Watch *)watch_current();
    if (watch) {
        report(watch, "audit", "(sOO)", event, arguments, Py_True);
        return 0;
    }
    // A report lets other threads run, and a call that ends meanwhile leaves the list.
    PyObject *watches = PyList_AsTuple(spread);
    if (!watches)
        return -1;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(watches); i++)
        report((Watch *)PyTuple_GET_ITEM(watches, i), "audit", "(sOO)", event, arguments, Py_False);
    Py_DECREF(watches);
    return 0;
}

// What `watch_end` needs.
enum { BEGUN_WATCH, BEGUN_TOKEN, BEGUN_THREAD };

PyObject *watch_begin(PyObject *given)
{
    static bool audits;
    Watch *watch = (Watch *)(given ? given : watch_current());
    if (!watch)
        return NULL;
    PyObject *earlier = exception_take();
    audits = audits || PySys_AddAuditHook(audit, NULL) == 0;
    PyObject *token = given ? PyContextVar_Set(watch_variable, given) : Py_NewRef(Py_None);
    PyObject *begun = token ? Py_BuildValue("(ONk)", watch, token, PyThread_get_thread_ident()) : NULL;
    watch->is_broken = watch->is_broken || !begun || !audits;
    running += begun != NULL;
    has_watched = true;
    if (begun && !(hooks_attach() && layout_is_known()))
        watch_stop_observing(watch);
    exception_discard();
    exception_restore(earlier);
    return begun;
}

// The answer has been paid for, so a signal's handler that raises here must not keep it from the store.
static void finish(Watch *watch)
{
    bool was_reporting = is_reporting;
    is_reporting = true;
    PyObject *done = package_insist(READS_PACKAGE, "finish", "(O)", watch);
    is_reporting = was_reporting;
    watch->is_broken = watch->is_broken || !done;
    Py_XDECREF(done);
    exception_discard();
}

PyObject *watch_of(PyObject *begun)
{
    return begun && PyTuple_GET_ITEM(begun, BEGUN_TOKEN) != Py_None ? PyTuple_GET_ITEM(begun, BEGUN_WATCH) : NULL;
}

void watch_end(PyObject *begun)
{
    if (!begun)
        return;
    PyObject *earlier = exception_take();
    Watch *watch = (Watch *)PyTuple_GET_ITEM(begun, BEGUN_WATCH);
    // A coroutine that is never finished is closed by whichever thread collects it.
    bool is_own_thread = PyLong_AsUnsignedLong(PyTuple_GET_ITEM(begun, BEGUN_THREAD)) == PyThread_get_thread_ident();
    if (is_own_thread && !hooks_detach())
        watch_stop_observing(watch);
    if (watch_of(begun)) {
        finish(watch);
        PyContextVar_Reset(watch_variable, PyTuple_GET_ITEM(begun, BEGUN_TOKEN));
    }
    running--;
    Py_DECREF(begun);
    exception_discard();
    exception_restore(earlier);
}

static void tell_package(const char *function)
{
    PyObject *earlier = exception_take();
    bool was_reporting = is_reporting;
    is_reporting = true;
    Py_XDECREF(package_insist(READS_PACKAGE, function, "()"));
    is_reporting = was_reporting;
    exception_report(NULL);
    exception_restore(earlier);
}

void watch_begin_wait(bool is_awaited)
{
    waits.number++;
    waits.waiters++;
    waits.awaiters += is_awaited;
    if (running > 0)
        tell_package("check_in_use");
}

void watch_end_wait(bool is_awaited)
{
    if (has_watched)
        tell_package("check_in_use");
    has_watched = running > 0;
    waits.number++;
    waits.waiters -= waits.waiters > 0;
    waits.awaiters -= is_awaited && waits.awaiters > 0;
}

// The threads that waited are not in a forked child.
static void forget_waits(void)
{
    waits.waiters = waits.awaiters = 0;
}

void watch_forget(void)
{
    states_forget();
    if (running == 0 && PyDict_GetItemString(PyImport_GetModuleDict(), READS_PACKAGE))
        tell_package("forget");
}

static PyObject *current_wait(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    return PyLong_FromUnsignedLongLong(waits.waiters > 0 ? waits.number : 0);
}

static PyObject *is_awaiting(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    return PyBool_FromLong(waits.awaiters > 0);
}

static PyObject *count_running(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    return PyLong_FromSize_t(running);
}

static PyObject *watch_new(PyTypeObject *type, G_GNUC_UNUSED PyObject *arguments, G_GNUC_UNUSED PyObject *keywords)
{
    Watch *watch = (Watch *)type->tp_alloc(type, 0);
    if (!watch)
        return NULL;
    watch->allowance = ALLOWANCE;
    PyObject **sets[] = {&watch->entered, &watch->traced, &watch->containers};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        if (!(*sets[i] = PySet_New(NULL))) {
            Py_DECREF(watch);
            return NULL;
        }
    return (PyObject *)watch;
}

static void watch_free(Watch *watch)
{
    Py_XDECREF(watch->entered);
    Py_XDECREF(watch->traced);
    Py_XDECREF(watch->containers);
    Py_TYPE(watch)->tp_free(watch);
}

static PyMemberDef members[] = {
    {"entered", T_OBJECT, offsetof(Watch, entered), READONLY, NULL},
    {"traced", T_OBJECT, offsetof(Watch, traced), READONLY, NULL},
    {"containers", T_OBJECT, offsetof(Watch, containers), READONLY, NULL},
    {"is_resting", T_BOOL, offsetof(Watch, is_resting), 0, NULL},
    {"is_broken", T_BOOL, offsetof(Watch, is_broken), 0, NULL},
    {0},
};

static PyTypeObject watch_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Watch",
    .tp_basicsize = sizeof(Watch),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .tp_new = watch_new,
    .tp_dealloc = (destructor)watch_free,
    .tp_members = members,
};

static PyObject *get_note(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    PyCodeObject *code;
    if (!PyArg_ParseTuple(arguments, "O!", &PyCode_Type, &code))
        return NULL;
    return Py_NewRef(note_on(code) ? note_on(code) : Py_None);
}

static PyObject *set_note(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    PyObject *code, *note;
    if (!PyArg_ParseTuple(arguments, "O!O", &PyCode_Type, &code, &note))
        return NULL;
    PyObject *earlier = note_on((PyCodeObject *)code);
    if (earlier && earlier != Py_None)
        return Py_NewRef(earlier);
    if (PyUnstable_Code_SetExtra(code, note_index, note) < 0)
        return NULL;
    Py_INCREF(note); // for the code
    return Py_NewRef(note);
}

// atonce/_engine.pyi says what each does.
static PyMethodDef functions[] = {
    {"note_on", get_note, METH_VARARGS, NULL},
    {"set_note", set_note, METH_VARARGS, NULL},
    {"current_wait", current_wait, METH_NOARGS, NULL},
    {"is_awaiting", is_awaiting, METH_NOARGS, NULL},
    {"watches_running", count_running, METH_NOARGS, NULL},
    {0},
};

bool watch_init(PyObject *module)
{
    pthread_atfork(NULL, NULL, forget_waits);
    note_index = PyUnstable_Eval_RequestCodeExtraIndex((freefunc)Py_DecRef);
    return (watch_variable = PyContextVar_New("atonce.watch", NULL)) &&
           (slots_name = PyUnicode_InternFromString("slots")) && (spread = PyList_New(0)) &&
           PyModule_AddObjectRef(module, "spread_watches", spread) == 0 && PyModule_AddType(module, &watch_type) == 0 &&
           PyModule_AddFunctions(module, functions) == 0;
}
