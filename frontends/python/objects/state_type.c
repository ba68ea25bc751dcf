// Snapshots and digests as Python code sees them.
#include "frontends/python/objects/holders.h"

static PyObject *construct(G_GNUC_UNUSED PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    PyObject *value, *budget = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|$O", (char *[]){"", "budget", NULL}, &value, &budget))
        return NULL;
    size_t places = budget == Py_None ? STATE_UNBOUNDED : PyLong_AsSize_t(budget);
    return PyErr_Occurred() ? NULL : (PyObject *)state_new(value, places);
}

static void state_free(State *state)
{
    if (state->weak_references)
        PyObject_ClearWeakRefs((PyObject *)state);
    g_array_unref(state->holders);
    g_array_unref(state->links);
    g_hash_table_unref(state->index);
    g_clear_pointer(&state->identities, g_ptr_array_unref);
    g_clear_pointer(&state->identity_numbers, g_hash_table_unref);
    for (size_t mode = 0; mode < KEY_MODE_COUNT; mode++)
        bulk_free(state->bulks[mode]);
    parts_clear(&state->parts);
    Py_XDECREF(state->digests[false]);
    Py_XDECREF(state->digests[true]);
    Py_TYPE(state)->tp_free(state);
}

static PyObject *change(PyObject *self, G_GNUC_UNUSED PyObject *unused)
{
    return PyLong_FromUnsignedLong(state_change((State *)self));
}

static PyObject *is_current(PyObject *self, G_GNUC_UNUSED PyObject *unused)
{
    return PyBool_FromLong(state_is_current((State *)self));
}

static PyObject *describe_change(PyObject *self, G_GNUC_UNUSED PyObject *unused)
{
    return state_describe_change((State *)self);
}

static PyObject *excuse(PyObject *self, G_GNUC_UNUSED PyObject *unused)
{
    state_excuse((State *)self);
    Py_RETURN_NONE;
}

static PyObject *contains(PyObject *self, PyObject *object)
{
    return PyBool_FromLong(state_contains((State *)self, object));
}

static PyObject *number_of(PyObject *self, PyObject *object)
{
    return PyLong_FromSize_t(state_number_of((State *)self, object));
}

static PyObject *object_at(PyObject *self, PyObject *number)
{
    size_t wanted = PyLong_AsSize_t(number);
    if (PyErr_Occurred())
        return NULL;
    PyObject *object = state_object_at((State *)self, wanted);
    return Py_NewRef(object ? object : Py_None);
}

static PyObject *digest_of_state(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    int loose = false;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|p", (char *[]){"loose", NULL}, &loose))
        return NULL;
    return state_digest((State *)self, loose);
}

static PyObject *holders_where(const State *state, bool (*is_wanted)(const Holder *holder))
{
    PyObject *found = PyList_New(0);
    for (uint32_t number = 1; found && number < state->holders->len; number++) {
        const Holder *holder = holder_at(state, number);
        if (is_wanted(holder) && PyList_Append(found, holder->object) < 0)
            Py_CLEAR(found);
    }
    return found;
}

static bool is_users_function(const Holder *holder)
{
    return holder->header && PyFunction_Check(holder->object) && !holder->is_constant && !holder->in_library;
}

static bool is_users_class(const Holder *holder)
{
    return holder->header && PyType_Check(holder->object) && !holder->is_constant && !holder->in_library;
}

static bool is_cache(const Holder *holder)
{
    return g_str_equal(Py_TYPE(holder->object)->tp_name, "functools._lru_cache_wrapper");
}

static PyObject *get_caches(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return holders_where((State *)self, is_cache);
}

static bool is_mutable(const Holder *holder)
{
    return !holder->is_constant;
}

static PyObject *get_holders(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return holders_where((State *)self, is_mutable);
}

static PyObject *get_functions(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return holders_where((State *)self, is_users_function);
}

static PyObject *get_classes(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return holders_where((State *)self, is_users_class);
}

static PyObject *get_value(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return Py_NewRef(((State *)self)->parts.items[0]);
}

static PyObject *get_size(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return PyLong_FromSize_t(((State *)self)->parts.count);
}

static PyObject *get_complete(PyObject *self, G_GNUC_UNUSED void *unused)
{
    return PyBool_FromLong(((State *)self)->is_complete);
}

static PyMethodDef methods[] = {
    {"change", change, METH_NOARGS, NULL},
    {"contains", contains, METH_O, NULL},
    {"describe_change", describe_change, METH_NOARGS, NULL},
    {"digest", _PyCFunction_CAST(digest_of_state), METH_VARARGS | METH_KEYWORDS, NULL},
    {"excuse", excuse, METH_NOARGS, NULL},
    {"is_current", is_current, METH_NOARGS, NULL},
    {"number_of", number_of, METH_O, NULL},
    {"object_at", object_at, METH_O, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {"caches", get_caches, NULL, NULL, NULL},     {"classes", get_classes, NULL, NULL, NULL},
    {"complete", get_complete, NULL, NULL, NULL}, {"functions", get_functions, NULL, NULL, NULL},
    {"holders", get_holders, NULL, NULL, NULL},   {"size", get_size, NULL, NULL, NULL},
    {"value", get_value, NULL, NULL, NULL},       {0},
};

PyTypeObject state_type = {
    .ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce._engine.State",
    .tp_basicsize = sizeof(State),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = construct,
    .tp_dealloc = (destructor)state_free,
    .tp_weaklistoffset = offsetof(State, weak_references),
    .tp_methods = methods,
    .tp_getset = properties,
};

static PyObject *recent_state(G_GNUC_UNUSED PyObject *module, PyObject *value)
{
    return (PyObject *)state_of(value);
}

static PyObject *forget_states(G_GNUC_UNUSED PyObject *module, G_GNUC_UNUSED PyObject *unused)
{
    states_forget();
    Py_RETURN_NONE;
}

static PyObject *digest(G_GNUC_UNUSED PyObject *module, PyObject *arguments, PyObject *keywords)
{
    PyObject *value;
    int loose = false;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|p", (char *[]){"", "loose", NULL}, &value, &loose))
        return NULL;
    return value_digest(value, loose);
}

static PyMethodDef functions[] = {
    {"digest", _PyCFunction_CAST(digest), METH_VARARGS | METH_KEYWORDS, NULL},
    {"forget_states", forget_states, METH_NOARGS, NULL},
    {"state_of", recent_state, METH_O, NULL},
    {0},
};

bool state_init(PyObject *module)
{
    incomparable_error = PyErr_NewException("atonce._engine.Incomparable", PyExc_TypeError, NULL);
    return incomparable_error && PyModule_AddObjectRef(module, "Incomparable", incomparable_error) == 0 &&
           PyModule_AddType(module, &state_type) == 0 && PyModule_AddFunctions(module, functions) == 0;
}
