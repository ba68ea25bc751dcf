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
           (!scope->run->no_catalog && is_true(package_insist(CATALOG_ENTRIES, "admits", "(OOO)", function->entry,
                                                              arguments, or_none(keywords))));
}

bool catalog_may_admit(const Scope *scope, const Annotated *function, PyObject *first)
{
    return !function->entry ||
           (!scope->run->no_catalog &&
            (!first || is_true(package_insist(CATALOG_ENTRIES, "may_admit", "(OO)", function->entry, first))));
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
