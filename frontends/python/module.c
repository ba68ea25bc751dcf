#include "frontends/python/module.h"

#include "frontends/python/calls/private.h"
#include "frontends/python/dataflow/schedule.h"
#include "frontends/python/externals/externals.h"
#include "frontends/python/objects/objects.h"
#include "frontends/python/objects/reads/watch.h"
#include "frontends/python/sharing/sharing.h"
#include "frontends/python/store/store.h"

// Each part adds its own types and functions to the module.
static bool (*const parts[])(PyObject *module) = {
    own_imports_init, objects_init,  watch_init,  requests_init, spending_init,      annotated_init,
    sender_init,      dataflow_init, handle_init, limit_init,    opportunistic_init, run_init,
    scope_init,       workers_init,  codec_init,  results_init,  transfer_init,      sharing_init,
};

PyObject *package_attribute(const char *module, const char *name)
{
    // A module that another thread is still importing lacks the name; the import below then waits for it.
    // A standard module's name may have been taken by one of the program's.
    bool is_ours = g_str_has_prefix(module, "atonce");
    PyObject *owner = is_ours ? Py_XNewRef(PyDict_GetItemString(PyImport_GetModuleDict(), module)) : NULL;
    PyObject *attribute = owner ? PyObject_GetAttrString(owner, name) : NULL;
    Py_XDECREF(owner);
    if (attribute)
        return attribute;

    exception_discard();
    owner = own_import(module);
    attribute = owner ? PyObject_GetAttrString(owner, name) : NULL;
    Py_XDECREF(owner);
    return attribute;
}

static PyObject *call_function(const char *module, const char *function, PyObject *arguments)
{
    PyObject *callable = package_attribute(module, function);
    PyObject *diverter = own_imports_begin();
    PyObject *result = callable ? PyObject_CallObject(callable, arguments) : NULL;
    own_imports_end(diverter);
    Py_XDECREF(callable);
    return result;
}

static PyObject *build_and_call(const char *module, const char *function, bool insists, const char *format,
                                va_list values)
{
    PyObject *arguments = Py_VaBuildValue(format, values);
    if (!arguments)
        return NULL;
    PyObject *result = call_function(module, function, arguments);
    PyObject *interruption = insists ? interruption_take() : NULL;
    if (interruption)
        result = call_function(module, function, arguments);
    interruption_postpone(interruption);
    Py_DECREF(arguments);
    return result;
}

PyObject *package_call(const char *module, const char *function, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *result = build_and_call(module, function, false, format, values);
    va_end(values);
    return result;
}

PyObject *package_insist(const char *module, const char *function, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *result = build_and_call(module, function, true, format, values);
    va_end(values);
    return result;
}

static PyObject *exception_class(ErrorCode code)
{
    switch (code) {
    case ERROR_SOURCE:
    case ERROR_USAGE:
        return Py_NewRef(PyExc_ValueError);
    case ERROR_LIMIT:
        return scope_limit_error();
    case ERROR_INTERRUPTED:
        return Py_NewRef(PyExc_KeyboardInterrupt);
    case ERROR_SYSTEM:
        return Py_NewRef(PyExc_OSError);
    default:
        return Py_NewRef(PyExc_RuntimeError);
    }
}

PyObject *raise_error(GError *error)
{
    PyObject *class = exception_class(error->code);
    if (class)
        PyErr_Format(class, "%s", error->message);
    Py_XDECREF(class);
    g_error_free(error);
    return NULL;
}

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "atonce._engine",
    .m_doc = "The engine behind the atonce package.",
    .m_size = -1,
};

PyMODINIT_FUNC PyInit__engine(void); // NOLINT(readability-identifier-naming): CPython looks for this name

PyMODINIT_FUNC PyInit__engine(void)
{
    PyObject *module = PyModule_Create(&definition);
    bool ready = module && PyModule_AddStringConstant(module, "version", ATONCE_VERSION) == 0;
    for (size_t i = 0; ready && i < G_N_ELEMENTS(parts); i++)
        ready = parts[i](module);
    if (!ready)
        Py_CLEAR(module);
    return module;
}
