#include "frontends/python/objects/plain.h"

#include <glib.h>

static GHashTable *kinds; // from a type to its PlainKind

// A date with a zone may run the zone's code.
static PlainKind kind_of_date(PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if ((type->tp_flags & Py_TPFLAGS_HEAPTYPE) || !g_str_has_prefix(type->tp_name, "datetime."))
        return PLAIN_NOT;
    const char *name = type->tp_name + strlen("datetime.");
    if (!g_str_equal(name, "datetime") && !g_str_equal(name, "time"))
        return g_str_equal(name, "tzinfo") ? PLAIN_NOT : PLAIN_SCALAR;
    PyObject *zone = PyObject_GetAttrString(object, "tzinfo");
    PlainKind kind = zone ? plain_kind(zone) : PLAIN_NOT;
    Py_XDECREF(zone);
    return kind;
}

PlainKind plain_kind(PyObject *object)
{
    const PyTypeObject *type = Py_TYPE(object);
    if (type == &PyLong_Type || type == &PyUnicode_Type || type == &PyFloat_Type || type == &PyBool_Type)
        return PLAIN_SCALAR;
    if (type == &PyList_Type || type == &PyDict_Type)
        return PLAIN_CONTAINER;
    if (type == &PyTuple_Type)
        return PLAIN_FROZEN;
    PlainKind kind = GPOINTER_TO_INT(g_hash_table_lookup(kinds, type));
    return kind ? kind : kind_of_date(object);
}

static void add_kinds(PlainKind kind, PyTypeObject *const *types)
{
    for (; *types; types++)
        g_hash_table_insert(kinds, *types, GINT_TO_POINTER(kind));
}

bool plain_init(void)
{
    PyObject *text = PyUnicode_FromString("text");
    PyObject *letters = text ? PyObject_GetIter(text) : NULL;
    Py_XDECREF(text);
    if (!letters)
        return false;
    kinds = g_hash_table_new(NULL, NULL);
    add_kinds(PLAIN_SCALAR, (PyTypeObject *[]){Py_TYPE(Py_None), Py_TYPE(Py_Ellipsis), &PyBytes_Type, &PyComplex_Type,
                                               &PyRange_Type, NULL});
    add_kinds(PLAIN_FROZEN, (PyTypeObject *[]){&PyFrozenSet_Type, &PySlice_Type, NULL});
    add_kinds(PLAIN_CONTAINER, (PyTypeObject *[]){&PySet_Type, NULL});
    add_kinds(PLAIN_VIEW, (PyTypeObject *[]){&PyDictKeys_Type, &PyDictValues_Type, &PyDictItems_Type, NULL});
    add_kinds(PLAIN_ITERATOR,
              (PyTypeObject *[]){Py_TYPE(letters), &PyUnicodeIter_Type, &PyBytesIter_Type, &PyTupleIter_Type,
                                 &PyListIter_Type, &PyListRevIter_Type, &PyRangeIter_Type, &PySetIter_Type,
                                 &PyDictIterKey_Type, &PyDictIterValue_Type, &PyDictIterItem_Type, &PyEnum_Type,
                                 &PyReversed_Type, &PyZip_Type, NULL});
    Py_DECREF(letters);
    return true;
}
