#include "frontends/python/objects/kinds.h"

#include <glib.h>
#include <structmember.h>

#include "frontends/python/module.h"

typedef struct {
    ClassLayout layout;
    PyObject *watch; // a weak reference to the class, whose callback drops this entry
    bool is_stale;
} Known;

static GHashTable *known_types; // from a class to its Known

// Stands in when the package cannot be asked, as while the interpreter shuts down.
static ClassLayout unreadable = {.kind = OBJECT_LIBRARY, .is_hidden = true};

static void known_free(void *data)
{
    Known *known = data;
    for (unsigned i = 0; i < known->layout.slot_count; i++)
        Py_DECREF(known->layout.slots[i].name);
    g_free(known->layout.slots);
    Py_XDECREF(known->layout.reader);
    Py_XDECREF(known->layout.speller);
    Py_XDECREF(known->layout.roles);
    Py_XDECREF(known->layout.excused);
    Py_XDECREF(known->watch);
    g_free(known);
}

static PyObject *drop_type(PyObject *address, G_GNUC_UNUSED PyObject *watch)
{
    g_hash_table_remove(known_types, PyLong_AsVoidPtr(address));
    Py_RETURN_NONE;
}

static PyObject *watch_type(PyTypeObject *type)
{
    static PyMethodDef definition = {"drop_type", drop_type, METH_O, NULL};
    PyObject *address = PyLong_FromVoidPtr(type);
    PyObject *callback = address ? PyCFunction_New(&definition, address) : NULL;
    PyObject *watch = callback ? PyWeakref_NewRef((PyObject *)type, callback) : NULL;
    Py_XDECREF(callback);
    Py_XDECREF(address);
    return watch;
}

static bool read_layout(ClassLayout *layout, PyObject *answer)
{
    static uint64_t latest;
    int kind, users, library, hidden, constant, attributes, frozen;
    PyObject *slots, *reader, *speller;
    if (!PyArg_ParseTuple(answer, "ipppppO!OOp", &kind, &users, &library, &hidden, &constant, &attributes,
                          &PyTuple_Type, &slots, &reader, &speller, &frozen))
        return false;
    *layout = (ClassLayout){++latest, kind,     users,      library,
                            hidden,   constant, attributes, .slot_count = PyTuple_GET_SIZE(slots)};
    layout->slots = g_new(SlotPlace, layout->slot_count);
    for (unsigned i = 0; i < layout->slot_count; i++) {
        PyMemberDescrObject *slot = (PyMemberDescrObject *)PyTuple_GET_ITEM(slots, i);
        layout->slots[i] = (SlotPlace){Py_NewRef(PyDescr_NAME(slot)), slot->d_member->offset};
    }
    layout->reader = reader == Py_None ? NULL : Py_NewRef(reader);
    layout->speller = speller == Py_None ? NULL : Py_NewRef(speller);
    layout->is_frozen = frozen;
    layout->roles = PyDict_New();
    layout->excused = PySet_New(NULL);
    return layout->roles && layout->excused;
}

static ClassLayout *learn(PyTypeObject *type)
{
    PyObject *pending = exception_take();
    PyObject *answer = package_insist("atonce._objects.kinds", "layout_of", "(O)", type);
    Known *fresh = g_new0(Known, 1);
    bool is_read = answer && read_layout(&fresh->layout, answer) && (fresh->watch = watch_type(type));
    Py_XDECREF(answer);
    exception_discard();
    exception_restore(pending);

    // A walk may be using an entry that is already there, so that keeps its place and its slots.
    Known *known = g_hash_table_lookup(known_types, type);
    if (is_read && !known) {
        g_hash_table_insert(known_types, type, fresh);
        return &fresh->layout;
    }
    if (is_read) {
        known->layout.kind = fresh->layout.kind;
        known->layout.is_users = fresh->layout.is_users;
        known->layout.is_library = fresh->layout.is_library;
        known->is_stale = false;
        PyDict_Clear(known->layout.roles);
    }
    known_free(fresh);
    return known ? &known->layout : &unreadable;
}

