// How the interpreter is made to tell a watch that code starts, and that a look-up is about to happen.
#include <glib.h>

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/layout.h"
#include "frontends/python/objects/reads/private.h"

#if PY_VERSION_HEX < 0x030C0000

enum { EVENTS_BEFORE_REST = 50 * 1000 };

// A debugger's or a coverage tool's trace function is left in place, and a profiler's function is called from ours.
static _Thread_local struct {
    unsigned attached, traced_frames, events;
    bool was_offered_rest;
    Py_tracefunc profiler;
} thread;

static int on_instruction(PyObject *unused, PyFrameObject *frame, int event, PyObject *argument);

static bool may_trace(void)
{
    Py_tracefunc tracer = PyThreadState_Get()->c_tracefunc;
    return !tracer || tracer == on_instruction;
}

// The profile function keeps CPython in its tracing mode, so setting the field is enough.
static void set_tracing(bool on)
{
    if (may_trace())
        PyThreadState_Get()->c_tracefunc = on ? on_instruction : NULL;
}

static int on_instruction(G_GNUC_UNUSED PyObject *unused, PyFrameObject *frame, int event,
                          G_GNUC_UNUSED PyObject *argument)
{
    PyObject *usage = event == PyTrace_OPCODE ? note_on(code_of(frame)) : NULL;
    if (usage && usage != Py_None)
        watch_see_instruction((Watch *)watch_current(), usage, PyFrame_GetLasti(frame));
    else if (event == PyTrace_LINE && thread.traced_frames == 0)
        set_tracing(false);
    return 0;
}

static bool is_traced(PyFrameObject *frame)
{
    PyObject *flag = PyObject_GetAttrString((PyObject *)frame, "f_trace_opcodes");
    Py_XDECREF(flag);
    return flag == Py_True;
}

static void set_traced(PyFrameObject *frame, bool traced)
{
    PyObject_SetAttrString((PyObject *)frame, "f_trace_opcodes", traced ? Py_True : Py_False);
    thread.traced_frames += traced ? 1 : -1;
}

static void on_start(PyFrameObject *frame)
{
    Watch *watch = (Watch *)watch_current();
    if (!watch || !watch_traces(watch, watch_see_start(watch, code_of(frame))))
        return;
    if (may_trace())
        set_traced(frame, true);
    else
        watch_stop_observing(watch);
}

static void set_profiler(Py_tracefunc profiler)
{
    PyObject *data = Py_XNewRef(PyThreadState_Get()->c_profileobj);
    PyEval_SetProfile(profiler, data);
    Py_XDECREF(data);
}

// The profile function makes Python code several times slower, so a long computation is let off it if it can be.
static void offer_rest(void)
{
    Watch *watch = thread.attached == 1 ? (Watch *)watch_current() : NULL;
    thread.was_offered_rest = true;
    if (!watch)
        return;
    watch_tell((PyObject *)watch, "rest");
    if (watch->is_resting) {
        set_tracing(false);
        set_profiler(thread.profiler);
    }
}

static int on_event(PyObject *data, PyFrameObject *frame, int event, PyObject *argument)
{
    PyCodeObject *code = code_of(frame);
    if (event == PyTrace_CALL && note_on(code) != Py_None)
        on_start(frame);
    else if (event == PyTrace_RETURN && thread.traced_frames > 0 && note_on(code) != Py_None && is_traced(frame))
        set_traced(frame, false);

    // After this event, early releases of 3.11 leave the height of a generator's stack where the collector reads it,
    // and the collector then follows stale pointers. Tracing one instruction clears it.
    bool resumes = event == PyTrace_CALL && (code->co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR));
    set_tracing(resumes || thread.traced_frames > 0);
    if (++thread.events >= EVENTS_BEFORE_REST && !resumes && !thread.was_offered_rest)
        offer_rest();
    return thread.profiler ? thread.profiler(data, frame, event, argument) : 0;
}

bool hooks_attach(void)
{
    const PyThreadState *state = PyThreadState_Get();
    if (thread.attached++ == 0) {
        thread.profiler = state->c_profilefunc;
        thread.events = 0;
        thread.was_offered_rest = false;
        set_profiler(on_event);
    }
    return state->c_profilefunc == on_event && !state->tracing;
}

bool hooks_detach(void)
{
    const PyThreadState *state = PyThreadState_Get();
    bool has_stayed = state->c_profilefunc == on_event && (thread.traced_frames == 0 || may_trace());
    if (--thread.attached > 0)
        return has_stayed;
    set_tracing(false);
    thread.traced_frames = 0;
    if (state->c_profilefunc == on_event)
        set_profiler(thread.profiler);
    return has_stayed;
}

