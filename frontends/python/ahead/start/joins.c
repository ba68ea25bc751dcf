#include "frontends/python/ahead/start/joins.h"

#include "frontends/python/ahead/start/forecast.h"
#include "frontends/python/module.h"

enum { SHORTEST_LONG_TEXT = 1 << 15 };

// A long part counts by its identity, so that it need not be hashed. The entry keeps it alive.
static PyObject *key_of_parts(PyObject *parts)
{
    PyObject *key = PyTuple_New(PyTuple_GET_SIZE(parts));
    for (Py_ssize_t i = 0; key && i < PyTuple_GET_SIZE(parts); i++) {
        PyObject *part = PyTuple_GET_ITEM(parts, i);
        PyObject *item = PyUnicode_GET_LENGTH(part) < SHORTEST_LONG_TEXT ? Py_NewRef(part) : PyLong_FromVoidPtr(part);
        PyTuple_SET_ITEM(key, i, item ? item : Py_NewRef(part));
    }
    return key;
}

// Returns a borrowed pair of the text and its parts, or NULL with an exception.
static PyObject *entry_for(PyObject *joins, PyObject *parts)
{
    PyObject *key = key_of_parts(parts);
    PyObject *entry = key ? PyDict_GetItem(joins, key) : NULL;
    PyObject *made = key && !entry ? Py_BuildValue("(NO)", PyUnicode_Join(name_of(""), parts), parts) : NULL;
    if (made && PyDict_SetItem(joins, key, made) == 0)
        entry = made;
    Py_XDECREF(made);
    Py_XDECREF(key);
    return entry;
}

PyObject *joins_join(Scout *scout, PyObject *const *parts, size_t count)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (!PyUnicode_CheckExact(parts[i]))
            return NULL;
        length += PyUnicode_GET_LENGTH(parts[i]);
    }
    PyObject **joins = &scout->forecast->joins;
    bool is_long = length >= SHORTEST_LONG_TEXT && (*joins || (*joins = PyDict_New()));
    PyObject *tuple = is_long ? PyTuple_New((Py_ssize_t)count) : NULL;
    for (size_t i = 0; tuple && i < count; i++)
        PyTuple_SET_ITEM(tuple, i, Py_NewRef(parts[i]));
    PyObject *entry = tuple ? entry_for(*joins, tuple) : NULL;
    Py_XDECREF(tuple);
    exception_discard();
    scout->bytes += entry ? length : 0;
    return entry ? scout_hold(scout, PyTuple_GET_ITEM(entry, 0)) : NULL;
}

// This starts at the newest entry, since that may be all that still holds an older entry's text, as one of its parts.
void joins_sweep(PyObject *joins)
{
    PyObject *keys = joins ? PyDict_Keys(joins) : NULL;
    for (Py_ssize_t i = keys ? PyList_GET_SIZE(keys) : 0; i-- > 0;) {
        PyObject *key = PyList_GET_ITEM(keys, i);
        if (Py_REFCNT(PyTuple_GET_ITEM(PyDict_GetItem(joins, key), 0)) == 1)
            PyDict_DelItem(joins, key);
    }
    Py_XDECREF(keys);
    exception_discard();
}
