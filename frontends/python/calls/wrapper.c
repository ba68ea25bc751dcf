// What makes an annotated or opportunistic function pass for the function inside it.
#include "frontends/python/calls/private.h"
#include "frontends/python/module.h"

PyObject *wrapper_get_attribute(PyObject *wrapper, PyObject *function, PyObject *name)
{
    // Frameworks tell methods from data with isinstance(x, FunctionType), which asks for __class__.
    if (PyUnicode_CompareWithASCIIString(name, "__class__") == 0 && PyFunction_Check(function))
        return Py_NewRef(&PyFunction_Type);
    PyObject *attribute = PyObject_GenericGetAttr(wrapper, name);
    if (attribute || !PyErr_ExceptionMatches(PyExc_AttributeError))
        return attribute;
    exception_discard();
    return PyObject_GetAttr(function, name);
}

PyObject *wrapper_bind(PyObject *wrapper, PyObject *function, PyObject *instance)
{
    bool binds = Py_TYPE(function)->tp_descr_get && !PyMethod_Check(function);
    return binds && instance && instance != Py_None ? PyMethod_New(wrapper, instance) : Py_NewRef(wrapper);
}

static PyObject *reduce(PyObject *wrapper, G_GNUC_UNUSED PyObject *unused)
{
    return package_call("atonce._executors", "reduce", "(O)", wrapper);
}

static PyObject *same(PyObject *wrapper, G_GNUC_UNUSED PyObject *unused)
{
    return Py_NewRef(wrapper);
}

PyMethodDef wrapper_methods[] = {
    {"__reduce__", reduce, METH_NOARGS, NULL},
    {"__copy__", same, METH_NOARGS, NULL},
    {"__deepcopy__", same, METH_O, NULL},
    {0},
};
