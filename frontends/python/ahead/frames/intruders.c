#include "frontends/python/ahead/frames/intruders.h"

#include "frontends/python/objects/layout.h"

static bool is_intruders_argument(PyObject *value)
{
    return value && (PyFrame_Check(value) || PyWeakref_Check(value));
}

bool has_intruders_argument(PyObject *tuple)
{
    for (Py_ssize_t i = 0; tuple && PyTuple_CheckExact(tuple) && i < PyTuple_GET_SIZE(tuple); i++)
        if (is_intruders_argument(PyTuple_GET_ITEM(tuple, i)))
            return true;
    return false;
}

bool is_intruder(PyFrameObject *frame, PyObject *handled)
{
    const PyCodeObject *code = code_of(frame);
    if (code->co_flags & (CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR))
        return handled && PyErr_GivenExceptionMatches(handled, PyExc_GeneratorExit);
    int count = code->co_argcount + code->co_kwonlyargcount + ((code->co_flags & CO_VARARGS) != 0);
    for (int i = 0; i < count; i++) {
        PyObject *value = layout_value(frame, PyTuple_GET_ITEM(code->co_localsplusnames, i));
        if (is_intruders_argument(value) || (i >= code->co_argcount && has_intruders_argument(value)))
            return true;
    }
    return PyUnicode_CompareWithASCIIString(code->co_name, "__del__") == 0;
}
