#include "frontends/python/sharing/writes.h"

#include <glib.h>
#include <stdbool.h>

#define OPERATORS(X)                     \
    X(tp_as_sequence, sq_inplace_concat) \
    X(tp_as_number, nb_inplace_add)      \
    X(tp_as_number, nb_inplace_subtract) \
    X(tp_as_number, nb_inplace_multiply) \
    X(tp_as_number, nb_inplace_and)      \
    X(tp_as_number, nb_inplace_or)       \
    X(tp_as_number, nb_inplace_xor)

// The functions that a class had.
typedef struct {
#define X(table, slot) binaryfunc slot;
    OPERATORS(X)
#undef X
    ssizeargfunc sq_inplace_repeat;
} Originals;

static void (*tell)(PyObject *container);
static GHashTable *originals; // by class; it keeps the classes alive
static PyCFunction original_missing;
static _PyCFunctionFastWithKeywords original_print;

// A class that was made later may have inherited the stand-ins from a base.
static const Originals *announce(PyObject *container)
{
    if (tell)
        tell(container);
    const Originals *found = NULL;
    for (const PyTypeObject *type = Py_TYPE(container); !found; type = type->tp_base)
        found = g_hash_table_lookup(originals, type);
    return found;
}

#define X(table, slot)                                                      \
    static PyObject *watched_##slot(PyObject *container, PyObject *operand) \
    {                                                                       \
        return announce(container)->slot(container, operand);               \
    }
OPERATORS(X)
#undef X

static PyObject *watched_sq_inplace_repeat(PyObject *container, Py_ssize_t count)
{
    return announce(container)->sq_inplace_repeat(container, count);
}

static PyObject *watched_missing(PyObject *dict, PyObject *key)
{
    if (tell)
        tell(dict);
    return original_missing(dict, key);
}

static void watch_missing(PyTypeObject *type)
{
    static PyMethodDef definition;
    PyObject *name = original_missing ? NULL : PyUnicode_InternFromString("__missing__");
    PyObject *method = name ? _PyType_Lookup(type, name) : NULL;
    Py_XDECREF(name);
    if (!method || !Py_IS_TYPE(method, &PyMethodDescr_Type) ||
        !g_str_equal(PyDescr_TYPE(method)->tp_name, "collections.defaultdict"))
        return;
    definition = *((PyMethodDescrObject *)method)->d_method;
    original_missing = definition.ml_meth;
    definition.ml_meth = watched_missing;
    ((PyMethodDescrObject *)method)->d_method = &definition;
}

// Another class may share this one's table of functions, and so have had it changed already.
static void watch_operators(PyTypeObject *type)
{
    const Originals *inherited = NULL;
    for (const PyTypeObject *base = type->tp_base; base && !inherited; base = base->tp_base)
        inherited = g_hash_table_lookup(originals, base);
    Originals found = {0};
    bool has_any = false;
#define X(table, slot)                                                                          \
    if (type->table && type->table->slot) {                                                     \
        found.slot = type->table->slot == watched_##slot ? inherited->slot : type->table->slot; \
        type->table->slot = watched_##slot;                                                     \
        has_any = true;                                                                         \
    }
    OPERATORS(X)
    X(tp_as_sequence, sq_inplace_repeat)
#undef X
    if (has_any)
        g_hash_table_insert(originals, Py_NewRef(type), g_memdup2(&found, sizeof found));
}

void writes_watch(PyTypeObject *type)
{
    if (!originals) {
        originals = g_hash_table_new(NULL, NULL);
        watch_operators(&PyList_Type);
        watch_operators(&PySet_Type);
        watch_operators(&PyDict_Type);
    }
    if (g_hash_table_contains(originals, type))
        return;
    if (type->tp_base)
        writes_watch(type->tp_base);
    watch_missing(type);
    watch_operators(type);
}

void writes_begin(void (*listener)(PyObject *container))
{
    tell = listener;
    writes_watch(&PyList_Type);
}

static PyObject *watched_print(PyObject *module, PyObject *const *arguments, Py_ssize_t count, PyObject *names)
{
    if (tell)
        tell(NULL);
    return original_print(module, arguments, count, names);
}

void writes_watch_print(PyObject *print)
{
    static PyMethodDef definition;
    if (original_print)
        return;
    definition = *((PyCFunctionObject *)print)->m_ml;
    g_assert(definition.ml_flags == (METH_FASTCALL | METH_KEYWORDS));
    original_print = (_PyCFunctionFastWithKeywords)(void (*)(void))definition.ml_meth;
    definition.ml_meth = _PyCFunction_CAST(watched_print);
    ((PyCFunctionObject *)print)->m_ml = &definition;
}
