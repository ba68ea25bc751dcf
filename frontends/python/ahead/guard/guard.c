#include "frontends/python/ahead/guard/guard.h"

#include <glib.h>

#include "frontends/python/ahead/frames/intruders.h"
#include "frontends/python/ahead/guard/alarm.h"
#include "frontends/python/ahead/guard/events.h"
#include "frontends/python/calls/annotated.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/layout.h"

// What `verdict_on` in atonce.library._code says of a function.
typedef enum {
    VERDICT_NONE,
    VERDICT_FREE,
    VERDICT_FORBIDDEN,
    VERDICT_TRUSTED, // it may be entered, and so may all that it calls
    VERDICT_IMPORTS,
} EntryVerdict;

// An item that is in one of Python's own lists for the length of a scan.
typedef struct {
    PyObject *list, *item;
} Guest;

struct Guard {
    Guard *outer;         // of the scan that this one has interrupted, or NULL
    PyFrameObject *base;  // the program's innermost frame; any inside it is the scout's doing
    GHashTable *verdicts; // by code object
    Events events;
    Guest filter, before_collection, after_collection;
    PyObject *context; // the context variables for armed code, or NULL for the program's
    bool is_armed, is_collecting, has_tried_alarm, has_alarm;
    bool had_registry; // the program's module had a `__warningregistry__`, which any attempt to warn makes

    Allowance allowance;
    uint64_t effort;
    Refusal refusal;
    PyObject *function;
};

static _Thread_local Guard *current;
static PyObject *refused, *warning_filter, *collection_begins, *collection_ends, *warnings, *collection_callbacks;

// Finding out whose code is running.

static EntryVerdict ask_verdict(Guard *guard, PyObject *function)
{
    bool was_armed = guard->is_armed;
    guard->is_armed = false;
    PyObject *answer = package_call("atonce.library._lookup", "verdict_of", "(O)", function);
    guard->is_armed = was_armed;
    EntryVerdict verdict = answer ? (EntryVerdict)PyLong_AsLong(answer) : VERDICT_FORBIDDEN;
    Py_XDECREF(answer);
    exception_discard();
    return verdict;
}

static EntryVerdict verdict_on(Guard *guard, PyFrameObject *frame)
{
    EntryVerdict verdict = GPOINTER_TO_INT(g_hash_table_lookup(guard->verdicts, code_of(frame)));
    if (verdict == VERDICT_NONE) {
        verdict = ask_verdict(guard, layout_function(frame));
        g_hash_table_insert(guard->verdicts, PyFrame_GetCode(frame), GINT_TO_POINTER(verdict));
    }
    return verdict;
}

// What the frames between the program's and the running one say.
typedef struct {
    unsigned count;
    bool is_programs, is_trusted, is_importing;
} Callers;

static bool imports_atonce(PyFrameObject *frame)
{
    static PyObject *parameter;
    if (!parameter && !(parameter = PyUnicode_InternFromString("name")))
        return false;
    PyObject *name = layout_value(frame, parameter);
    const char *text = name && PyUnicode_CheckExact(name) ? PyUnicode_AsUTF8(name) : NULL;
    exception_discard();
    return text && g_str_has_prefix(text, "atonce.");
}

static Callers survey(Guard *guard)
{
    Callers stack = {.is_programs = guard->is_collecting, .is_trusted = guard->allowance.is_trusted};
    PyFrameObject *frame = (PyFrameObject *)Py_XNewRef(PyEval_GetFrame());
    while (frame && frame != guard->base && !stack.is_programs) {
        EntryVerdict verdict = verdict_on(guard, frame);
        stack.count++;
        stack.is_programs = is_intruder(frame, NULL);
        stack.is_importing |= verdict == VERDICT_IMPORTS;
        // The scout's own modules have to pass the user's import hooks, like any other.
        stack.is_trusted |= verdict == VERDICT_TRUSTED || (verdict == VERDICT_IMPORTS && imports_atonce(frame));
        Py_SETREF(frame, PyFrame_GetBack(frame));
    }
    Py_XDECREF(frame);
    return stack;
}

// Refusals.

static bool refuse(Guard *guard, Refusal refusal, PyObject *function)
{
    if (guard->refusal == REFUSED_NOTHING || (function && !guard->function)) {
        guard->refusal = refusal;
        guard->function = Py_XNewRef(function);
    }
    PyErr_SetNone(refused);
    return false;
}

// Aborts code that has computed for too long. An import runs to its end, since the program might see a module that was
// left half loaded.
static bool refuse_effort(Guard *guard)
{
    Callers stack = survey(guard);
    bool is_spared = stack.is_programs || stack.is_importing;
    // What the library does to clean up must not be aborted in turn.
    guard->allowance.effort = guard->effort + MIN(guard->allowance.effort, 1000U);
    return is_spared || refuse(guard, REFUSED_EFFORT, NULL);
}

