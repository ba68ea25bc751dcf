#include "frontends/python/calls/transcript.h"

#include "frontends/python/calls/private.h"

typedef struct {
    PyObject ob_base;
    PyObject *owner, *name; // a stream or a class, and the attribute that this wrapper has taken
    PyObject *method;
    PyObject *keep; // makes an entry of a transcript from the method and its arguments
    bool was_own;   // the owner's dict had the method, which then goes back there
} Outlet;

static PyTypeObject outlet_type;

static struct {
    size_t transcripts;
    PyObject *outlets; // a list of those that are in place
    // The streams and the number of modules at the time when the outlets were found. The outlets keep the streams
    // alive.
    const PyObject *output, *errors;
    Py_ssize_t modules;
} wrapped;

PyObject *outlet_method(PyObject *object)
{
    return Py_IS_TYPE(object, &outlet_type) ? ((Outlet *)object)->method : NULL;
}

// A new reference to the transcript of the innermost call around this code that has one, or NULL.
static PyObject *current_transcript(void)
{
    PyObject *current = NULL;
    if (PyContextVar_Get(current_variable, NULL, &current) < 0 || !current)
        return NULL;
    const PyObject *handle = Py_IS_TYPE(current, &handle_type)  ? current
                             : Py_IS_TYPE(current, &scope_type) ? ((Scope *)current)->outer
                                                                : NULL;
    while (handle && !((const Handle *)handle)->call->extras->transcript)
        handle = ((const Handle *)handle)->call->extras->outer;
    PyObject *transcript = handle ? Py_NewRef(((const Handle *)handle)->call->extras->transcript) : NULL;
    Py_DECREF(current);
    return transcript;
}

static PyObject *outlet_call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    const Outlet *outlet = (Outlet *)self;
    PyObject *transcript = current_transcript();
    if (!transcript)
        return PyObject_Call(outlet->method, arguments, keywords);
    Py_DECREF(transcript);
    PyObject *kept = PyObject_CallFunction(outlet->keep, "OOO", outlet->method, arguments, or_none(keywords));
    PyObject *entry = NULL, *result = NULL;
    if (!kept || !PyArg_ParseTuple(kept, "OO", &entry, &result)) {
        Py_XDECREF(kept);
        return NULL;
    }
    transcript = current_transcript(); // the program may have claimed the call while `keep` ran
    if (transcript)
        result = PyList_Append(transcript, entry) == 0 ? Py_NewRef(result) : NULL;
    else
        result = PyObject_Call(outlet->method, arguments, keywords);
    Py_XDECREF(transcript);
    Py_DECREF(kept);
    return result;
}

static PyObject *outlet_bind(PyObject *self, PyObject *instance, G_GNUC_UNUSED PyObject *class)
{
    return instance && instance != Py_None ? PyMethod_New(self, instance) : Py_NewRef(self);
}

static PyObject *outlet_attribute(PyObject *self, PyObject *name)
{
    return PyObject_GetAttr(((Outlet *)self)->method, name);
}

static void outlet_free(PyObject *self)
{
    Outlet *outlet = (Outlet *)self;
    Py_DECREF(outlet->owner);
    Py_DECREF(outlet->name);
    Py_DECREF(outlet->method);
    Py_DECREF(outlet->keep);
    PyObject_Free(self);
}

static PyTypeObject outlet_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce.Outlet",
    .tp_basicsize = sizeof(Outlet),
    .tp_dealloc = outlet_free,
    .tp_call = outlet_call,
    .tp_getattro = outlet_attribute,
    .tp_descr_get = outlet_bind,
};

// These two run no Python code, so no other thread comes between finding an attribute and replacing it.
static PyObject *own_attribute(PyObject *owner, PyObject *name)
{
    PyObject *dict =
        PyType_Check(owner) ? Py_NewRef(((PyTypeObject *)owner)->tp_dict) : PyObject_GenericGetDict(owner, NULL);
    PyObject *value = dict ? PyDict_GetItem(dict, name) : NULL;
    Py_XDECREF(dict);
    exception_discard();
    return value;
}

static bool set_attribute(PyObject *owner, PyObject *name, PyObject *value)
{
    int status = (PyType_Check(owner) ? PyType_Type.tp_setattro : PyObject_GenericSetAttr)(owner, name, value);
    exception_discard();
    return status == 0;
}

