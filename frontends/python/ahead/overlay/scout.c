#include "frontends/python/ahead/overlay/scout.h"

#include "frontends/python/ahead/overlay/library.h"
#include "frontends/python/ahead/overlay/overlay.h"
#include "frontends/python/ahead/overlay/paths.h"
#include "frontends/python/module.h"

enum {
    STEPS_BETWEEN_PAUSES = 8192,
    // A scan ends after so many steps without an annotated call. The second bound holds while the program must wait
    // anyway.
    IDLE_STEPS = 100 * 1000,
    IDLE_STEPS_WHILE_WAITING = 2 * 1000 * 1000,
    MOST_STEPS = 20 * 1000 * 1000,
    MOST_BYTES = 128 << 20,
};

void scout_open(Scout *scout)
{
    scout->frames = g_ptr_array_new();
    scout->descriptions = g_hash_table_new(NULL, NULL);
    scout->treatments = g_hash_table_new(NULL, NULL);
    scout->rounds = g_hash_table_new(NULL, NULL);
    scout->taken = g_hash_table_new(NULL, NULL);
    scout->barriers = g_hash_table_new(g_str_hash, g_str_equal);
    scout->doubtful = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    scout->arena = arena_new();
    scout->kept = g_ptr_array_new_with_free_func((GDestroyNotify)Py_DecRef);
    scout->next_pause = STEPS_BETWEEN_PAUSES;
    paths_open(scout);
    overlay_open(scout);

    const char *obstacle;
    scout->slow = g_hash_table_new(NULL, NULL);
    scout->guard = guard_open(&obstacle);
    guard_allow(scout->guard, USUAL_ALLOWANCE);
    if (obstacle)
        scout_stop(scout, obstacle);
}

void scout_close(Scout *scout)
{
    guard_close(scout->guard);
    g_hash_table_unref(scout->slow);
    paths_close(scout);
    overlay_close(scout);
    g_ptr_array_unref(scout->frames);
    g_hash_table_unref(scout->descriptions);
    g_hash_table_unref(scout->treatments);
    g_hash_table_unref(scout->rounds);
    g_hash_table_unref(scout->taken);
    g_hash_table_unref(scout->barriers);
    g_hash_table_unref(scout->doubtful);
    g_ptr_array_unref(scout->kept);
    arena_free(scout->arena);
}

static size_t size_of(PyObject *object)
{
    enum { HEADER = 64 };
    if (PyUnicode_CheckExact(object))
        return HEADER + PyUnicode_GET_LENGTH(object);
    if (PyBytes_CheckExact(object))
        return HEADER + PyBytes_GET_SIZE(object);
    if (PyList_CheckExact(object) || PyTuple_CheckExact(object))
        return HEADER + Py_SIZE(object) * sizeof(PyObject *);
    if (PyDict_CheckExact(object))
        return HEADER + PyDict_GET_SIZE(object) * 4 * sizeof(PyObject *);
    return HEADER + (PyAnySet_CheckExact(object) ? PySet_GET_SIZE(object) * 4 * sizeof(PyObject *) : 0);
}

static PyObject *interrupt(Scout *scout, PyObject *exception)
{
    Py_XSETREF(scout->interruption, exception);
    return scout_stop(scout, "a signal");
}

const Cause *scout_refusal(Scout *scout, PyObject **function)
{
    Refusal refusal = guard_take_refusal(scout->guard, function);
    if (refusal == REFUSED_EFFORT && scout->activation)
        g_hash_table_add(scout->slow, (void *)scout->activation->at);
    if (!*function)
        return scout_cause(scout, WAIT_UNKNOWN_CODE, refusal == REFUSED_EFFORT ? "a long computation" : "a warning");
    g_ptr_array_add(scout->kept, *function);
    const Annotated *annotated = annotated_from(*function);
    return scout_cause(scout, WAIT_UNKNOWN_CODE,
                       annotated ? annotated->external.name
                                 : name_text(((PyFunctionObject *)*function)->func_qualname));
}

PyObject *scout_keep(Scout *scout, PyObject *object)
{
    if (guard_has_refused(scout->guard)) {
        PyObject *function;
        const Cause *cause = scout_refusal(scout, &function);
        if (object) // the library caught the refusal
            g_ptr_array_add(scout->kept, object);
        return scout_stop(scout, cause->wait.detail);
    }
    if (object) {
        g_ptr_array_add(scout->kept, object);
        scout->bytes += Py_REFCNT(object) == 1 ? size_of(object) : 0;
        return object;
    }
    PyObject *exception = exception_take();
    if (!exception)
        return scout_stop(scout, "a failure of the scout");
    if (!PyErr_GivenExceptionMatches(exception, PyExc_Exception) || is_interruption(exception))
        return interrupt(scout, exception);
    g_ptr_array_add(scout->kept, exception);
    if (PyErr_GivenExceptionMatches(exception, PyExc_RecursionError) ||
        PyErr_GivenExceptionMatches(exception, PyExc_MemoryError))
        return scout_stop(scout, Py_TYPE(exception)->tp_name);
    return scout_raise(scout, exception);
}

PyObject *scout_need(Scout *scout, PyObject *object)
{
    if ((object = scout_keep(scout, object)) || scout_has_stopped(scout))
        return object;
    return scout_stop(scout, Py_TYPE(scout->carried)->tp_name);
}

