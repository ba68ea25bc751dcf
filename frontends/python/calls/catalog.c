#include "frontends/python/calls/catalog.h"

#include "frontends/python/calls/private.h"

#define CATALOG_ENTRIES "atonce._catalog.entries"

bool catalog_install(void)
{
    static bool is_installed;
    if (!is_installed) {
        PyObject *done = package_call("atonce._catalog", "install", "()");
        is_installed = done != NULL;
        Py_XDECREF(done);
    }
    return is_installed;
}

static bool is_true(PyObject *answer)
{
    exception_discard();
    Py_XDECREF(answer);
    return answer == Py_True;
}

bool catalog_admits(const Scope *scope, const Annotated *function, PyObject *arguments, PyObject *keywords)
{
    return !function->entry ||
           (!scope->run->no_catalog &&
            is_true(package_insist(CATALOG_ENTRIES, "admits", "(OOO)", function->entry, arguments, or_none(keywords))));
}

bool catalog_may_admit(const Scope *scope, const Annotated *function, PyObject *known)
{
    return !function->entry || (!scope->run->no_catalog &&
                                is_true(package_insist(CATALOG_ENTRIES, "may_admit", "(OO)", function->entry, known)));
}

PyObject *catalog_finish(const Annotated *function, PyObject *arguments, PyObject *result)
{
    if (!result || !function->entry || function->is_async)
        return result;
    PyObject *done = package_call(CATALOG_ENTRIES, "finish", "(OOO)", function->entry, arguments, result);
    if (!done)
        Py_CLEAR(result);
    Py_XDECREF(done);
    return result;
}

PyObject *catalog_twin_arguments(const Request *request)
{
    PyObject *entry = request->function->entry;
    PyObject *arguments =
        entry ? package_insist(CATALOG_ENTRIES, "with_twin", "(OO)", entry, request->arguments) : NULL;
    exception_discard();
    if (arguments == Py_None)
        Py_CLEAR(arguments);
    return arguments;
}

// Steals `result`, and returns it or raises its exception again, unless the request is to be sent once more.
static PyObject *weigh_reply(PyObject *resender, PyObject *result, bool *again)
{
    PyObject *outcome = result ? result : exception_take();
    PyObject *answer = PyObject_CallMethod(resender, "waits_after", "OO", outcome, result ? Py_False : Py_True);
    Py_XDECREF(answer);
    *again = answer == Py_True;
    if (answer != Py_False)
        Py_DECREF(outcome);
    else if (!result)
        exception_restore(outcome);
    return answer == Py_False ? result : NULL;
}

PyObject *catalog_call_plainly(const Request *request)
{
    const Annotated *function = request->function;
    PyObject *resender = package_call(CATALOG_ENTRIES, "resender", "(OOO)", function->entry, request->arguments,
                                      or_none(request->keywords));
    PyObject *result = NULL;
    if (resender == Py_None)
        result = PyObject_Call(function->function, request->arguments, request->keywords);
    else if (resender && function->is_async)
        result = PyObject_CallMethod(resender, "awaited", NULL);
    else
        for (bool again = resender != NULL; again;)
            result =
                weigh_reply(resender, PyObject_Call(function->function, request->arguments, request->keywords), &again);
    Py_XDECREF(resender);
    return result;
}
