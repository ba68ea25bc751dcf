// atonce._engine.Call: what the event-loop bridge, and a running function, can do with a call.
#include "frontends/python/calls/private.h"

Handle *handle_new(PythonCall *call)
{
    Handle *handle = (Handle *)handle_type.tp_alloc(&handle_type, 0);
    if (handle) {
        handle->call = (PythonCall *)call_ref(&call->base);
        handle->attempt = call_attempt(&call->base);
    }
    return handle;
}

static void handle_free(Handle *handle)
{
    reading_end(handle->call, handle->watching);
    if (handle->scope)
        reach_end_wait(handle->call);
    call_unref(&handle->call->base);
    Py_XDECREF(handle->scope);
    Py_XDECREF(handle->arguments);
    Py_XDECREF(handle->keywords);
    Py_TYPE(handle)->tp_free(handle);
}

static PyObject *invoke(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    return attempt_invoke(handle->call, &handle->watching);
}

static PyObject *wait_for_store(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    return stored_wait(handle->call);
}

static PyObject *end_attempt(Handle *handle, PyObject *arguments)
{
    unsigned attempt;
    PyObject *result, *exception;
    if (!PyArg_ParseTuple(arguments, "IOO", &attempt, &result, &exception))
        return NULL;
    reading_end(handle->call, g_steal_pointer(&handle->watching));
    if (exception != Py_None)
        exception_restore(Py_NewRef(exception));
    attempt_end(handle->call, attempt, exception == Py_None ? Py_NewRef(result) : NULL);
    Py_RETURN_NONE;
}

static PyObject *set_task(Handle *handle, PyObject *task)
{
    Py_XSETREF(handle->call->extras->task, task == Py_None ? NULL : Py_NewRef(task));
    Py_RETURN_NONE;
}

static PyObject *is_needed(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    return PyBool_FromLong(call_is_needed(&handle->call->base, handle->attempt));
}

static PyObject *is_reached(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    return PyBool_FromLong(call_is_awaited(&handle->call->base));
}

static PyObject *function_of(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    return Py_NewRef(handle->call->function);
}

static PyObject *defer(Handle *handle, PyObject *action)
{
    CallExtras *extras = handle->call->extras;
    if (handle->attempt != call_attempt(&handle->call->base))
        Py_RETURN_NONE;
    if (!extras->deferred && !(extras->deferred = PyList_New(0)))
        return NULL;
    return PyList_Append(extras->deferred, action) == 0 ? Py_NewRef(Py_None) : NULL;
}

static PyObject *count_tokens(Handle *handle, PyObject *count)
{
    uint64_t tokens = PyLong_AsUnsignedLongLong(count);
    if (PyErr_Occurred())
        return NULL;
    if (requests_made(handle->call) != REQUESTS_ANSWERED)
        call_count_tokens_outward(handle->call, tokens);
    Py_RETURN_NONE;
}

static PyObject *keep_place(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    call_keep_place(&handle->call->base);
    Py_RETURN_NONE;
}

static PyObject *leave_place(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    call_leave_place(&handle->call->base);
    Py_RETURN_NONE;
}

PyObject *handle_running(void)
{
    PyObject *current = NULL;
    if (PyContextVar_Get(current_variable, NULL, &current) == 0 && current && !Py_IS_TYPE(current, &handle_type))
        Py_CLEAR(current);
    return current;
}

static PyObject *running_call(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    PyObject *handle = handle_running();
    return handle ? handle : Py_NewRef(Py_None);
}

static PyObject *kept_parts(G_GNUC_UNUSED PyObject *module, PyObject *function)
{
    Handle *handle = (Handle *)handle_running();
    PythonCall *call = handle && (PyObject *)handle->call->function == function ? handle->call : NULL;
    if (call && !call->extras->parts)
        call->extras->parts = PyList_New(0);
    PyObject *parts = call ? Py_XNewRef(call->extras->parts) : PyList_New(0);
    Py_XDECREF(handle);
    return parts;
}

static PyObject *count_live_calls(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    return PyLong_FromSize_t(live_calls);
}

// The rest serves `await`.

static PyObject *reach(G_GNUC_UNUSED PyObject *module, PyObject *arguments)
{
    Request request = {.awaited = true};
    const char *file;
    if (!PyArg_ParseTuple(arguments, "O!O!O(zI)", &annotated_type, &request.function, &PyTuple_Type, &request.arguments,
                          &request.keywords, &file, &request.at.line))
        return NULL;
    request.at.file = g_intern_string(file);
    request.keywords = PyDict_Check(request.keywords) ? request.keywords : NULL;

    PyObject *scope = scope_for_call(request.function);
    if (!scope || scope == Py_None)
        return scope;
    PythonCall *call = reach_call((Scope *)scope, &request);
    Handle *handle = call ? handle_new(call) : NULL;
    if (call)
        call_unref(&call->base);
    if (!handle) {
        Py_DECREF(scope);
        return NULL;
    }
    handle->scope = (Scope *)scope;
    handle->arguments = Py_NewRef(request.arguments);
    handle->keywords = Py_XNewRef(request.keywords);
    handle->shows_progress = call->base.external->annotation != ANNOTATION_SEQUENTIAL && progress_begin(handle->scope);
    return (PyObject *)handle;
}

