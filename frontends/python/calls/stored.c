#include "frontends/python/calls/stored.h"

#include "frontends/python/calls/private.h"

bool stored_consult(const Run *run, PythonCall *call, G_GNUC_UNUSED StartFlags flags)
{
    if (!run->store || call->function->external.annotation < ANNOTATION_UNORDERED)
        return true;
    PyObject *keywords = call->keywords ? Py_NewRef(call->keywords) : PyDict_New();
    PyObject *entry = PyObject_CallMethod(run->store, "entry", "OON", call->function, call->arguments, keywords);
    if (!entry || entry == Py_None) {
        Py_XDECREF(entry);
        return entry != NULL;
    }
    PyObject *found = PyObject_GetAttrString(entry, "found");
    call->base.replayed = found == Py_True;
    Py_XDECREF(found);
    if (call->base.replayed)
        call->outcome = PyObject_GetAttrString(entry, "value");
    else
        call->extras->stored.entry = Py_NewRef(entry);
    Py_DECREF(entry);
    return !PyErr_Occurred();
}

PyObject *stored_before_attempt(G_GNUC_UNUSED PythonCall *call)
{
    return NULL;
}

void stored_settle(PythonCall *call, PyObject *result)
{
    PyObject *entry = g_steal_pointer(&call->extras->stored.entry);
    if (!entry)
        return;
    PyObject *settled = package_insist("atonce._store", "settle", result ? "(OO)" : "(O)", entry, result);
    exception_report(entry);
    Py_XDECREF(settled);
    Py_DECREF(entry);
}

void stored_commit(G_GNUC_UNUSED PythonCall *call)
{
}

void stored_clear(PythonCall *call)
{
    stored_settle(call, NULL);
}
