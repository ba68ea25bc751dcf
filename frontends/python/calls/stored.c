#include "frontends/python/calls/stored.h"

#include "frontends/python/calls/private.h"

#define PACKAGE "atonce._store"

// `found` is None, or a tuple of the result. Returns a new reference to that, or NULL.
static PyObject *result_in(PyObject *found)
{
    return found && found != Py_None ? Py_NewRef(PyTuple_GET_ITEM(found, 0)) : NULL;
}

bool stored_consult(const Run *run, PythonCall *call, StartFlags flags)
{
    if (!run->store || call->function->external.annotation < ANNOTATION_UNORDERED)
        return true;
    PyObject *pair = package_call(PACKAGE, "consult", "(OOOONN)", run->store, call->function, call->arguments,
                                  or_none(call->keywords), PyBool_FromLong(flags & START_EARLY),
                                  PyBool_FromLong(flags & START_OUT_OF_TURN));
    bool goes_ahead = pair && pair != Py_None;
    if (goes_ahead && PyTuple_GET_ITEM(pair, 0) != Py_None) {
        call->extras->stored.entry = Py_NewRef(PyTuple_GET_ITEM(pair, 0));
        call->outcome = result_in(PyTuple_GET_ITEM(pair, 1));
        call->base.replayed = call->outcome != NULL;
    }
    Py_XDECREF(pair);
    return goes_ahead;
}

PyObject *stored_wait(PythonCall *call)
{
    PyObject *entry = call->extras->stored.entry;
    if (!entry || !call->arguments)
        Py_RETURN_NONE;
    return package_call(PACKAGE, "wait", "(OOOO)", entry, call->function, call->arguments, or_none(call->keywords));
}

PyObject *stored_before_attempt(PythonCall *call)
{
    PyObject *entry = call->extras->stored.entry;
    if (!entry)
        return NULL;
    bool on_loop = call->function->is_async && !call->function->executor;
    PyObject *found = package_call(PACKAGE, "begin_attempt", "(OOOON)", entry, call->function, call->arguments,
                                   or_none(call->keywords), PyBool_FromLong(!on_loop));
    PyObject *result = result_in(found);
    Py_XDECREF(found);
    return result;
}

// Calls a function that takes the entry and up to two more arguments. Its failure must not become the call's.
static void tell_entry(const PythonCall *call, const char *function, PyObject *first, PyObject *second)
{
    PyObject *entry = call->extras->stored.entry;
    if (!entry)
        return;
    PyObject *earlier = exception_take();
    PyObject *told = package_insist(PACKAGE, function, second ? "(OOO)" : first ? "(OO)" : "(O)", entry, first, second);
    exception_report(entry);
    Py_XDECREF(told);
    exception_restore(earlier);
}

void stored_end_attempt(PythonCall *call)
{
    tell_entry(call, "end_attempt", NULL, NULL);
}

void stored_settle(PythonCall *call, PyObject *result)
{
    tell_entry(call, "settle", or_none(call->extras->reading), result);
}

void stored_commit(PythonCall *call)
{
    tell_entry(call, "commit", NULL, NULL);
}

void stored_drop(PythonCall *call)
{
    tell_entry(call, "drop", NULL, NULL);
}

void stored_clear(PythonCall *call)
{
    tell_entry(call, "close", NULL, NULL);
    Py_CLEAR(call->extras->stored.entry);
}
