#include "frontends/python/objects/copies.h"

#include <structmember.h>

#include "frontends/python/module.h"
#include "frontends/python/objects/keys.h"

// A walk over a value that maps each object once. Its memo is as copy.deepcopy's: from an address to the new object.
typedef struct Walk Walk;
struct Walk {
    PyObject *(*step)(Walk *walk, PyObject *value);
    PyObject *memo;
    bool copies_objects;
    bool found; // a piece was met
    GHashTable *visited;
    unsigned object_depth;
};

enum { MAX_OBJECT_DEPTH = 6 }; // a response may lead to its whole client, which holds no argument

static bool remember(Walk *walk, PyObject *value, PyObject *mapped)
{
    PyObject *address = PyLong_FromVoidPtr(value);
    bool remembered = address && PyDict_SetItem(walk->memo, address, mapped) == 0;
    Py_XDECREF(address);
    return remembered;
}

static PyObject *map(Walk *walk, PyObject *value)
{
    if (is_atom(value))
        return Py_NewRef(value);
    PyObject *address = PyLong_FromVoidPtr(value);
    if (!address)
        return NULL;
    PyObject *mapped = Py_XNewRef(PyDict_GetItem(walk->memo, address));
    Py_DECREF(address);
    walk->found |= mapped != NULL;
    if (mapped || Py_EnterRecursiveCall(" while copying a value") != 0)
        return mapped;

    Py_INCREF(value);
    mapped = walk->step(walk, value);
    Py_DECREF(value);
    Py_LeaveRecursiveCall();
    return mapped;
}

static PyObject *walk_value(Walk *walk, PyObject *value, PyObject *from, PyObject *to)
{
    if (is_atom(value))
        return Py_NewRef(value);
    walk->memo = PyDict_New();
    bool ready = walk->memo != NULL;
    Py_ssize_t count = from && to ? MIN(PyList_GET_SIZE(from), PyList_GET_SIZE(to)) : 0;
    for (Py_ssize_t i = 0; ready && i < count; i++)
        ready = remember(walk, PyList_GET_ITEM(from, i), PyList_GET_ITEM(to, i));
    PyObject *mapped = ready ? map(walk, value) : NULL;
    Py_XDECREF(walk->memo);
    g_clear_pointer(&walk->visited, g_hash_table_unref);
    return mapped;
}

// Maps the items of a list in place.
static bool map_list(Walk *walk, PyObject *list)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list); i++) {
        PyObject *item = map(walk, PyList_GET_ITEM(list, i));
        if (!item || PyList_SetItem(list, i, item) < 0)
            return false;
    }
    return true;
}

// Maps the values of a dict in place.
static bool map_dict(Walk *walk, PyObject *dict)
{
    PyObject *name, *value;
    bool mapped = true;
    for (Py_ssize_t at = 0; mapped && PyDict_Next(dict, &at, &name, &value);) {
        Py_INCREF(name);
        PyObject *item = map(walk, value);
        mapped = item && (item == value || PyDict_SetItem(dict, name, item) == 0);
        Py_XDECREF(item);
        Py_DECREF(name);
    }
    return mapped;
}

static PyObject *map_tuple(Walk *walk, PyObject *tuple)
{
    Py_ssize_t size = PyTuple_GET_SIZE(tuple);
    PyObject *items = PyList_New(size);
    for (Py_ssize_t i = 0; items && i < size; i++)
        PyList_SET_ITEM(items, i, Py_NewRef(PyTuple_GET_ITEM(tuple, i)));
    if (!items || !map_list(walk, items)) {
        Py_XDECREF(items);
        return NULL;
    }
    Py_ssize_t same = 0;
    while (same < size && PyList_GET_ITEM(items, same) == PyTuple_GET_ITEM(tuple, same))
        same++;
    PyObject *arguments = same < size ? PyTuple_Pack(1, items) : NULL;
    PyObject *mapped = arguments ? PyTuple_Type.tp_new(Py_TYPE(tuple), arguments, NULL) : NULL;
    Py_XDECREF(arguments);
    Py_DECREF(items);
    return same == size ? Py_NewRef(tuple) : mapped;
}

