#include "frontends/python/ahead/guard/events.h"

#include <glib.h>

#include "frontends/python/exceptions.h"

static _Thread_local Listener *listening;

#if PY_VERSION_HEX < 0x030C0000

static int trace(PyObject *unused G_GNUC_UNUSED, PyFrameObject *frame, int event, PyObject *argument G_GNUC_UNUSED)
{
    static _Thread_local struct {
        const PyFrameObject *frame;
        int offset;
    } last;
    int offset = PyFrame_GetLasti(frame);
    bool has_looped = event == PyTrace_LINE && frame == last.frame && offset <= last.offset;
    last.frame = frame;
    last.offset = event == PyTrace_LINE ? offset : -1;
    if (event != PyTrace_CALL)
        return !has_looped || listening(NULL) ? 0 : -1;
    PyObject *code = (PyObject *)PyFrame_GetCode(frame);
    Py_DECREF(code); // the frame holds it
    return listening(code) ? 0 : -1;
}

static bool subscribe(void)
{
    PyThreadState_Get()->c_tracefunc = trace;
    return true;
}

static void unsubscribe(void)
{
    PyThreadState *thread = PyThreadState_Get();
    if (thread->c_tracefunc == trace)
        thread->c_tracefunc = NULL;
}

#else

// Switching `sys.monitoring` on or off makes every thread rewrite the code that it runs next. So it stays on after a
// scan, until the program has caused this many events.
enum { IDLE_EVENTS = 20 * 1000 };

static PyObject *monitoring;
static int tool = -1;
static unsigned scans, idle_events;

static bool succeeded(PyObject *result)
{
    Py_XDECREF(result);
    return result != NULL;
}

static PyObject *tell(PyObject *code)
{
    if (listening)
        return listening(code) ? Py_NewRef(Py_None) : NULL;
    if (scans == 0 && tool >= 0 && ++idle_events > IDLE_EVENTS) {
        if (!succeeded(PyObject_CallMethod(monitoring, "set_events", "ii", tool, 0)) ||
            !succeeded(PyObject_CallMethod(monitoring, "free_tool_id", "i", tool)))
            exception_discard();
        tool = -1;
    }
    Py_RETURN_NONE;
}

static PyObject *on_entry(PyObject *unused G_GNUC_UNUSED, PyObject *const *arguments, Py_ssize_t count)
{
    return tell(count > 0 && PyCode_Check(arguments[0]) ? arguments[0] : NULL);
}

static PyObject *on_jump(PyObject *unused G_GNUC_UNUSED, PyObject *const *arguments, Py_ssize_t count)
{
    bool is_forward = count == 3 && PyObject_RichCompareBool(arguments[1], arguments[2], Py_LT) == 1;
    return is_forward ? Py_NewRef(Py_None) : tell(NULL);
}

// Returns the event's bit, or 0 with the exception set.
static long set_callback(int id, const char *event, PyMethodDef *definition)
{
    PyObject *events = PyObject_GetAttrString(monitoring, "events");
    PyObject *bit = events ? PyObject_GetAttrString(events, event) : NULL;
    bool is_set = bit && succeeded(PyObject_CallMethod(monitoring, "register_callback", "iON", id, bit,
                                                       PyCFunction_New(definition, NULL)));
    long result = is_set ? PyLong_AsLong(bit) : 0;
    Py_XDECREF(bit);
    Py_XDECREF(events);
    return result;
}

static bool take_tool(int id)
{
    static PyMethodDef entry = {"on_entry", _PyCFunction_CAST(on_entry), METH_FASTCALL, NULL},
                       jump = {"on_jump", _PyCFunction_CAST(on_jump), METH_FASTCALL, NULL};
    if (!succeeded(PyObject_CallMethod(monitoring, "use_tool_id", "is", id, "atonce's scout")))
        return false;
    long starts = set_callback(id, "PY_START", &entry);
    long resumes = starts ? set_callback(id, "PY_RESUME", &entry) : 0;
    long jumps = resumes ? set_callback(id, "JUMP", &jump) : 0;
    if (jumps && succeeded(PyObject_CallMethod(monitoring, "set_events", "il", id, starts | resumes | jumps)))
        tool = id;
    return tool >= 0;
}

static bool subscribe(void)
{
    enum { OPTIMIZER_TOOL = 5, UNASSIGNED_TOOL = 3 }; // a program that wants a tool is less likely to ask for the first
    scans++;
    idle_events = 0;
    if (tool >= 0)
        return true;
    if (!monitoring && !(monitoring = Py_XNewRef(PySys_GetObject("monitoring")))) {
        PyErr_SetString(PyExc_RuntimeError, "sys.monitoring is missing");
        return false;
    }
    if (take_tool(OPTIMIZER_TOOL))
        return true;
    exception_discard();
    return take_tool(UNASSIGNED_TOOL);
}

static void unsubscribe(void)
{
    scans--;
}

#endif

// Makes the interpreter look at the thread's hooks again, which it does whenever it leaves one.
static void refresh(PyThreadState *thread)
{
    PyThreadState_EnterTracing(thread);
    PyThreadState_LeaveTracing(thread);
}

bool events_begin(Events *events, Listener *listener)
{
    PyThreadState *thread = PyThreadState_Get();
    *events = (Events){listening,          thread->c_tracefunc,  thread->c_profilefunc,
                       thread->c_traceobj, thread->c_profileobj, thread->tracing};
    thread->c_tracefunc = thread->c_profilefunc = NULL;
    thread->c_traceobj = thread->c_profileobj = NULL;
    thread->tracing = 0; // the call may have been typed at a debugger's prompt
    listening = listener;
    bool is_watched = subscribe();
    refresh(thread);
    return is_watched;
}

// A hook that was set during the scan stays: a signal's handler may have started a debugger.
static void put_back(Py_tracefunc *hook, PyObject **object, Py_tracefunc former_hook, PyObject *former_object)
{
    if (*hook) {
        Py_XDECREF(former_object);
        return;
    }
    *hook = former_hook;
    Py_XSETREF(*object, former_object);
}

void events_end(Events *events)
{
    PyThreadState *thread = PyThreadState_Get();
    unsubscribe();
    listening = events->outer;
    put_back(&thread->c_tracefunc, &thread->c_traceobj, events->tracer, events->tracer_object);
    put_back(&thread->c_profilefunc, &thread->c_profileobj, events->profiler, events->profiler_object);
    thread->tracing = events->tracing;
    refresh(thread);
}