#else

// Switching events on or off makes CPython instrument all code anew, so they stay on until the program has started
// many functions with no call being watched.
enum { TOOL = 4, START_EVENT = 1 << 0, INSTRUCTION_EVENT = 1 << 6, MOST_IDLE_STARTS = 20 * 1000 };

static PyObject *monitoring, *disable;
static bool is_on;
static unsigned idle_starts;

static bool succeeded(PyObject *result)
{
    Py_XDECREF(result);
    exception_discard();
    return result != NULL;
}

static void switch_starts(bool on)
{
    is_on = succeeded(PyObject_CallMethod(monitoring, "set_events", "ii", TOOL, on ? START_EVENT : 0)) && on;
}

static bool set_local_events(int tool, PyCodeObject *code, int events)
{
    return succeeded(PyObject_CallMethod(monitoring, "set_local_events", "iOi", tool, code, events));
}

// CPython forgets a code object's instruction events when a second tool first watches that code, as the scout's guard
// does. So a second tool is borrowed while they are switched on, and CPython keeps a record for several from the start.
static bool watch_instructions(PyCodeObject *code)
{
    PyObject *events = PyObject_CallMethod(monitoring, "get_local_events", "iO", TOOL, code);
    bool is_watched = events && PyLong_AsLong(events) == INSTRUCTION_EVENT;
    succeeded(events);
    for (int other = TOOL - 1; !is_watched && other >= 0; other--) {
        if (!succeeded(PyObject_CallMethod(monitoring, "use_tool_id", "is", other, "atonce")))
            continue;
        is_watched = set_local_events(other, code, START_EVENT) && set_local_events(TOOL, code, INSTRUCTION_EVENT);
        set_local_events(other, code, 0);
        succeeded(PyObject_CallMethod(monitoring, "free_tool_id", "i", other));
    }
    return is_watched;
}

static PyObject *on_start(G_GNUC_UNUSED PyObject *unused, PyObject *const *arguments, G_GNUC_UNUSED Py_ssize_t count)
{
    PyCodeObject *code = (PyCodeObject *)arguments[0];
    Watch *watch = (Watch *)watch_current();
    PyObject *note = note_on(code);
    if (watch && note != Py_None) {
        note = watch_see_start(watch, code);
        if (watch_traces(watch, note) && !watch_instructions(code))
            watch_stop_observing(watch);
    } else if (watches_running() == 0 && ++idle_starts > MOST_IDLE_STARTS) {
        switch_starts(false);
    }
    return Py_NewRef(note == Py_None ? disable : Py_None);
}

static PyObject *on_instruction(G_GNUC_UNUSED PyObject *unused, PyObject *const *arguments,
                                G_GNUC_UNUSED Py_ssize_t count)
{
    PyObject *usage = note_on((PyCodeObject *)arguments[0]);
    bool is_look_up = watch_see_instruction((Watch *)watch_current(), usage, (int)PyLong_AsLong(arguments[1]));
    return Py_NewRef(is_look_up ? Py_None : disable);
}

static bool register_callback(PyObject *module, int event, PyMethodDef *callback)
{
    return succeeded(
        PyObject_CallMethod(module, "register_callback", "iiN", TOOL, event, PyCFunction_New(callback, NULL)));
}

static void take_tool(void)
{
    static PyMethodDef callbacks[] = {
        {"on_start", _PyCFunction_CAST(on_start), METH_FASTCALL, NULL},
        {"on_instruction", _PyCFunction_CAST(on_instruction), METH_FASTCALL, NULL},
    };
    PyObject *module = PySys_GetObject("monitoring");
    if (module && succeeded(PyObject_CallMethod(module, "use_tool_id", "is", TOOL, "atonce")) &&
        (disable = PyObject_GetAttrString(module, "DISABLE")) &&
        register_callback(module, START_EVENT, &callbacks[0]) &&
        register_callback(module, INSTRUCTION_EVENT, &callbacks[1]))
        monitoring = Py_NewRef(module);
}

bool hooks_attach(void)
{
    idle_starts = 0;
    if (!monitoring)
        take_tool();
    if (monitoring && !is_on)
        switch_starts(true);
    return is_on && !PyThreadState_Get()->tracing;
}

bool hooks_detach(void)
{
    return is_on;
}

#endif
