#include "frontends/python/dataflow/builtins.h"

#include <glib.h>

#include "frontends/python/objects/changes.h"

static GHashTable *functions; // from a built-in, or the PyMethodDef of a container's method, to its Builtin
static PyObject *originals;   // a dict of those built-ins by name, as they were on import

static Builtin builtin_of_method(PyObject *callee, PyObject **self)
{
    PyObject *owner = PyCFunction_GET_SELF(callee);
    if (owner && PyModule_CheckExact(owner)) {
        const PyModuleDef *module = PyModule_GetDef(owner);
        return module && g_str_equal(module->m_name, "math") ? BUILTIN_READS : BUILTIN_NONE;
    }
    PlainKind kind = owner ? plain_kind(owner) : PLAIN_NOT;
    if (kind != PLAIN_SCALAR && kind != PLAIN_FROZEN && kind != PLAIN_CONTAINER)
        return BUILTIN_NONE;
    *self = owner;
    PyMethodDef *method = ((PyCFunctionObject *)callee)->m_ml;
    if (kind != PLAIN_CONTAINER)
        return method->ml_name[0] == '_' ? BUILTIN_NONE : BUILTIN_READS;
    Builtin builtin = GPOINTER_TO_INT(g_hash_table_lookup(functions, method));
    if (!builtin) {
        bool may_change = method->ml_name[0] == '_' || method_changes(Py_TYPE(owner), method->ml_name);
        builtin = may_change ? BUILTIN_CHANGES : BUILTIN_READS;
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

bool builtins_init(void)
{
    PyObject *module = PyImport_ImportModule("builtins");
    originals = module ? PyDict_New() : NULL;
    functions = g_hash_table_new(NULL, NULL);
    bool ready = originals &&
                 add_functions(module,
                               "abs all any ascii bin bool chr complex dict divmod float format frozenset hash hex int "
                               "max min oct ord range repr round set slice sorted str sum",
                               BUILTIN_READS) &&
                 add_functions(module, "enumerate len list reversed tuple zip", BUILTIN_ITERATES) &&
                 add_functions(module, "isinstance", BUILTIN_TESTS_TYPE) && add_functions(module, "next", BUILTIN_NONE);
    Py_XDECREF(module);
    return ready;
}
