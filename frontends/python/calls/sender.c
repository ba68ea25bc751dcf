// atonce._engine.Sender: lets a request of the catalog's be sent again where it stands (strategies/scheduler/crowd.h).
#include "frontends/python/calls/private.h"
#include "strategies/scheduler/crowd.h"

typedef struct {
    PyObject ob_base;
    Sender sender;
    PyObject *call; // the handle of the outermost call around it, or NULL
    Throttle *throttle;
} PythonSender;

static PyObject *sender_new(PyTypeObject *type, PyObject *arguments, G_GNUC_UNUSED PyObject *keywords)
{
    Annotated *function;
    PyObject *around;
    if (!PyArg_ParseTuple(arguments, "O!O", &annotated_type, &function, &around))
        return NULL;
    Handle *handle = Py_IS_TYPE(around, &handle_type) ? handle_outermost((Handle *)around) : NULL;
    PythonSender *self = (PythonSender *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->call = Py_XNewRef((PyObject *)handle);
    self->throttle = throttle_ref(function->external.throttle);
    sender_begin(&self->sender, handle ? &handle->call->base : NULL, self->throttle);
    return (PyObject *)self;
}

static PyObject *step_back(PythonSender *self, PyObject *arguments)
{
    int refusal;
    double seconds;
    if (!PyArg_ParseTuple(arguments, "id", &refusal, &seconds))
        return NULL;
    bool again = sender_step_back(&self->sender, (Overload)refusal, seconds);
    announce_pause();
    return PyBool_FromLong(again);
}

static PyObject *next_pause(PythonSender *self, G_GNUC_UNUSED PyObject *unused)
{
    return PyFloat_FromDouble((double)sender_pause(&self->sender) / G_USEC_PER_SEC);
}

static PyObject *end(PythonSender *self, G_GNUC_UNUSED PyObject *unused)
{
    sender_end(&self->sender);
    Py_RETURN_NONE;
}

static void sender_free(PythonSender *self)
{
    sender_end(&self->sender);
    throttle_unref(self->throttle);
    Py_XDECREF(self->call);
    Py_TYPE(self)->tp_free(self);
}

// atonce/_engine.pyi says what each does.
static PyMethodDef methods[] = {
    {"step_back", (PyCFunction)step_back, METH_VARARGS, NULL},
    {"pause", (PyCFunction)next_pause, METH_NOARGS, NULL},
    {"end", (PyCFunction)end, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject sender_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.Sender",
    .tp_basicsize = sizeof(PythonSender),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = sender_new,
    .tp_dealloc = (destructor)sender_free,
    .tp_methods = methods,
};

bool sender_init(PyObject *module)
{
    return PyModule_AddType(module, &sender_type) == 0;
}
