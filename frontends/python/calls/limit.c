// atonce._engine.Throttle, which an atonce.Limit holds.
#include "frontends/python/calls/private.h"

typedef struct {
    PyObject ob_base;
    Throttle *throttle;
    ThrottleBounds bounds;
} Limit;

int convert_bound(PyObject *value, void *bound)
{
    if (value != Py_None)
        *(uint64_t *)bound = PyLong_AsUnsignedLongLong(value);
    return !PyErr_Occurred();
}

static PyObject *limit_new(PyTypeObject *type, PyObject *arguments, G_GNUC_UNUSED PyObject *keywords)
{
    ThrottleBounds bounds = throttle_bounds(UNLIMITED);
    if (!PyArg_ParseTuple(arguments, "O&O&O&", convert_bound, &bounds.in_flight, convert_bound, &bounds.calls,
                          convert_bound, &bounds.tokens))
        return NULL;
    Limit *limit = (Limit *)type->tp_alloc(type, 0);
    if (limit) {
        limit->throttle = throttle_new(bounds);
        limit->bounds = bounds;
    }
    return (PyObject *)limit;
}

static void limit_free(Limit *limit)
{
    throttle_unref(limit->throttle);
    Py_TYPE(limit)->tp_free(limit);
}

static PyTypeObject limit_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Throttle",
    .tp_basicsize = sizeof(Limit),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = limit_new,
    .tp_dealloc = (destructor)limit_free,
};

Throttle *limit_throttle(PyObject *limit, ThrottleBounds *bounds)
{
    if (!Py_IS_TYPE(limit, &limit_type))
        return (Throttle *)PyErr_Format(PyExc_TypeError, "expected a throttle");
    *bounds = ((Limit *)limit)->bounds;
    return ((Limit *)limit)->throttle;
}

bool limit_init(PyObject *module)
{
    return PyModule_AddType(module, &limit_type) == 0;
}