static bool cleans_up(PyObject *code)
{
    return code && PyUnicode_CompareWithASCIIString(((PyCodeObject *)code)->co_name, "__exit__") == 0;
}

static bool on_event(PyObject *code)
{
    Guard *guard = current;
    if (!guard->is_armed)
        return true;
    if (guard->has_alarm)
        alarm_wind(guard->allowance.ticks);
    if (code && GPOINTER_TO_INT(g_hash_table_lookup(guard->verdicts, code)) != VERDICT_FREE) {
        PyFrameObject *frame = PyEval_GetFrame();
        if (frame && verdict_on(guard, frame) == VERDICT_FORBIDDEN) {
            Callers stack = survey(guard);
            if (!stack.is_programs && !stack.is_trusted)
                return refuse(guard, REFUSED_CODE, layout_function(frame));
        }
    }
    return ++guard->effort <= guard->allowance.effort || cleans_up(code) || refuse_effort(guard);
}

static bool on_annotated_call(Annotated *function)
{
    Guard *guard = current;
    return !guard || !guard->is_armed || survey(guard).is_programs || refuse(guard, REFUSED_CODE, (PyObject *)function);
}

static PyObject *on_alarm(PyObject *self G_GNUC_UNUSED, PyObject *arguments G_GNUC_UNUSED)
{
    Guard *guard = current;
    if (!guard || !guard->is_armed || !guard->allowance.ticks)
        Py_RETURN_NONE;
    guard->effort = MAX(guard->effort, guard->allowance.effort);
    alarm_wind(guard->allowance.ticks);
    return refuse_effort(guard) ? Py_NewRef(Py_None) : NULL;
}

// The `match` of a filter whose action is to ignore. The function that the scout called may go on after its own
// warning, which the program will give when it gets there. Further in, the result might be cached, as a compiled
// pattern is, and then the program would not warn.
static PyObject *on_warning(PyObject *self G_GNUC_UNUSED, PyObject *text G_GNUC_UNUSED)
{
    Guard *guard = current;
    if (!guard || !guard->is_armed)
        Py_RETURN_FALSE;
    Callers stack = survey(guard);
    if (stack.is_programs)
        Py_RETURN_FALSE;
    if (guard->base && !guard->had_registry) {
        PyObject *globals = PyFrame_GetGlobals(guard->base);
        if (PyDict_DelItemString(globals, "__warningregistry__") < 0)
            exception_discard();
        Py_DECREF(globals);
    }
    if (stack.count <= 1 || guard->refusal != REFUSED_NOTHING)
        Py_RETURN_TRUE;
    refuse(guard, REFUSED_WARNING, NULL);
    return NULL;
}

// One callback comes before the program's own and one after them. `phase` is the one that it attends to.
static PyObject *on_collection(PyObject *phase, PyObject *const *arguments, Py_ssize_t count)
{
    if (current && count > 0 && PyObject_RichCompareBool(phase, arguments[0], Py_EQ) == 1)
        current->is_collecting = PyUnicode_CompareWithASCIIString(phase, "start") == 0;
    Py_RETURN_NONE;
}

// Opening and closing.

static PyObject *collection_callback(const char *phase)
{
    static PyMethodDef definition = {"on_collection", _PyCFunction_CAST(on_collection), METH_FASTCALL, NULL};
    PyObject *text = PyUnicode_FromString(phase);
    PyObject *callback = text ? PyCFunction_New(&definition, text) : NULL;
    Py_XDECREF(text);
    return callback;
}

static PyObject *new_warning_filter(void)
{
    static PyMethodDef methods[] = {{"match", on_warning, METH_O, NULL}, {0}};
    PyObject *pattern = PyModule_New("atonce's scout");
    if (pattern && PyModule_AddFunctions(pattern, methods) < 0)
        Py_CLEAR(pattern);
    return pattern ? Py_BuildValue("(sNOOi)", "ignore", pattern, PyExc_Warning, Py_None, 0) : NULL;
}

static bool make_hooks(void)
{
    if (refused)
        return true;
    annotated_gate = on_annotated_call;
    return (warnings = own_import("warnings")) && (collection_callbacks = package_attribute("gc", "callbacks")) &&
           (warning_filter = new_warning_filter()) && (collection_begins = collection_callback("start")) &&
           (collection_ends = collection_callback("stop")) &&
           (refused = PyErr_NewException("atonce.Refused", PyExc_BaseException, NULL));
}

// Inserts `item` into one of Python's lists until the scan ends. Steals `list`, which is NULL if there is an exception.
static bool lodge(Guest *guest, PyObject *list, Py_ssize_t index, PyObject *item)
{
    *guest = (Guest){list, item};
    if (list && PyList_Insert(list, index, item) < 0)
        Py_CLEAR(guest->list);
    return guest->list != NULL;
}

