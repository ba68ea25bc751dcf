#include "frontends/python/calls/annotated.h"

#include <structmember.h>

#include "frontends/python/calls/private.h"

static SourceLine calling_line(void)
{
    PyFrameObject *frame = PyEval_GetFrame();
    if (!frame)
        return (SourceLine){0};
    PyCodeObject *code = PyFrame_GetCode(frame);
    SourceLine at = source_line_of(code, PyFrame_GetLineNumber(frame));
    Py_DECREF(code);
    return at;
}

// Whether the caller of an `async def` external expects a coroutine rather than its result.
static bool caller_awaits(void)
{
    PyFrameObject *frame = PyEval_GetFrame();
    if (!frame)
        return false;
    PyCodeObject *code = PyFrame_GetCode(frame);
    bool awaits = code->co_flags & (CO_COROUTINE | CO_ASYNC_GENERATOR | CO_ITERABLE_COROUTINE);
    Py_DECREF(code);
    if (awaits)
        return true;

    PyObject *loop = running_loop();
    PyObject *answer = package_call("atonce._awaiting", "passes_coroutine_on", "(O)", loop ? loop : Py_None);
    awaits = answer == Py_True;
    Py_XDECREF(answer);
    Py_XDECREF(loop);
    return awaits;
}

static PyObject *call_in_scope(Scope *scope, Request *request)
{
    if (ledger_is_traced(scope->run->ledger))
        request->at = calling_line();
    if (request->function->is_async && (request->function->entry || caller_awaits()))
        return package_call("atonce._loop", "awaited", "(OOO(zI))", request->function, request->arguments,
                            or_none(request->keywords), request->at.file, request->at.line);
    return PyErr_Occurred() ? NULL : reach_and_wait(scope, request);
}

static bool pack(Request *request, PyObject *const *values, Py_ssize_t count, PyObject *names)
{
    request->arguments = PyTuple_New(count);
    if (!request->arguments)
        return false;
    for (Py_ssize_t i = 0; i < count; i++)
        PyTuple_SET_ITEM(request->arguments, i, Py_NewRef(values[i]));
    if (!names)
        return true;

    request->keywords = PyDict_New();
    for (Py_ssize_t i = 0; request->keywords && i < PyTuple_GET_SIZE(names); i++)
        if (PyDict_SetItem(request->keywords, PyTuple_GET_ITEM(names, i), values[count + i]) < 0)
            return false;
    return request->keywords != NULL;
}

bool (*annotated_gate)(Annotated *function);

// Whether the scheduler has no part in the call. It has one in a catalog's function that is nested in another call.
static bool is_only_called(const Annotated *function, PyObject *scope)
{
    if (scope != Py_None)
        return function->entry && ((Scope *)scope)->run->no_catalog;
    PyObject *outer = function->entry && Py_IsInitialized() ? handle_running() : NULL;
    Py_XDECREF(outer);
    return !outer;
}

static PyObject *call_annotated(PyObject *self, PyObject *const *values, size_t count, PyObject *names)
{
    if (annotated_gate && !annotated_gate((Annotated *)self))
        return NULL;
    Request request = {.function = (Annotated *)self};
    PyObject *scope = scope_for_call(request.function);
    PyObject *result = NULL;
    if (scope && is_only_called(request.function, scope))
        result = PyObject_Vectorcall(request.function->function, values, count, names);
    else if (scope && pack(&request, values, PyVectorcall_NARGS(count), names))
        result =
            scope != Py_None && catalog_admits((Scope *)scope, request.function, request.arguments, request.keywords)
                ? call_in_scope((Scope *)scope, &request)
                : catalog_call_plainly(&request);
    Py_XDECREF(request.arguments);
    Py_XDECREF(request.keywords);
    Py_XDECREF(scope);
    return result;
}