ClassLayout *layout_of(PyTypeObject *type)
{
    Known *known = g_hash_table_lookup(known_types, type);
    return known && !known->is_stale ? &known->layout : learn(type);
}

ObjectKind type_kind(PyTypeObject *type)
{
    return layout_of(type)->kind;
}

bool atoms_equal(PyObject *one, PyObject *other)
{
    if (!Py_IS_TYPE(one, Py_TYPE(other)) || !is_atom(one))
        return false;
    size_t size = PyFloat_CheckExact(one) ? sizeof(double) : PyComplex_CheckExact(one) ? sizeof(Py_complex) : 0;
    return size ? memcmp(one + 1, other + 1, size) == 0 : PyObject_RichCompareBool(one, other, Py_EQ) == 1;
}

bool is_plain_tuple(PyObject *value)
{
    if (!PyTuple_Check(value) || PyTuple_CheckExact(value))
        return PyTuple_Check(value);
    static PyObject *make;
    if (!make)
        make = PyUnicode_InternFromString("_make");
    return make && Py_TYPE(value)->tp_dictoffset == 0 && _PyType_Lookup(Py_TYPE(value), make);
}

bool is_frozen(PyTypeObject *type)
{
    return layout_of(type)->is_frozen;
}

bool is_users(PyObject *thing)
{
    PyObject *answer = package_insist("atonce._objects.owners", "is_users", "(O)", thing);
    Py_XDECREF(answer);
    exception_discard();
    return answer != Py_False;
}

PyObject *attributes_in(PyObject *object)
{
    if (PyType_Check(object))
        return Py_XNewRef(((PyTypeObject *)object)->tp_dict);
    PyObject *dict = PyObject_GenericGetDict(object, NULL);
    if (!dict)
        exception_discard();
    return dict;
}

AttributeRole attribute_role(PyTypeObject *type, PyObject *name)
{
    PyObject *roles = layout_of(type)->roles;
    if (!roles || !PyUnicode_CheckExact(name))
        return ATTRIBUTE_COUNTS;
    PyObject *role = Py_XNewRef(PyDict_GetItem(roles, name));
    if (!role) {
        role = package_insist("atonce._objects.attributes", "role_of", "(OO)", type, name);
        if (!role || PyDict_SetItem(roles, name, role) < 0)
            exception_discard();
    }
    AttributeRole answer = role ? (AttributeRole)PyLong_AsLong(role) : ATTRIBUTE_COUNTS;
    Py_XDECREF(role);
    return answer;
}

static PyObject *kind_of_type(G_GNUC_UNUSED PyObject *module, PyObject *type)
{
    if (!PyType_Check(type))
        return PyErr_Format(PyExc_TypeError, "kind_of_type takes a class");
    return PyLong_FromLong(type_kind((PyTypeObject *)type));
}

static PyObject *forget_kinds(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    GHashTableIter each;
    void *known;
    for (g_hash_table_iter_init(&each, known_types); g_hash_table_iter_next(&each, NULL, &known);)
        ((Known *)known)->is_stale = true;
    Py_RETURN_NONE;
}

// Whether they are one object, or equal atoms.
static PyObject *are_same(G_GNUC_UNUSED PyObject *module, PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 2)
        return PyErr_Format(PyExc_TypeError, "are_same takes two objects");
    return PyBool_FromLong(arguments[0] == arguments[1] || atoms_equal(arguments[0], arguments[1]));
}

static PyMethodDef functions[] = {
    {"are_same", _PyCFunction_CAST(are_same), METH_FASTCALL, NULL},
    {"kind_of_type", kind_of_type, METH_O, NULL},
    {"forget_kinds", forget_kinds, METH_NOARGS, NULL},
    {0},
};

bool kinds_init(PyObject *module)
{
    known_types = g_hash_table_new_full(NULL, NULL, NULL, known_free);
    return PyModule_AddFunctions(module, functions) == 0;
}