static void evict(Guest *guest)
{
    Py_ssize_t index = guest->list ? PyList_GET_SIZE(guest->list) : 0;
    while (index-- > 0 && PyList_GET_ITEM(guest->list, index) != guest->item)
        continue;
    if (index >= 0 && PyList_SetSlice(guest->list, index, index + 1, NULL) < 0)
        exception_discard();
    Py_CLEAR(guest->list);
}

static PyObject *warning_filters(void)
{
#if PY_VERSION_HEX >= 0x030E0000
    return PyObject_CallMethod(warnings, "_get_filters", NULL);
#else
    return PyObject_GetAttrString(warnings, "filters");
#endif
}

static bool copy_context(Guard *guard)
{
    if (!PyDict_GetItemString(PyImport_GetModuleDict(), "_decimal"))
        return true;
    if (!(guard->context = PyContext_CopyCurrent()) || PyContext_Enter(guard->context) < 0)
        return false;
    PyObject *real = package_call("_decimal", "getcontext", "()");
    PyObject *done =
        real ? package_call("_decimal", "setcontext", "(N)", PyObject_CallMethod(real, "copy", NULL)) : NULL;
    Py_XDECREF(real);
    Py_XDECREF(done);
    return PyContext_Exit(guard->context) == 0 && done;
}

// The guard cannot see an audit hook run, and nearly all that the scout does would call it.
static bool has_users_audit_hook(Guard *guard)
{
    PyObject *hooks = layout_audit_hooks();
    for (Py_ssize_t i = 0; hooks && i < PyList_GET_SIZE(hooks); i++)
        if (ask_verdict(guard, PyList_GET_ITEM(hooks, i)) == VERDICT_FORBIDDEN)
            return true;
    return false;
}

Guard *guard_open(const char **obstacle)
{
    Guard *guard = g_new0(Guard, 1);
    guard->outer = current;
    guard->base = (PyFrameObject *)Py_XNewRef(PyEval_GetFrame());
    guard->verdicts = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, NULL);
    guard->had_registry = guard->base && PyDict_GetItemString(PyEval_GetGlobals(), "__warningregistry__");
    current = guard;

    // Reading the table takes three times as long once the thread is watched, and the first calls wait for it.
    PyObject *table = package_call("atonce.library._lookup", "read_new_sections", "()");
    Py_XDECREF(table);
    bool has_hooks = table && make_hooks();
    PyObject *failure = exception_take();
    bool is_watched = events_begin(&guard->events, on_event);
    exception_restore(failure);
    bool is_ready = has_hooks && is_watched && lodge(&guard->filter, warning_filters(), 0, warning_filter) &&
                    lodge(&guard->before_collection, Py_NewRef(collection_callbacks), 0, collection_begins) &&
                    lodge(&guard->after_collection, Py_NewRef(collection_callbacks), PY_SSIZE_T_MAX, collection_ends) &&
                    copy_context(guard);
    exception_discard();
    *obstacle = !is_watched                   ? "other tools of sys.monitoring"
                : !is_ready                   ? "a failure of the scout"
                : has_users_audit_hook(guard) ? "an audit hook"
                                              : NULL;
    return guard;
}

void guard_close(Guard *guard)
{
    guard_arm(guard, false);
    if (guard->has_alarm)
        alarm_stop();
    evict(&guard->filter);
    evict(&guard->before_collection);
    evict(&guard->after_collection);
    events_end(&guard->events);
    current = guard->outer;
    g_hash_table_unref(guard->verdicts);
    Py_XDECREF(guard->base);
    Py_XDECREF(guard->context);
    Py_XDECREF(guard->function);
    g_free(guard);
}

bool guard_arm(Guard *guard, bool armed)
{
    bool was_armed = guard->is_armed;
    guard->is_armed = armed;
    if (guard->context && armed != was_armed && (armed ? PyContext_Enter : PyContext_Exit)(guard->context) < 0)
        exception_discard();
    return was_armed;
}

uint64_t guard_allow(Guard *guard, Allowance allowance)
{
    static PyMethodDef handler = {"on_alarm", on_alarm, METH_VARARGS, NULL};
    uint64_t spent = guard->effort;
    guard->effort = 0;
    guard->allowance = allowance;
    if (allowance.ticks && !guard->has_tried_alarm) {
        guard->has_tried_alarm = true;
        guard->has_alarm = alarm_start(&handler);
    }
    if (guard->has_alarm)
        alarm_wind(allowance.ticks);
    return spent;
}

bool guard_has_refused(const Guard *guard)
{
    return guard->refusal != REFUSED_NOTHING;
}

Refusal guard_take_refusal(Guard *guard, PyObject **function)
{
    if (PyErr_Occurred() && PyErr_ExceptionMatches(refused))
        PyErr_Clear();
    exception_discard();
    Refusal refusal = guard->refusal;
    guard->refusal = REFUSED_NOTHING;
    *function = g_steal_pointer(&guard->function);
    return refusal;
}
