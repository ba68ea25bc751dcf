#include "frontends/python/own_imports.h"

#include <glib.h>

#include "frontends/python/exceptions.h"

static PyObject *builtins, *import_name, *plain_import;
static PyObject *is_own, *import_own, *load, *shadowed; // of atonce/_own_imports.py

static PyObject *divert(PyObject *program_import, PyObject *arguments, PyObject *keywords)
{
    PyObject *answer = PyObject_Call(is_own, arguments, keywords);
    if (!answer && !PyErr_ExceptionMatches(PyExc_Exception))
        return NULL;
    PyErr_Clear();
    PyObject *importer = answer == Py_True ? import_own : program_import;
    Py_XDECREF(answer);
    return PyObject_Call(importer, arguments, keywords);
}

static PyMethodDef diverter_definition = {"__import__", _PyCFunction_CAST(divert), METH_VARARGS | METH_KEYWORDS, NULL};

static PyObject *current_import(void)
{
    return PyDict_GetItem(builtins, import_name);
}

// A new reference to the function that has taken the place of `__import__`, or NULL.
static PyObject *install_diverter(void)
{
    PyObject *current = current_import();
    if (!current || (PyCFunction_Check(current) && ((PyCFunctionObject *)current)->m_ml == &diverter_definition))
        return NULL;
    PyObject *earlier = exception_take();
    PyObject *diverter = PyCFunction_New(&diverter_definition, current);
    if (diverter)
        PyDict_SetItem(builtins, import_name, diverter);
    exception_discard();
    exception_restore(earlier);
    return diverter;
}

PyObject *own_imports_begin(void)
{
    return current_import() == plain_import ? NULL : install_diverter();
}

void own_imports_end(PyObject *diverter)
{
    // Replacing a value allocates nothing, and so cannot fail.
    if (diverter && current_import() == diverter)
        PyDict_SetItem(builtins, import_name, PyCFunction_GET_SELF(diverter));
    Py_XDECREF(diverter);
}

PyObject *own_import(const char *name)
{
    // No Python code runs for a module that is loaded already, unless a file of the program's has its name.
    PyObject *text = PyUnicode_FromString(name);
    PyObject *module = text && PySet_Contains(shadowed, text) == 0 ? PyImport_GetModule(text) : NULL;
    if (text && !module && !PyErr_Occurred()) {
        PyObject *diverter = own_imports_begin();
        module = PyObject_CallOneArg(load, text);
        own_imports_end(diverter);
    }
    Py_XDECREF(text);
    return module;
}

static PyObject *divert_imports(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    Py_XDECREF(install_diverter());
    Py_RETURN_NONE;
}

bool own_imports_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"divert_imports", divert_imports, METH_NOARGS, NULL}, {0}};
    builtins = Py_NewRef(PyEval_GetBuiltins());
    PyObject *part = PyImport_ImportModule("atonce._own_imports");
    bool ready = part && (import_name = PyUnicode_InternFromString("__import__")) &&
                 (plain_import = PyObject_GetAttrString(part, "_plain_import")) &&
                 (shadowed = PyObject_GetAttrString(part, "_shadowed")) &&
                 (is_own = PyObject_GetAttrString(part, "is_own")) &&
                 (import_own = PyObject_GetAttrString(part, "import_own")) &&
                 (load = PyObject_GetAttrString(part, "load")) && PyModule_AddFunctions(module, functions) == 0;
    Py_XDECREF(part);
    return ready;
}
