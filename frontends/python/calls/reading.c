// Keeps each call's *reading*: the record of the variables, objects and files that it has read (atonce._objects.reads).
// That decides whether an early call's result is still right when it is claimed, and whether an equal call may share
// it.
#include "frontends/python/calls/private.h"
#include "frontends/python/objects/reads/watch.h"

// Steals `reading`. If that is NULL the call gets None, for which every check fails.
static void set_reading(PythonCall *call, PyObject *reading)
{
    exception_discard();
    Py_XSETREF(call->extras->reading, reading ? reading : Py_NewRef(Py_None));
}

// The outer call cannot see what runs under another watch, so it counts as reading all that it could.
static PyObject *leave_outer_watch(void)
{
    PyObject *outer = watch_current();
    if (outer)
        watch_tell(outer, "stop_observing");
    return or_none(outer);
}

void reading_retrace(PythonCall *call)
{
    leave_outer_watch();
    if (!call->extras->is_checked || !call->extras->stored.entry)
        return;
    PyObject *places = PyObject_GetAttrString(call->extras->stored.entry, "places");
    set_reading(call, places ? package_call(READS_PACKAGE, "retraced", "(NOOO)", places, call->function->function,
                                            call->arguments, or_none(call->keywords))
                             : NULL);
}

PyObject *reading_begin(PythonCall *call)
{
    bool is_needed = call->extras->is_checked || call->base.merge_key || call->extras->stored.entry;
    if (call->base.nested || !is_needed || !call->arguments)
        return watch_begin(NULL);
    set_reading(call, package_insist(READS_PACKAGE, "begin", "(OOONNO)", call->function->function, call->arguments,
                                     or_none(call->keywords), PyBool_FromLong(given_has_objects(call)),
                                     PyBool_FromLong(call->extras->stored.entry != NULL), leave_outer_watch()));
    PyObject *reading = call->extras->reading;
    if (reading == Py_None)
        return NULL;
    if (call->function->executor)
        watch_tell(reading, "spread");
    return watch_begin(reading);
}

void reading_end(PythonCall *call, PyObject *begun)
{
    PyObject *reading = Py_XNewRef(watch_of(begun));
    if (reading && !call->base.replayed)
        Py_XSETREF(call->extras->reading, Py_NewRef(reading)); // an attempt that timed out may have had another
    watch_end(begun);
    Py_XDECREF(reading);
}

static bool answers(const PythonCall *call, const char *question)
{
    PyObject *reading = Py_XNewRef(call->extras->reading);
    if (!reading)
        return true; // it has not begun
    PyObject *answer = reading == Py_None ? NULL : package_insist(READS_PACKAGE, question, "(O)", reading);
    exception_discard();
    Py_XDECREF(answer);
    Py_DECREF(reading);
    return answer == Py_True;
}

bool python_call_holds(const PythonCall *call)
{
    const PythonCall *leader = (PythonCall *)call->base.leader;
    return answers(call, "holds") && (!leader || reading_is_repeatable(leader));
}

bool python_call_reads_outside(const PythonCall *call)
{
    const PythonCall *made = call->base.leader ? (PythonCall *)call->base.leader : call;
    return made->extras->reading && answers(made, "reads_outside");
}

bool reading_is_repeatable(const PythonCall *call)
{
    return answers(call, "is_repeatable");
}

bool reading_suits_context(const PythonCall *call)
{
    return answers(call, "suits_context");
}

void reading_choose_leader(const Run *run, PythonCall *call)
{
    Call *leader = ledger_leader(run->ledger, &call->base);
    if (!leader)
        return;
    if (!reading_is_repeatable((PythonCall *)leader) || !reading_suits_context((PythonCall *)leader))
        call_stop_leading(leader);
    else if (call->extras->is_checked && given_has_objects(call))
        // The call will not run, but the objects among its arguments may change before it is claimed.
        set_reading(call, package_call(READS_PACKAGE, "of_arguments", "(OOO)", call->function->function,
                                       call->arguments, or_none(call->keywords)));
    call_unref(leader);
}

void reading_release(PythonCall *call)
{
    PyObject *reading = call->extras->reading;
    if (!call->base.merge_key || call->base.leader)
        Py_CLEAR(call->extras->reading);
    else if (reading && reading != Py_None)
        watch_tell(reading, "forget_arguments");
}

bool is_programs_wait(const Scope *scope, const Annotated *function)
{
    return function->external.annotation != ANNOTATION_SEQUENTIAL && !scope->outer && !watch_current();
}