static bool wrap(PyObject *description)
{
    PyObject *owner, *name, *method, *keep;
    if (!PyArg_ParseTuple(description, "OUOO", &owner, &name, &method, &keep))
        return false;
    PyObject *own = own_attribute(owner, name);
    if (own && outlet_method(own))
        return true;
    Outlet *outlet = PyObject_New(Outlet, &outlet_type);
    if (!outlet)
        return false;
    *outlet = (Outlet){outlet->ob_base, Py_NewRef(owner), Py_NewRef(name), Py_NewRef(method), Py_NewRef(keep), own};
    bool is_noted = PyList_Append(wrapped.outlets, &outlet->ob_base) == 0;
    if (is_noted)
        set_attribute(owner, name, &outlet->ob_base);
    Py_DECREF(outlet);
    return is_noted;
}

static bool wrap_outlets(void)
{
    const PyObject *output = PySys_GetObject("stdout"), *errors = PySys_GetObject("stderr");
    Py_ssize_t modules = PyDict_Size(PyImport_GetModuleDict());
    if (wrapped.outlets && output == wrapped.output && errors == wrapped.errors && modules == wrapped.modules)
        return true;
    if (PyType_Ready(&outlet_type) < 0 || (!wrapped.outlets && !(wrapped.outlets = PyList_New(0))))
        return false;
    PyObject *found = package_call("atonce._outlets", "outlets", "()");
    bool is_done = found != NULL;
    for (Py_ssize_t i = 0; is_done && i < PyList_GET_SIZE(found); i++)
        is_done = wrap(PyList_GET_ITEM(found, i));
    Py_XDECREF(found);
    wrapped.output = output;
    wrapped.errors = errors;
    wrapped.modules = is_done ? modules : 0;
    return is_done;
}

// Puts the original methods back. An outlet that the program has since wrapped in turn stays, and passes everything on.
static void unwrap_outlets(void)
{
    PyObject *outlets = g_steal_pointer(&wrapped.outlets);
    for (Py_ssize_t i = 0; outlets && i < PyList_GET_SIZE(outlets); i++) {
        Outlet *outlet = (Outlet *)PyList_GET_ITEM(outlets, i);
        if (own_attribute(outlet->owner, outlet->name) == &outlet->ob_base)
            set_attribute(outlet->owner, outlet->name, outlet->was_own ? outlet->method : NULL);
    }
    Py_XDECREF(outlets);
}

bool transcript_begin(PythonCall *call)
{
    if (!(call->extras->transcript = PyList_New(0)))
        return false;
    wrapped.transcripts++;
    return wrap_outlets();
}

void transcript_clear(PythonCall *call)
{
    PyObject *transcript = g_steal_pointer(&call->extras->transcript);
    if (!transcript)
        return;
    PyObject *exception = exception_take();
    if (--wrapped.transcripts == 0)
        unwrap_outlets();
    Py_DECREF(transcript);
    exception_restore(exception);
}

void transcript_discard(PythonCall *call)
{
    if (call->extras->transcript)
        Py_TYPE(call->extras->transcript)->tp_clear(call->extras->transcript);
}

// The call may add entries while the earlier ones are given out, so the transcript ends only once it is empty.
bool transcript_release(PythonCall *call)
{
    // An equal pure call does the work of this one, so the program has now reached that too.
    bool is_given = !call->base.leader || transcript_release((PythonCall *)call->base.leader);
    while (is_given && call->extras->transcript && PyList_GET_SIZE(call->extras->transcript) > 0) {
        PyObject *entries = PySequence_List(call->extras->transcript);
        transcript_discard(call);
        PyObject *outer = current_transcript(); // of an early call that has a run of its own
        is_given = entries && (!outer || PyList_SetSlice(outer, PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, entries) == 0);
        for (Py_ssize_t i = 0; is_given && !outer && i < PyList_GET_SIZE(entries); i++) {
            PyObject *result = PyObject_CallNoArgs(PyList_GET_ITEM(entries, i));
            is_given = result != NULL;
            Py_XDECREF(result);
        }
        Py_XDECREF(outer);
        Py_XDECREF(entries);
    }
    transcript_clear(call);
    return is_given;
}
