#include "frontends/python/calls/spending.h"

#include "frontends/python/calls/private.h"

static const char spending_module[] = "atonce._spending";

bool spending_open(Run *run, PyObject *spending)
{
    if (spending == Py_None)
        return true;
    PyObject *budgets = PyObject_GetAttrString(spending, "budgets");
    if (!budgets)
        return false;
    run->has_budget = PyObject_IsTrue(budgets) == 1;
    Py_DECREF(budgets);
    run->owns_spending = true;
    Py_XSETREF(run->spending, Py_NewRef(spending));
    return true;
}

// Borrowed, or NULL with an exception set.
static PyObject *tab_for(const PythonCall *call)
{
    CallSpending *spending = &call->extras->spending;
    if (spending->tab)
        return spending->tab;
    PyObject *made = package_call(spending_module, "Tab", "(OsK)", spending->account, call->base.external->name,
                                  (unsigned long long)spending->rank);
    if (made && spending->tab) // another of the call's threads was quicker
        Py_DECREF(made);
    else if (made)
        spending->tab = made;
    if (made && spending->is_wasted && PyObject_SetAttrString(spending->tab, "is_wasted", Py_True) < 0)
        return NULL;
    return made ? spending->tab : NULL;
}

static bool comes_under_budget(const PythonCall *call)
{
    return call->extras->spending.has_budget && call->base.external->annotation != ANNOTATION_SEQUENTIAL;
}

bool spending_prepare(const Run *run, PythonCall *call)
{
    static uint64_t started;
    if (run->spending && !call->base.nested)
        call->extras->spending =
            (CallSpending){.account = Py_NewRef(run->spending), .rank = ++started, .has_budget = run->has_budget};
    return !comes_under_budget(call) || tab_for(call); // making the tab reserves room in the budget
}

bool spending_before_attempt(PythonCall *call)
{
    if (!comes_under_budget(call))
        return true;
    PyObject *done = package_call(spending_module, "begin_call", "(Ni)", handle_new(call), !call->function->is_async);
    Py_XDECREF(done);
    return done != NULL;
}

void spending_after_attempt(PythonCall *call, PyObject *result)
{
    if (!comes_under_budget(call) || !call->extras->spending.tab)
        return;
    PyObject *done = package_insist(spending_module, "end_call", "(OO)", call->extras->spending.tab, or_none(result));
    exception_report(NULL);
    Py_XDECREF(done);
}

void spending_drop(PythonCall *call)
{
    CallSpending *spending = &call->extras->spending;
    spending->is_wasted = true;
    if (spending->tab && PyObject_SetAttrString(spending->tab, "is_wasted", Py_True) < 0)
        exception_discard();
}

PyObject *spending_refusal(const Run *run)
{
    PyObject *reason = run->spending ? PyObject_GetAttrString(run->spending, "refusal") : Py_NewRef(Py_None);
    if (reason == Py_None)
        Py_SETREF(reason, PyUnicode_FromString("the run has made all the calls that it may"));
    return reason;
}

void spending_close(Run *run)
{
    if (!run->owns_spending || !ledger_is_traced(run->ledger))
        return;
    PyObject *members = package_insist(spending_module, "trace_members", "(O)", run->spending);
    const char *text = members ? PyUnicode_AsUTF8(members) : NULL;
    if (text)
        ledger_set_findings(run->ledger, text);
    exception_report(NULL);
    Py_XDECREF(members);
}

void spending_clear(CallSpending *spending)
{
    Py_CLEAR(spending->account);
    Py_CLEAR(spending->tab);
}

// NULL with an exception set if `object` is no handle.
static PythonCall *outermost_call(PyObject *object)
{
    const Handle *owner = handle_outermost_of(object);
    return owner ? owner->call : NULL;
}

static PyObject *spending_here(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    PyObject *handle = handle_running();
    const Run *run = handle ? NULL : scope_enclosing_run();
    PyObject *account = handle ? outermost_call(handle)->extras->spending.account : run ? run->spending : NULL;
    account = Py_NewRef(or_none(account));
    Py_XDECREF(handle);
    return account;
}

static PyObject *tab_of(G_GNUC_UNUSED PyObject *module, PyObject *handle)
{
    const PythonCall *call = outermost_call(handle);
    if (!call)
        return NULL;
    return Py_XNewRef(call->extras->spending.account ? tab_for(call) : Py_None);
}

static PyObject *is_reached(G_GNUC_UNUSED PyObject *module, PyObject *handle)
{
    const PythonCall *call = outermost_call(handle);
    return call ? PyBool_FromLong(!call->extras->is_checked || call->extras->is_waited_for) : NULL;
}

static PyObject *hold_call(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    PyObject *handle;
    int is_held;
    PythonCall *call = PyArg_ParseTuple(arguments, "Op", &handle, &is_held) ? outermost_call(handle) : NULL;
    if (!call)
        return NULL;
    call_hold(&call->base, is_held);
    Py_RETURN_NONE;
}

static PyObject *refuse_call(G_GNUC_UNUSED PyObject *module, PyObject *handle)
{
    PythonCall *call = outermost_call(handle);
    if (!call)
        return NULL;
    call_refuse(&call->base);
    Py_RETURN_NONE;
}

// atonce/_engine.pyi says what each does.
static PyMethodDef functions[] = {
    {"spending_here", spending_here, METH_NOARGS, NULL},
    {"tab_of", tab_of, METH_O, NULL},
    {"is_reached", is_reached, METH_O, NULL},
    {"hold_call", hold_call, METH_VARARGS, NULL},
    {"refuse_call", refuse_call, METH_O, NULL},
    {0},
};

bool spending_init(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}