// Returns NULL without an exception if `value` is not a mutable container of plain data.
static PyObject *copy_shallow(PyObject *value)
{
    if (PyList_CheckExact(value))
        return PySequence_List(value);
    if (PyDict_CheckExact(value))
        return PyDict_Copy(value);
    if (PySet_CheckExact(value))
        return PySet_New(value);
    return PyByteArray_CheckExact(value) ? PyByteArray_FromObject(value) : NULL;
}

static PyObject *copy_step(Walk *walk, PyObject *value)
{
    if (is_plain_tuple(value))
        return map_tuple(walk, value);
    PyObject *copy = copy_shallow(value);
    if (!copy && !PyErr_Occurred()) {
        bool is_sentinel = Py_IS_TYPE(value, &PyBaseObject_Type);
        return walk->copies_objects && !is_sentinel ? package_call("copy", "deepcopy", "(OO)", value, walk->memo)
                                                    : Py_NewRef(value);
    }
    if (copy && remember(walk, value, copy) && (!PyList_Check(copy) || map_list(walk, copy)) &&
        (!PyDict_Check(copy) || map_dict(walk, copy)))
        return copy;
    Py_XDECREF(copy);
    return NULL;
}

PyObject *copy_plain_data(PyObject *value)
{
    return walk_value(&(Walk){.step = copy_step}, value, NULL, NULL);
}

PyObject *copy_result(PyObject *value, PyObject *from, PyObject *to)
{
    return walk_value(&(Walk){.step = copy_step, .copies_objects = true}, value, from, to);
}

static bool map_slots(Walk *walk, PyObject *object)
{
    for (PyTypeObject *type = Py_TYPE(object); type->tp_flags & Py_TPFLAGS_HEAPTYPE; type = type->tp_base) {
        for (const PyMemberDef *member = type->tp_members; member && member->name; member++) {
            PyObject **slot = (PyObject **)((char *)object + member->offset);
            if (member->type != T_OBJECT_EX || !*slot)
                continue;
            PyObject *item = map(walk, *slot);
            if (!item)
                return false;
            Py_XSETREF(*slot, item);
        }
    }
    return true;
}

static bool map_attributes(Walk *walk, PyObject *object)
{
    bool is_instance = !PyType_Check(object) && !PyModule_Check(object) && !PyFunction_Check(object);
    if (!is_instance || walk->object_depth == MAX_OBJECT_DEPTH)
        return true;
    PyObject *dict = Py_TYPE(object)->tp_dictoffset != 0 ? PyObject_GenericGetDict(object, NULL) : NULL;
    exception_discard();
    walk->object_depth++;
    bool mapped = (!dict || map_dict(walk, dict)) && map_slots(walk, object);
    walk->object_depth--;
    Py_XDECREF(dict);
    return mapped;
}

static PyObject *record_step(Walk *walk, PyObject *value)
{
    if (!is_record(value))
        return copy_step(walk, value);
    PyObject *copy = package_call("atonce._values", "copy_of_record", "(O)", value);
    if (copy && !(remember(walk, value, copy) && walk->object_depth < MAX_OBJECT_DEPTH && map_attributes(walk, copy)))
        Py_CLEAR(copy);
    return copy;
}

PyObject *copy_records(PyObject *value)
{
    return walk_value(&(Walk){.step = record_step}, value, NULL, NULL);
}

static PyObject *replace_step(Walk *walk, PyObject *value)
{
    if (is_plain_tuple(value))
        return map_tuple(walk, value);
    if (!walk->visited)
        walk->visited = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(walk->visited, value))
        return Py_NewRef(value);
    bool mapped = (!PyList_Check(value) || map_list(walk, value)) && (!PyDict_Check(value) || map_dict(walk, value)) &&
                  map_attributes(walk, value);
    return mapped ? Py_NewRef(value) : NULL;
}

bool holds_piece(PyObject *value, PyObject *pieces)
{
    if (!pieces)
        return false;
    Walk walk = {.step = replace_step};
    PyObject *same = walk_value(&walk, value, pieces, pieces);
    Py_XDECREF(same);
    exception_discard();
    return walk.found || !same;
}

PyObject *replace_pieces(PyObject *value, PyObject *from, PyObject *to)
{
    return walk_value(&(Walk){.step = replace_step}, value, from, to);
}
