#include "frontends/python/objects/changes.h"

#include <glib.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SEQUENCE "append", "clear", "extend", "insert", "pop", "remove", "reverse", "__iadd__", "__imul__", ITEMS
#define ITEMS "__delitem__", "__init__", "__setitem__"

static const struct {
    const char *type; // its tp_name
    const char *const *methods;
} changing[] = {
    {"list", NAMES(SEQUENCE, "sort")},
    {"bytearray", NAMES(SEQUENCE, "resize", "take_bytes")},
    {"array.array", NAMES(SEQUENCE, "byteswap", "frombytes", "fromfile", "fromlist", "fromunicode")},
    {"collections.deque", NAMES(SEQUENCE, "appendleft", "extendleft", "popleft", "rotate")},
    {"dict", NAMES(ITEMS, "clear", "pop", "popitem", "setdefault", "update", "__ior__")},
    {"collections.OrderedDict", NAMES("move_to_end")},
    {"collections.defaultdict", NAMES("__missing__")},
    {"Counter", NAMES("subtract", "__iadd__", "__iand__", "__isub__", "__ixor__")},
    {"set", NAMES("add", "clear", "difference_update", "discard", "intersection_update", "pop", "remove",
                  "symmetric_difference_update", "update", "__iand__", "__init__", "__ior__", "__isub__", "__ixor__")},
};

static bool descends_from(const PyTypeObject *type, const char *name)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(type->tp_mro); i++)
        if (g_str_equal(((PyTypeObject *)PyTuple_GET_ITEM(type->tp_mro, i))->tp_name, name))
            return true;
    return false;
}

bool method_changes(PyTypeObject *type, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(changing); i++)
        if (g_strv_contains(changing[i].methods, name) && (!type || descends_from(type, changing[i].type)))
            return true;
    return false;
}

static PyObject *changes(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    PyTypeObject *type;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O!s", &PyType_Type, &type, &name))
        return NULL;
    return PyBool_FromLong(method_changes(type, name));
}

static bool add_names(PyObject *module, const char *title, bool with_special)
{
    PyObject *names = PyFrozenSet_New(NULL);
    bool added = names != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(changing); i++) {
        for (const char *const *method = changing[i].methods; added && *method; method++) {
            PyObject *name = PyUnicode_InternFromString(*method);
            added = name && ((**method == '_' && !with_special) || PySet_Add(names, name) == 0);
            Py_XDECREF(name);
        }
    }
    added = added && PyModule_AddObjectRef(module, title, names) == 0;
    Py_XDECREF(names);
    return added;
}

static PyMethodDef functions[] = {{"changes", changes, METH_VARARGS, NULL}, {0}};

bool changes_init(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0 && add_names(module, "CHANGING_METHODS", true) &&
           add_names(module, "UPDATING_METHODS", false);
}