static bool is_awaited(const Handle *handle)
{
    if (!handle->scope)
        PyErr_SetString(PyExc_RuntimeError, "this call is not being awaited");
    return handle->scope != NULL;
}

static void stop_awaiting(Handle *handle)
{
    progress_end(handle->shows_progress);
    Py_CLEAR(handle->scope);
    Py_CLEAR(handle->arguments);
    Py_CLEAR(handle->keywords);
}

static void wake(void *callback)
{
    PyGILState_STATE state;
    if (!interpreter_enter(&state))
        return;
    PyObject *earlier = exception_take();
    PyObject *result = PyObject_CallNoArgs(callback);
    exception_report(callback);
    Py_XDECREF(result);
    Py_DECREF(callback);
    exception_restore(earlier);
    PyGILState_Release(state);
}

static PyObject *poll_call(Handle *handle, PyObject *callback)
{
    if (!is_awaited(handle))
        return NULL;
    Scope *scope = handle->scope;
    Call *call = &handle->call->base;
    void (*arrived)(Scope *, PythonCall *) = scope->closed ? NULL : scope->run->schedule->arrived;
    while (!call_is_over(call)) {
        if (call->in_place && call_state(call) == CALL_RUNNING)
            return PyLong_FromUnsignedLong(call_attempt(call));
        if (strand_wait_later(scope->strand, call, wake, Py_NewRef(callback)))
            return PyLong_FromLong(0);
        Py_DECREF(callback);
        if (arrived && !call_is_over(call))
            arrived(scope, handle->call);
        if (PyErr_Occurred())
            return NULL;
    }
    Py_RETURN_NONE;
}

static PyObject *take(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    if (!is_awaited(handle))
        return NULL;
    PythonCall *call = handle->call;
    Request request = {call->function, handle->arguments, handle->keywords, call->base.at, true};
    PyObject *result = reach_pass(handle->scope, call, &request);
    stop_awaiting(handle);
    return result;
}

static PyObject *abandon(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    if (!is_awaited(handle))
        return NULL;
    reach_abandon(handle->scope, handle->call);
    stop_awaiting(handle);
    Py_RETURN_NONE;
}

static PyObject *was_dropped(Handle *handle, G_GNUC_UNUSED PyObject *unused)
{
    return PyBool_FromLong(call_state(&handle->call->base) == CALL_DROPPED);
}

// atonce/_engine.pyi says what each does.
static PyMethodDef methods[] = {
    {"invoke", (PyCFunction)invoke, METH_NOARGS, NULL},
    {"stored_wait", (PyCFunction)wait_for_store, METH_NOARGS, NULL},
    {"end_attempt", (PyCFunction)end_attempt, METH_VARARGS, NULL},
    {"set_task", (PyCFunction)set_task, METH_O, NULL},
    {"is_needed", (PyCFunction)is_needed, METH_NOARGS, NULL},
    {"is_reached", (PyCFunction)is_reached, METH_NOARGS, NULL},
    {"function", (PyCFunction)function_of, METH_NOARGS, NULL},
    {"defer", (PyCFunction)defer, METH_O, NULL},
    {"count_tokens", (PyCFunction)count_tokens, METH_O, NULL},
    {"keep_place", (PyCFunction)keep_place, METH_NOARGS, NULL},
    {"leave_place", (PyCFunction)leave_place, METH_NOARGS, NULL},
    {"poll", (PyCFunction)poll_call, METH_O, NULL},
    {"take", (PyCFunction)take, METH_NOARGS, NULL},
    {"abandon", (PyCFunction)abandon, METH_NOARGS, NULL},
    {"was_dropped", (PyCFunction)was_dropped, METH_NOARGS, NULL},
    {0},
};

static PyMethodDef functions[] = {
    {"running_call", running_call, METH_NOARGS, NULL},
    {"kept_parts", kept_parts, METH_O, NULL},
    {"live_calls", count_live_calls, METH_NOARGS, NULL},
    {"reach", reach, METH_VARARGS, NULL},
    {0},
};

PyTypeObject handle_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Call",
    .tp_basicsize = sizeof(Handle),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = (destructor)handle_free,
    .tp_methods = methods,
};

bool handle_init(PyObject *module)
{
    return PyModule_AddType(module, &handle_type) == 0 && PyModule_AddFunctions(module, functions) == 0;
}
