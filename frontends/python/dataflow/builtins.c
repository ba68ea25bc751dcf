#include "frontends/python/dataflow/builtins.h"

#include <glib.h>

static GHashTable *kinds;     // from a type to its Kind
static GHashTable *functions; // from a built-in, or the PyMethodDef of a container's method, to its Builtin
static PyObject *originals;   // a dict of those built-ins by name, as they were on import

static const char *const READING_METHODS[] = {
    "copy",       "count", "difference", "get",   "index",  "intersection",         "isdisjoint", "issubset",
    "issuperset", "items", "keys",       "union", "values", "symmetric_difference", NULL,
};

// A date with a zone may run the zone's code.
static Kind kind_of_date(PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if ((type->tp_flags & Py_TPFLAGS_HEAPTYPE) || !g_str_has_prefix(type->tp_name, "datetime."))
        return KIND_OTHER;
    const char *name = type->tp_name + strlen("datetime.");
    if (!g_str_equal(name, "datetime") && !g_str_equal(name, "time"))
        return g_str_equal(name, "tzinfo") ? KIND_OTHER : KIND_ATOM;
    PyObject *zone = PyObject_GetAttrString(object, "tzinfo");
    Kind kind = zone ? kind_of(zone) : KIND_OTHER;
    Py_XDECREF(zone);
    return kind;
}

Kind kind_of(PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if (type == &PyLong_Type || type == &PyUnicode_Type || type == &PyFloat_Type || type == &PyBool_Type)
        return KIND_ATOM;
    if (type == &PyList_Type || type == &PyDict_Type)
        return KIND_CONTAINER;
    if (type == &PyTuple_Type)
        return KIND_FROZEN;
    Kind kind = GPOINTER_TO_INT(g_hash_table_lookup(kinds, type));
    return kind ? kind : kind_of_date(object);
}

static Builtin builtin_of_method(PyObject *callee, PyObject **self)
{
    PyObject *owner = PyCFunction_GET_SELF(callee);
    if (owner && PyModule_CheckExact(owner)) {
        const PyModuleDef *module = PyModule_GetDef(owner);
        return module && g_str_equal(module->m_name, "math") ? BUILTIN_READS : BUILTIN_NONE;
    }
    Kind kind = owner ? kind_of(owner) : KIND_OTHER;
    if (kind != KIND_ATOM && kind != KIND_FROZEN && kind != KIND_CONTAINER)
        return BUILTIN_NONE;
    *self = owner;
    PyMethodDef *method = ((PyCFunctionObject *)callee)->m_ml;
    if (kind != KIND_CONTAINER)
        return method->ml_name[0] == '_' ? BUILTIN_NONE : BUILTIN_READS;
    Builtin builtin = GPOINTER_TO_INT(g_hash_table_lookup(functions, method));
    if (!builtin) {
        builtin = g_strv_contains(READING_METHODS, method->ml_name) ? BUILTIN_READS : BUILTIN_CHANGES;
        g_hash_table_insert(functions, method, GINT_TO_POINTER(builtin));
    }
    return builtin;
}

Builtin builtin_of(PyObject *callee, PyObject **self)
{
    *self = NULL;
    Builtin builtin = GPOINTER_TO_INT(g_hash_table_lookup(functions, callee));
    return builtin || !PyCFunction_Check(callee) ? builtin : builtin_of_method(callee, self);
}

bool builtin_drains(PyObject *callee, const BezoarInstruction *call)
{
    const BezoarVariable *named = bezoar_operand_definition(call, 0)->variable;
    PyObject *self;
    if (named)
        return PyDict_GetItem(originals, named->name) == callee;
    return builtin_of(callee, &self) && self && (PyUnicode_Check(self) || PyBytes_Check(self)) &&
           g_str_equal(((PyCFunctionObject *)callee)->m_ml->ml_name, "join");
}

PyObject *builtin_named(const char *name)
{
    return PyDict_GetItemString(originals, name);
}

static bool add_functions(PyObject *module, const char *names, Builtin builtin)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name; name++) {
        PyObject *function = PyObject_GetAttrString(module, *name);
        bool is_original = function && (PyCFunction_Check(function) || PyType_Check(function));
        if (!function || (is_original && PyDict_SetItemString(originals, *name, function) < 0))
            return false;
        if (is_original)
            g_hash_table_insert(functions, function, GINT_TO_POINTER(builtin));
        Py_DECREF(function);
    }
    return true;
}

static void add_kinds(Kind kind, PyTypeObject *const *types)
{
    for (; *types; types++)
        g_hash_table_insert(kinds, *types, GINT_TO_POINTER(kind));
}

bool builtins_init(void)
{
    PyObject *text = PyUnicode_FromString("text");
    PyObject *letters = text ? PyObject_GetIter(text) : NULL;
    PyObject *module = letters ? PyImport_ImportModule("builtins") : NULL;
    originals = module ? PyDict_New() : NULL;
    kinds = g_hash_table_new(NULL, NULL);
    functions = g_hash_table_new(NULL, NULL);
    if (originals) {
        add_kinds(KIND_ATOM, (PyTypeObject *[]){Py_TYPE(Py_None), Py_TYPE(Py_Ellipsis), &PyBytes_Type, &PyComplex_Type,
                                                &PyRange_Type, NULL});
        add_kinds(KIND_FROZEN, (PyTypeObject *[]){&PyFrozenSet_Type, &PySlice_Type, NULL});
        add_kinds(KIND_CONTAINER, (PyTypeObject *[]){&PySet_Type, NULL});
        add_kinds(KIND_VIEW, (PyTypeObject *[]){&PyDictKeys_Type, &PyDictValues_Type, &PyDictItems_Type, NULL});
        add_kinds(KIND_ITERATOR,
                  (PyTypeObject *[]){Py_TYPE(letters), &PyUnicodeIter_Type, &PyBytesIter_Type, &PyTupleIter_Type,
                                     &PyListIter_Type, &PyListRevIter_Type, &PyRangeIter_Type, &PySetIter_Type,
                                     &PyDictIterKey_Type, &PyDictIterValue_Type, &PyDictIterItem_Type, &PyEnum_Type,
                                     &PyReversed_Type, &PyZip_Type, NULL});
    }
    bool ready = originals &&
                 add_functions(module,
                               "abs all any ascii bin bool chr complex dict divmod float format frozenset hash hex int "
                               "max min oct ord range repr round set slice sorted str sum",
                               BUILTIN_READS) &&
                 add_functions(module, "enumerate len list reversed tuple zip", BUILTIN_ITERATES) &&
                 add_functions(module, "isinstance", BUILTIN_TESTS_TYPE) && add_functions(module, "next", BUILTIN_NONE);
    Py_XDECREF(module);
    Py_XDECREF(letters);
    Py_XDECREF(text);
    return ready;
}