PyObject *scout_hold(Scout *scout, PyObject *object)
{
    if (object)
        g_ptr_array_add(scout->kept, Py_NewRef(object));
    return object;
}

PyObject *scout_ask(Scout *scout, const char *function, PyObject *argument)
{
    bool was_armed = guard_arm(scout->guard, true);
    PyObject *answer = package_call(LIBRARY_MODULE, function, "(O)", argument);
    guard_arm(scout->guard, was_armed);
    return scout_need(scout, answer);
}

static bool pause_scan(Scout *scout)
{
    scout->next_pause = scout->steps + STEPS_BETWEEN_PAUSES;
    // Without the sleep this thread would take the lock straight back, and calls that have ended would queue for it.
    PyThreadState *thread = PyEval_SaveThread();
    g_usleep(1);
    PyEval_RestoreThread(thread);
    if (scout->scope->closed)
        return scout_stop(scout, "the end of the run");
    bool was_armed = guard_arm(scout->guard, false);
    bool is_calm = interruptions_check();
    guard_arm(scout->guard, was_armed);
    if (!is_calm)
        return interrupt(scout, exception_take());

    bool waiting = is_under_way_elsewhere(scout->awaited);
    if (scout->steps - scout->steps_at_call > (waiting ? IDLE_STEPS_WHILE_WAITING : IDLE_STEPS))
        return scout_stop(scout, "a long computation");
    return true;
}

bool scout_spend(Scout *scout, size_t steps)
{
    scout->steps += steps;
    if (scout->steps > MOST_STEPS || scout->bytes > MOST_BYTES)
        scout_stop_at_window(scout, "a long computation");
    return !scout_has_stopped(scout) && (scout->steps < scout->next_pause || pause_scan(scout));
}

PyObject *scout_jump(Scout *scout, const Landing *target, PyObject *value)
{
    scout->flow = scout_has_stopped(scout) ? FLOW_STOP : FLOW_JUMP;
    scout->target = target;
    scout->carried = value;
    return NULL;
}

PyObject *scout_raise(Scout *scout, PyObject *exception)
{
    if (PyExceptionClass_Check(exception))
        exception = scout_need(scout, PyObject_CallNoArgs(exception));
    scout->flow = scout_has_stopped(scout) ? FLOW_STOP : FLOW_RAISE;
    scout->carried = exception;
    return NULL;
}

PyObject *scout_stop(Scout *scout, const char *detail)
{
    if (!scout->stop) {
        scout->stop = scout_cause(scout, WAIT_UNKNOWN_CODE, detail);
        scout_await(scout, scout->stop);
        scout_await(scout, paths_cause(scout));
    }
    scout->flow = FLOW_STOP;
    return NULL;
}

PyObject *scout_stop_at_window(Scout *scout, const char *detail)
{
    scout_await(scout, &(Cause){.calls_before = scout->calls / 2});
    return scout_stop(scout, detail);
}

SourceLine scout_line(const Scout *scout)
{
    const Activation *activation = scout->activation;
    while (activation && (activation->is_library || !activation->at))
        activation = activation->caller;
    if (!activation)
        return scout->awaited->base.at;

    const BezoarScope *scope = activation->scope;
    while (!scope->code)
        scope = scope->parent;
    return source_line_of((PyCodeObject *)scope->code, activation->at->range.line);
}

Cause *scout_cause(Scout *scout, WaitCause kind, const char *detail)
{
    Cause *cause = ARENA_NEW(scout->arena, Cause, 1);
    cause->wait.cause = kind;
    cause->calls_before = scout->calls;
    cause->awaited = paths_cause(scout) ? paths_cause(scout)->awaited : NULL; // it may lie on an arm that is not taken
    scout->bytes += sizeof *cause;
    if (scout_explains(scout)) {
        cause->wait.at = scout_line(scout);
        bool is_own_helper = detail && scout->activation && g_str_has_prefix(detail, "atonce.library.");
        cause->wait.detail = g_intern_string(is_own_helper ? stand_in_name(scout) : detail);
    }
    return cause;
}

void scout_await(Scout *scout, const Cause *cause)
{
    if (cause)
        scout->launcher->await(scout, cause);
}

void scout_assume(Scout *scout, const Cause *cause)
{
    if (scout->guards == 0)
        return;
    scout_pass_effect(scout, cause, false);
    scout_await(scout, cause);
}

void scout_pass_effect(Scout *scout, const Cause *cause, bool anywhere)
{
    if (!scout->read_barrier && !scout->resource)
        scout->read_barrier = cause;
    if (!scout->world_change && anywhere)
        scout->world_change = cause;
}

PyObject *scout_interned(Scout *scout, PyObject *text)
{
    if (!scout->texts)
        scout->texts = scout_need(scout, PyDict_New());
    PyObject *first = scout->texts ? PyDict_SetDefault(scout->texts, text, text) : NULL;
    exception_discard();
    return first;
}

const char *name_text(PyObject *name)
{
    const char *text = PyUnicode_AsUTF8(name);
    exception_discard();
    return text ? text : "?";
}

PyObject *name_of(const char *literal)
{
    static GHashTable *names;
    if (!names)
        names = g_hash_table_new(NULL, NULL);
    PyObject *name = g_hash_table_lookup(names, literal);
    if (!name) {
        name = PyUnicode_InternFromString(literal);
        g_hash_table_insert(names, (void *)literal, name);
    }
    return name;
}
