#include "frontends/python/calls/requests.h"

#include "frontends/python/calls/private.h"

bool requests_prepare(G_GNUC_UNUSED Run *run, G_GNUC_UNUSED PythonCall *call)
{
    return true;
}

void requests_before_attempt(G_GNUC_UNUSED PythonCall *call)
{
}

void requests_after_attempt(G_GNUC_UNUSED PythonCall *call, G_GNUC_UNUSED uint32_t attempt,
                            G_GNUC_UNUSED PyObject *exception)
{
}

RequestsMade requests_made(G_GNUC_UNUSED const PythonCall *call)
{
    return REQUESTS_NONE;
}

bool requests_hide_settings(G_GNUC_UNUSED const PythonCall *call)
{
    return false;
}

void requests_clear(Requests *requests)
{
    Py_CLEAR(requests->exchanges);
}

bool requests_init(PyObject *module)
{
    return module != NULL;
}
