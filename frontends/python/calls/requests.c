#include "frontends/python/calls/requests.h"

#include "frontends/python/calls/private.h"

static const char exchanges_module[] = "atonce._requests.exchanges";

static uint64_t strays; // how many requests have been sent whose call is not known

static const PythonCall *owner_of(const PythonCall *call)
{
    return call->extras->outer ? handle_outermost((Handle *)call->extras->outer)->call : call;
}

// Borrowed, or NULL with an exception set.
static PyObject *exchanges_for(const PythonCall *call)
{
    Requests *requests = &call->extras->requests;
    if (requests->exchanges)
        return requests->exchanges;
    PyObject *entry = call->extras->stored.entry;
    PyObject *made = package_call(exchanges_module, "Exchanges", "(OOON)", call->function, or_none(entry),
                                  requests->replies, bytes_to_python(entry ? NULL : call->base.merge_key));
    if (made && requests->exchanges) // another of the call's threads was quicker
        Py_DECREF(made);
    else if (made)
        requests->exchanges = made;
    return made ? requests->exchanges : NULL;
}

static bool watch_clients(void)
{
    static bool watching;
    PyObject *done = watching ? Py_NewRef(Py_None) : package_call("atonce._requests", "install", "()");
    watching = done != NULL;
    Py_XDECREF(done);
    return watching;
}

bool requests_prepare(Run *run, PythonCall *call)
{
    if (call->base.nested) {
        const PythonCall *owner = owner_of(call);
        call->base.on_credit = owner->extras->requests.replies && owner->base.on_credit;
        return true;
    }
    PyObject *entry = call->extras->stored.entry;
    if (!entry && !(call->base.merge_key && ledger_merges(run->ledger)))
        return true;
    if (!watch_clients() || (!run->replies && !(run->replies = PyDict_New())))
        return false;
    Py_XSETREF(call->extras->requests.replies, Py_NewRef(run->replies));
    if (!entry)
        return true;

    PyObject *expects = PyObject_GetAttrString(entry, "expects_replies");
    call->base.on_credit = expects == Py_True;
    Py_XDECREF(expects);
    // Making the record of exchanges now also deals with an API key that is not set.
    return expects && (!call->base.on_credit || exchanges_for(call));
}

void requests_before_attempt(PythonCall *call)
{
    call->extras->requests.strays = strays;
}

void requests_after_attempt(PythonCall *call, uint32_t attempt, PyObject *exception)
{
    Requests *requests = &call->extras->requests;
    requests->ended = MAX(requests->ended, attempt);
    bool is_in_doubt = requests->replies && requests->strays != strays && !exception;
    if (!requests->exchanges && !is_in_doubt)
        return;
    PyObject *exchanges = exchanges_for(call), *reading = call->extras->reading;
    PyObject *done = !exchanges ? NULL
                                : package_insist(exchanges_module, "end_attempt", "(OIOOi)", exchanges, attempt,
                                                 or_none(exception), or_none(reading), is_in_doubt);
    exception_report(exchanges);
    Py_XDECREF(done);
}

RequestsMade requests_made(const PythonCall *call)
{
    PyObject *exchanges = owner_of(call)->extras->requests.exchanges;
    if (!exchanges)
        return REQUESTS_NONE;
    PyObject *earlier = exception_take();
    PyObject *made = PyObject_GetAttrString(exchanges, "made");
    RequestsMade answer = made ? (RequestsMade)PyLong_AsLong(made) : REQUESTS_SENT;
    Py_XDECREF(made);
    exception_discard();
    exception_restore(earlier);
    return answer;
}

// Even atonce.ai has such settings: it reads the server and the model from the environment, in C.
bool requests_hide_settings(const PythonCall *call)
{
    return requests_made(call) != REQUESTS_NONE;
}

void requests_clear(Requests *requests)
{
    Py_CLEAR(requests->exchanges);
    Py_CLEAR(requests->replies);
}

static PyObject *is_watched(G_GNUC_UNUSED PyObject *module, PyObject *object)
{
    const Handle *owner = handle_outermost_of(object);
    if (!owner)
        return NULL;
    const Requests *requests = &owner->call->extras->requests;
    return PyBool_FromLong(requests->replies && owner->attempt > requests->ended);
}

static bool has_takers(const Handle *owner)
{
    return call_is_needed(&owner->call->base, owner->attempt);
}

static PyObject *is_call_needed(G_GNUC_UNUSED PyObject *module, PyObject *object)
{
    const Handle *owner = handle_outermost_of(object);
    return owner ? PyBool_FromLong(has_takers(owner)) : NULL;
}

static PyObject *exchanges_of(G_GNUC_UNUSED PyObject *module, PyObject *object)
{
    const Handle *owner = handle_outermost_of(object);
    if (!owner)
        return NULL;
    const PythonCall *call = owner->call;
    if (!call->extras->requests.replies)
        return PyErr_Format(PyExc_ValueError, "the call is not watched");
    PyObject *exchanges = exchanges_for(call);
    if (!exchanges)
        return NULL;
    return Py_BuildValue("(OINN)", exchanges, owner->attempt,
                         call->arguments ? Py_NewRef(call->arguments) : PyTuple_New(0),
                         call->keywords ? Py_NewRef(call->keywords) : PyDict_New());
}

static PyObject *pay_for_request(G_GNUC_UNUSED PyObject *module, PyObject *object)
{
    const Handle *owner = handle_outermost_of(object);
    if (!owner)
        return NULL;
    const Handle *handle = (const Handle *)object;
    int64_t pause = has_takers(owner) ? 0 : CALL_OVER_CAP;
    for (; handle && pause == 0; handle = (const Handle *)handle->call->extras->outer)
        pause = call_pay(&handle->call->base);
    return PyFloat_FromDouble(pause == CALL_OVER_CAP ? -1 : (double)pause / G_USEC_PER_SEC);
}

static PyObject *note_stray_request(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    strays++;
    Py_RETURN_NONE;
}

// atonce/_engine.pyi says what each does.
static PyMethodDef functions[] = {
    {"is_watched", is_watched, METH_O, NULL},
    {"is_call_needed", is_call_needed, METH_O, NULL},
    {"exchanges_of", exchanges_of, METH_O, NULL},
    {"pay_for_request", pay_for_request, METH_O, NULL},
    {"note_stray_request", note_stray_request, METH_NOARGS, NULL},
    {0},
};

bool requests_init(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}