static PyObject *annotated_new(PyTypeObject *type, PyObject *arguments, G_GNUC_UNUSED PyObject *keywords)
{
    PyObject *function;
    const char *name;
    int is_async;
    if (!PyArg_ParseTuple(arguments, "Osp", &function, &name, &is_async))
        return NULL;
    Annotated *self = (Annotated *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->vectorcall = call_annotated;
    self->function = Py_NewRef(function);
    self->is_async = is_async;
    self->external = (External){
        .methods = &python_call_methods,
        .name = g_intern_string(name),
        .throttle = throttle_new(throttle_bounds(DEFAULT_CALLS_IN_FLIGHT)),
    };
    return (PyObject *)self;
}

static PyObject *configure(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    Annotated *self;
    const char *resource;
    PyObject *limit, *executor;
    double timeout;
    unsigned retries;
    if (!PyArg_ParseTuple(arguments, "O!zOdIO", &annotated_type, &self, &resource, &limit, &timeout, &retries,
                          &executor))
        return NULL;
    ThrottleBounds bounds;
    Throttle *throttle = limit_throttle(limit, &bounds);
    if (!throttle)
        return NULL;

    Throttle *former = self->external.throttle;
    self->external.throttle = throttle_ref(throttle);
    throttle_unref(former);
    self->external.resource = g_intern_string(resource);
    self->external.timeout = timeout > 0 ? (int64_t)CLAMP(timeout * G_USEC_PER_SEC, 1, 1e15) : 0;
    self->external.retries = retries;
    self->counts_tokens = bounds.tokens != UNLIMITED;
    self->has_rate = self->counts_tokens || bounds.calls != UNLIMITED;
    Py_XSETREF(self->executor, executor == Py_None ? NULL : Py_NewRef(executor));
    Py_RETURN_NONE;
}

static int traverse(Annotated *self, visitproc visit, void *arg)
{
    Py_VISIT(self->function);
    Py_VISIT(self->executor);
    Py_VISIT(self->entry);
    Py_VISIT(self->dict);
    return 0;
}

static void annotated_free(Annotated *self)
{
    PyObject_GC_UnTrack(self);
    if (self->weak_references)
        PyObject_ClearWeakRefs((PyObject *)self);
    throttle_unref(self->external.throttle);
    Py_DECREF(self->function);
    Py_XDECREF(self->executor);
    Py_XDECREF(self->entry);
    Py_XDECREF(self->dict);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *get_attribute(PyObject *self, PyObject *name)
{
    return wrapper_get_attribute(self, ((Annotated *)self)->function, name);
}

static PyObject *bind(PyObject *self, PyObject *instance, G_GNUC_UNUSED PyObject *owner)
{
    return wrapper_bind(self, ((Annotated *)self)->function, instance);
}

static PyObject *represent(Annotated *self)
{
    return PyUnicode_FromFormat("<%s function %s>", annotation_name(self->external.annotation), self->external.name);
}

static PyObject *get_annotation(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return PyUnicode_FromString(annotation_name(((Annotated *)self)->external.annotation));
}

static int set_annotation(PyObject *self, PyObject *value, G_GNUC_UNUSED void *unused)
{
    const char *text = value && PyUnicode_Check(value) ? PyUnicode_AsUTF8(value) : NULL;
    Annotation annotation;
    if (!text || !annotation_parse(text, &annotation)) {
        PyErr_SetString(PyExc_ValueError, "there is no such annotation");
        return -1;
    }
    ((Annotated *)self)->external.annotation = annotation;
    return 0;
}

static PyGetSetDef properties[] = {
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, NULL, NULL},
    {"annotation", get_annotation, set_annotation, NULL, NULL},
    {0},
};

static PyMemberDef members[] = {
    {"name", T_STRING, offsetof(Annotated, external.name), READONLY, NULL},
    {"is_async", T_BOOL, offsetof(Annotated, is_async), READONLY, NULL},
    {"_entry", T_OBJECT, offsetof(Annotated, entry), 0, NULL},
    {"_limits_only_early", T_BOOL, offsetof(Annotated, external.limits_only_early), 0, NULL},
    {"_always", T_BOOL, offsetof(Annotated, always), 0, NULL},
    {0},
};

PyTypeObject annotated_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Annotated",
    .tp_basicsize = sizeof(Annotated),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = annotated_new,
    .tp_dealloc = (destructor)annotated_free,
    .tp_traverse = (traverseproc)traverse,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(Annotated, vectorcall),
    .tp_dictoffset = offsetof(Annotated, dict),
    .tp_weaklistoffset = offsetof(Annotated, weak_references),
    .tp_getattro = get_attribute,
    .tp_descr_get = bind,
    .tp_repr = (reprfunc)represent,
    .tp_methods = wrapper_methods,
    .tp_members = members,
    .tp_getset = properties,
};

static PyMethodDef functions[] = {{"configure", configure, METH_VARARGS, NULL}, {0}};

bool annotated_init(PyObject *module)
{
    return PyModule_AddType(module, &annotated_type) == 0 && PyModule_AddFunctions(module, functions) == 0;
}
