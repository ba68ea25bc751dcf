#include "frontends/python/calls/opportunistic.h"

#include "frontends/python/calls/private.h"

typedef struct {
    PyObject *const *values;
    size_t count;
    PyObject *names;
} VectorArguments;

static PyObject *call_function(const Opportunistic *self, const VectorArguments *arguments)
{
    return PyObject_Vectorcall(self->function, arguments->values, arguments->count, arguments->names);
}

static PyObject *call_in_scope(const Opportunistic *self, Scope *scope, const VectorArguments *arguments)
{
    const Schedule *schedule = scope->run->schedule;
    if (!schedule->call || self->cover)
        return call_function(self, arguments);
    return schedule->call(scope, self->function, arguments->values, PyVectorcall_NARGS(arguments->count),
                          arguments->names);
}

static PyObject *call_in_run(const Opportunistic *self, Run *run, const VectorArguments *arguments)
{
    Scope *scope = scope_new(run, PyEval_GetFrame(), NULL);
    PyObject *token = scope ? PyContextVar_Set(current_variable, (PyObject *)scope) : NULL;
    PyObject *result = token ? call_in_scope(self, scope, arguments) : NULL;

    PyObject *exception = exception_take();
    if (token)
        PyContextVar_Reset(current_variable, token);
    if (!run_close(run))
        Py_CLEAR(result);
    Py_XDECREF(token);
    Py_XDECREF(scope);
    exception_restore(exception);
    return result;
}

static PyObject *call_in_own_run(const Opportunistic *self, const VectorArguments *arguments)
{
    if (self->cover) {
        PyObject *body = call_function(self, arguments);
        return body ? PyObject_CallFunction(self->cover, "NO", body, self->new_run ? self->new_run : Py_None) : NULL;
    }
    PyObject *run = self->new_run ? PyObject_CallNoArgs(self->new_run) : (PyObject *)run_new(NULL);
    if (run)
        ((Run *)run)->maker = self;
    PyObject *result = run ? call_in_run(self, (Run *)run, arguments) : NULL;
    Py_XDECREF(run);
    return result;
}

// Whether a call belongs to the run around it. The rules of a run end with it, so a function that recurses must stay in
// the run of its first call to gain by them.
static bool joins(const Opportunistic *self, const Run *run)
{
    return !self->new_run || (run->is_sharing && run->maker == self);
}

static PyObject *call_opportunistic(PyObject *callable, PyObject *const *values, size_t count, PyObject *names)
{
    const Opportunistic *self = (Opportunistic *)callable;
    VectorArguments arguments = {values, count, names};
    PyObject *surroundings = scope_surroundings();
    if (!surroundings)
        return NULL;
    PyObject *result;
    if (Py_IS_TYPE(surroundings, &handle_type) || !Py_IsInitialized())
        result = call_function(self, &arguments);
    else if (surroundings != Py_None && joins(self, ((Scope *)surroundings)->run))
        result = call_in_scope(self, (Scope *)surroundings, &arguments);
    else
        result = call_in_own_run(self, &arguments);
    Py_DECREF(surroundings);
    return result;
}

static PyObject *opportunistic_new(PyTypeObject *type, PyObject *arguments, G_GNUC_UNUSED PyObject *keywords)
{
    PyObject *function, *new_run, *cover;
    if (!PyArg_ParseTuple(arguments, "OOO", &function, &new_run, &cover))
        return NULL;
    Opportunistic *self = (Opportunistic *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->vectorcall = call_opportunistic;
    self->function = Py_NewRef(function);
    self->new_run = new_run == Py_None ? NULL : Py_NewRef(new_run);
    self->cover = cover == Py_None ? NULL : Py_NewRef(cover);
    return (PyObject *)self;
}

static int traverse(Opportunistic *self, visitproc visit, void *arg)
{
    Py_VISIT(self->function);
    Py_VISIT(self->new_run);
    Py_VISIT(self->cover);
    Py_VISIT(self->dict);
    return 0;
}

static void opportunistic_free(Opportunistic *self)
{
    PyObject_GC_UnTrack(self);
    if (self->weak_references)
        PyObject_ClearWeakRefs((PyObject *)self);
    Py_DECREF(self->function);
    Py_XDECREF(self->new_run);
    Py_XDECREF(self->cover);
    Py_XDECREF(self->dict);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *get_attribute(PyObject *self, PyObject *name)
{
    return wrapper_get_attribute(self, ((Opportunistic *)self)->function, name);
}

static PyObject *bind(PyObject *self, PyObject *instance, G_GNUC_UNUSED PyObject *owner)
{
    return wrapper_bind(self, ((Opportunistic *)self)->function, instance);
}

static PyObject *represent(Opportunistic *self)
{
    return PyUnicode_FromFormat("<opportunistic %R>", self->function);
}

static PyGetSetDef properties[] = {{"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL}, {0}};

PyTypeObject opportunistic_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Opportunistic",
    .tp_basicsize = sizeof(Opportunistic),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = opportunistic_new,
    .tp_dealloc = (destructor)opportunistic_free,
    .tp_traverse = (traverseproc)traverse,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(Opportunistic, vectorcall),
    .tp_dictoffset = offsetof(Opportunistic, dict),
    .tp_weaklistoffset = offsetof(Opportunistic, weak_references),
    .tp_getattro = get_attribute,
    .tp_descr_get = bind,
    .tp_repr = (reprfunc)represent,
    .tp_methods = wrapper_methods,
    .tp_getset = properties,
};

bool opportunistic_init(PyObject *module)
{
    return PyModule_AddType(module, &opportunistic_type) == 0;
}
