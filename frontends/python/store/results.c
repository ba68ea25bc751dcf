#include "frontends/python/store/store.h"

#include "rules/store/results.h"

typedef struct {
    PyObject ob_base;
    Results *results;
} PythonResults;

static PyObject *python_results_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *path;
    int resume, continuing;
    if (!PyArg_ParseTuple(arguments, "O&pp", PyUnicode_FSConverter, &path, &resume, &continuing))
        return NULL;
    GError *error = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    Store *store = store_open(PyBytes_AS_STRING(path), STORE_CREATE, &error);
    PyEval_RestoreThread(thread);
    Py_DECREF(path);
    if (!store)
        return raise_error(error);

    PythonResults *self = PyObject_New(PythonResults, type);
    if (self)
        self->results = results_new(store, resume, continuing);
    else
        store_close(store);
    return (PyObject *)self;
}

static void python_results_free(PyObject *self)
{
    results_unref(((PythonResults *)self)->results);
    PyObject_Free(self);
}

// A converter for PyArg_ParseTuple, from (kind, function, code, arguments). The key borrows the function's name.
static int parse_key(PyObject *tuple, void *data)
{
    EntryKey *key = data;
    const char *kind, *code, *arguments;
    Py_ssize_t code_length, arguments_length;
    if (!PyArg_Parse(tuple, "(ssy#y#)", &kind, &key->function, &code, &code_length, &arguments, &arguments_length))
        return false;
    if (!entry_kind_parse(kind, &key->kind)) {
        PyErr_Format(PyExc_ValueError, "the results of %s calls are not stored", kind);
        return false;
    }
    key->code = digest_of(code, code_length);
    key->arguments = digest_of(arguments, arguments_length);
    return true;
}

static PyObject *find(PyObject *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&", parse_key, &key))
        return NULL;
    g_autoptr(GError) error = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    g_autoptr(GBytes) value = results_find(((PythonResults *)self)->results, &key, &error);
    PyEval_RestoreThread(thread);
    return Py_BuildValue("INN", key.occurrence, bytes_to_python(value),
                         error ? PyUnicode_DecodeFSDefault(error->message) : Py_NewRef(Py_None));
}

static PyObject *keep(PyObject *self, PyObject *arguments)
{
    EntryKey key;
    const char *bytes;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(arguments, "O&Iy#", parse_key, &key, &key.occurrence, &bytes, &length))
        return NULL;
    GError *error = NULL;
    g_autoptr(GBytes) value = g_bytes_new_static(bytes, length);
    PyThreadState *thread = PyEval_SaveThread();
    bool kept = store_put(results_store(((PythonResults *)self)->results), &key, value, &error);
    PyEval_RestoreThread(thread);
    return kept ? Py_NewRef(Py_None) : raise_error(error);
}

static PyObject *release(PyObject *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_key, &key, &key.occurrence))
        return NULL;
    results_release(((PythonResults *)self)->results, &key);
    Py_RETURN_NONE;
}

static PyMethodDef results_methods[] = {
    {"find", find, METH_VARARGS, "Returns a call's occurrence, its stored result or None, and any problem."},
    {"keep", keep, METH_VARARGS, NULL},
    {"release", release, METH_VARARGS, NULL},
    {0},
};

static PyTypeObject results_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "atonce._engine.Results",
    .tp_doc = "One run's use of a store. The file is closed when this is dropped.",
    .tp_basicsize = sizeof(PythonResults),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = python_results_new,
    .tp_dealloc = python_results_free,
    .tp_methods = results_methods,
};

bool results_init(PyObject *module)
{
    return PyModule_AddType(module, &results_type) == 0;
}
