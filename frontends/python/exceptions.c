#include "frontends/python/exceptions.h"

#include <unistd.h>

#include "frontends/python/module.h"

PyObject *exception_take(void)
{
#if PY_VERSION_HEX >= 0x030C0000
    return PyErr_GetRaisedException();
#else
    PyObject *class, *exception, *traceback;
    PyErr_Fetch(&class, &exception, &traceback);
    PyErr_NormalizeException(&class, &exception, &traceback);
    if (traceback)
        PyException_SetTraceback(exception, traceback);
    Py_XDECREF(class);
    Py_XDECREF(traceback);
    return exception;
#endif
}

void exception_restore(PyObject *exception)
{
    if (exception)
        PyErr_Restore(Py_NewRef(Py_TYPE(exception)), exception, PyException_GetTraceback(exception));
}

void exception_discard(void)
{
    interruption_postpone(interruption_take());
    PyErr_Clear();
}

void exception_report(PyObject *culprit)
{
    interruption_postpone(interruption_take());
    if (PyErr_Occurred())
        PyErr_WriteUnraisable(culprit);
}

static bool passed_a_handler(PyObject *traceback)
{
    static _Thread_local bool is_asking; // the question may fail in turn, at the recursion limit
    if (is_asking)
        return false;
    is_asking = true;
    PyObject *answer = package_call("atonce._signals", "passed_a_handler", "(O)", traceback);
    exception_discard();
    is_asking = false;
    bool passed = answer == Py_True;
    Py_XDECREF(answer);
    return passed;
}

bool is_interruption(PyObject *exception)
{
    if (PyErr_GivenExceptionMatches(exception, PyExc_KeyboardInterrupt))
        return true;
    PyObject *traceback = PyException_GetTraceback(exception);
    bool passed = traceback && passed_a_handler(traceback);
    Py_XDECREF(traceback);
    return passed;
}

PyObject *interruption_take(void)
{
    if (!PyErr_Occurred() || gettid() != getpid())
        return NULL;
    PyObject *exception = exception_take();
    if (is_interruption(exception))
        return exception;
    exception_restore(exception);
    return NULL;
}

static int raise_postponed(void *interruption)
{
    exception_restore(interruption);
    return -1;
}

void interruption_postpone(PyObject *interruption)
{
    if (interruption && Py_AddPendingCall(raise_postponed, interruption) < 0)
        Py_DECREF(interruption); // the queue is full of earlier ones
}

bool interruptions_check(void)
{
    return Py_MakePendingCalls() == 0;
}
