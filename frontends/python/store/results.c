// atonce._engine.Results and Claim. atonce/_engine.pyi says what each method does.
#include "frontends/python/store/store.h"

#include "rules/store/claim.h"
#include "rules/store/notes.h"
#include "rules/store/results.h"

typedef struct {
    PyObject ob_base;
    Results *results;
    PyObject *report; // is called with a topic and a message when there is trouble
} PythonResults;

typedef struct {
    PyObject ob_base;
    Claim *claim; // NULL once it is released
} PythonClaim;

// Evaluates `expression`, which may wait for the disk or for another process, without the interpreter lock.
#define UNLOCKED(expression)                         \
    do {                                             \
        PyThreadState *thread = PyEval_SaveThread(); \
        expression;                                  \
        PyEval_RestoreThread(thread);                \
    } while (false)

static PyObject *try_claim(PythonClaim *self, PyObject *Py_UNUSED(unused))
{
    return PyBool_FromLong(!self->claim || claim_try(self->claim));
}

static PyObject *pause_claim(PythonClaim *Py_UNUSED(self), PyObject *Py_UNUSED(unused))
{
    UNLOCKED(claim_pause());
    Py_RETURN_NONE;
}

static PyObject *release_claim(PythonClaim *self, PyObject *Py_UNUSED(unused))
{
    claim_free(g_steal_pointer(&self->claim));
    Py_RETURN_NONE;
}

static void python_claim_free(PythonClaim *self)
{
    claim_free(self->claim);
    PyObject_Free(self);
}

static PyMethodDef claim_methods[] = {
    {"may_go_ahead", (PyCFunction)try_claim, METH_NOARGS, NULL},
    {"pause", (PyCFunction)pause_claim, METH_NOARGS, NULL},
    {"release", (PyCFunction)release_claim, METH_NOARGS, NULL},
    {0},
};

static PyTypeObject claim_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "atonce._engine.Claim",
    .tp_basicsize = sizeof(PythonClaim),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = (destructor)python_claim_free,
    .tp_methods = claim_methods,
};

static Store *store_of(const PythonResults *self)
{
    return results_store(self->results);
}

static bool report(const PythonResults *self, const char *topic, const char *message)
{
    PyObject *reported = PyObject_CallFunction(self->report, "sN", topic, PyUnicode_DecodeFSDefault(message));
    Py_XDECREF(reported);
    return reported != NULL;
}

// Reports any notice and any `error`, which it frees, and returns `result`, which it steals.
static PyObject *conclude(const PythonResults *self, const char *topic, GError *error, PyObject *result)
{
    g_autofree char *notice = store_take_notice(store_of(self));
    if (result && ((notice && !report(self, "notice", notice)) || (error && !report(self, topic, error->message))))
        Py_CLEAR(result);
    g_clear_error(&error);
    return result;
}

static PyObject *number_to_python(int64_t number)
{
    return number < 0 ? Py_NewRef(Py_None) : PyLong_FromLongLong(number);
}

static PyObject *python_results_new(PyTypeObject *type, PyObject *arguments, PyObject *Py_UNUSED(keywords))
{
    PyObject *path, *reporter;
    int resume, continuing;
    if (!PyArg_ParseTuple(arguments, "O&ppO", PyUnicode_FSConverter, &path, &resume, &continuing, &reporter))
        return NULL;
    GError *error = NULL;
    Store *store;
    UNLOCKED(store = store_open(PyBytes_AS_STRING(path), STORE_CREATE, &error));
    Py_DECREF(path);
    if (!store)
        return raise_error(error);

    PythonResults *self = PyObject_New(PythonResults, type);
    if (!self) {
        store_close(store);
        return NULL;
    }
    self->results = results_new(store, resume, continuing);
    self->report = Py_NewRef(reporter);
    return conclude(self, NULL, NULL, (PyObject *)self);
}

static void python_results_free(PythonResults *self)
{
    results_unref(self->results);
    Py_DECREF(self->report);
    PyObject_Free(self);
}

// This and the next are converters for PyArg_ParseTuple.
static int parse_digest(PyObject *bytes, void *digest)
{
    if (!PyBytes_Check(bytes) || PyBytes_GET_SIZE(bytes) != sizeof(Digest)) {
        PyErr_Format(PyExc_ValueError, "a digest is %zu bytes", sizeof(Digest));
        return false;
    }
    memcpy(digest, PyBytes_AS_STRING(bytes), sizeof(Digest));
    return true;
}

// The key borrows the function's name.
static int parse_key(PyObject *tuple, void *data)
{
    EntryKey *key = data;
    const char *kind;
    int by_digest;
    if (!PyArg_Parse(tuple, "(ssO&O&p)", &kind, &key->function, parse_digest, &key->code, parse_digest, &key->arguments,
                     &by_digest))
        return false;
    key->by_digest = by_digest;
    key->occurrence = 0;
    if (!entry_kind_parse(kind, &key->kind))
        PyErr_Format(PyExc_ValueError, "the results of %s calls are not stored", kind);
    return !PyErr_Occurred();
}

static GBytes *borrow(PyObject *bytes)
{
    return g_bytes_new_static(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes));
}

static PyObject *get(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_key, &key, &key.occurrence))
        return NULL;
    GError *error = NULL;
    g_autoptr(GBytes) value = NULL;
    UNLOCKED(value = store_get(store_of(self), &key, &error));
    return conclude(self, "read", error, bytes_to_python(value));
}

static PyObject *put(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    PyObject *bytes;
    if (!PyArg_ParseTuple(arguments, "O&IS", parse_key, &key, &key.occurrence, &bytes))
        return NULL;
    GError *error = NULL;
    g_autoptr(GBytes) value = borrow(bytes);
    UNLOCKED(store_put(store_of(self), &key, value, &error));
    return conclude(self, "write", error, Py_NewRef(Py_None));
}

static PyObject *get_mark(PythonResults *self, PyObject *Py_UNUSED(unused))
{
    return PyLong_FromUnsignedLongLong(store_mark(store_of(self)));
}

static PyObject *is_safe(PythonResults *self, PyObject *arguments)
{
    unsigned long long mark;
    return PyArg_ParseTuple(arguments, "K", &mark) ? PyBool_FromLong(store_is_safe(store_of(self), mark)) : NULL;
}

static PyObject *wait_for(PythonResults *self, PyObject *arguments)
{
    unsigned long long mark = STORE_EVERYTHING;
    if (!PyArg_ParseTuple(arguments, "|K", &mark))
        return NULL;
    UNLOCKED(store_wait(store_of(self), mark));
    return conclude(self, NULL, NULL, Py_NewRef(Py_None));
}

static PyObject *next_number(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_key, &key, &key.occurrence))
        return NULL;
    GError *error = NULL;
    int64_t found;
    UNLOCKED(store_next(store_of(self), &key, &found, &error));
    return conclude(self, "read", error, number_to_python(found));
}

static PyObject *has_named(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&", parse_key, &key))
        return NULL;
    GError *error = NULL;
    bool found;
    UNLOCKED(store_has_named(store_of(self), &key, &found, &error));
    return conclude(self, "read", error, PyBool_FromLong(found));
}

static PyObject *swap(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    uint32_t other;
    if (!PyArg_ParseTuple(arguments, "O&II", parse_key, &key, &key.occurrence, &other))
        return NULL;
    GError *error = NULL;
    bool swapped;
    UNLOCKED(swapped = store_swap(store_of(self), &key, other, &error));
    return conclude(self, "write", error, PyBool_FromLong(swapped));
}

static PyObject *code_of(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_key, &key, &key.occurrence))
        return NULL;
    UNLOCKED(store_read_label(store_of(self), &key, NULL));
    return PyBytes_FromStringAndSize((const char *)&key.code, sizeof key.code);
}

// A store that cannot be written still answers, so the failures of the next three are not reported.

static PyObject *relabel(PythonResults *self, PyObject *arguments)
{
    EntryKey key;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_key, &key, &key.occurrence))
        return NULL;
    UNLOCKED(store_relabel(store_of(self), &key, NULL));
    Py_RETURN_NONE;
}

static PyObject *move(PythonResults *self, PyObject *arguments)
{
    EntryKey old, key;
    if (!PyArg_ParseTuple(arguments, "O&IO&I", parse_key, &old, &old.occurrence, parse_key, &key, &key.occurrence))
        return NULL;
    UNLOCKED(store_move(store_of(self), &old, &key, NULL));
    Py_RETURN_NONE;
}

static PyObject *put_note(PythonResults *self, PyObject *arguments)
{
    EntryKey owner;
    Digest topic;
    PyObject *item_bytes, *value_bytes;
    if (!PyArg_ParseTuple(arguments, "O&O&SS", parse_key, &owner, parse_digest, &topic, &item_bytes, &value_bytes))
        return NULL;
    g_autoptr(GBytes) item = borrow(item_bytes);
    g_autoptr(GBytes) value = borrow(value_bytes);
    Note note = {item, value};
    bool kept;
    UNLOCKED(kept = notes_put(store_of(self), &owner, topic, note, NULL));
    return PyBool_FromLong(kept);
}

static PyObject *get_notes(PythonResults *self, PyObject *arguments)
{
    Digest topic;
    PyObject *item_bytes = NULL;
    if (!PyArg_ParseTuple(arguments, "O&|S", parse_digest, &topic, &item_bytes))
        return NULL;
    GError *error = NULL;
    g_autoptr(GBytes) item = item_bytes ? borrow(item_bytes) : NULL;
    g_autoptr(GArray) notes = NULL;
    UNLOCKED(notes = notes_get(store_of(self), topic, item, &error));
    PyObject *pairs = PyList_New(notes ? notes->len : 0);
    for (guint i = 0; pairs && notes && i < notes->len; i++) {
        Note note = g_array_index(notes, Note, i);
        PyObject *pair = Py_BuildValue("NN", bytes_to_python(note.item), bytes_to_python(note.value));
        if (pair)
            PyList_SET_ITEM(pairs, i, pair);
        else
            Py_CLEAR(pairs);
    }
    return conclude(self, "read", error, pairs);
}

static PyObject *take(PythonResults *self, PyObject *arguments)
{
    Digest series;
    long long wanted = NO_NUMBER;
    if (!PyArg_ParseTuple(arguments, "O&|L", parse_digest, &series, &wanted))
        return NULL;
    GError *error = NULL;
    int64_t number = numbering_take(results_numbering(self->results), series, wanted, &error);
    return error ? conclude(self, "read", error, Py_NewRef(Py_None)) : number_to_python(number);
}

static PyObject *take_lower(PythonResults *self, PyObject *arguments)
{
    Digest series;
    uint32_t bound;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_digest, &series, &bound))
        return NULL;
    return number_to_python(numbering_take_lower(results_numbering(self->results), series, bound, NULL));
}

static PyObject *give_back(PythonResults *self, PyObject *arguments)
{
    Digest series;
    uint32_t number;
    if (!PyArg_ParseTuple(arguments, "O&I", parse_digest, &series, &number))
        return NULL;
    numbering_give_back(results_numbering(self->results), series, number);
    Py_RETURN_NONE;
}

static PyObject *new_claim(PythonResults *self, PyObject *arguments)
{
    Digest call;
    PyObject *loop;
    if (!PyArg_ParseTuple(arguments, "O&O", parse_digest, &call, &loop))
        return NULL;
    PythonClaim *claim = PyObject_New(PythonClaim, &claim_type);
    if (claim)
        claim->claim = claim_new(store_of(self), call, loop == Py_None ? NULL : loop);
    return (PyObject *)claim;
}

static PyMethodDef results_methods[] = {
    {"get", (PyCFunction)get, METH_VARARGS, NULL},
    {"put", (PyCFunction)put, METH_VARARGS, NULL},
    {"mark", (PyCFunction)get_mark, METH_NOARGS, NULL},
    {"is_safe", (PyCFunction)is_safe, METH_VARARGS, NULL},
    {"wait", (PyCFunction)wait_for, METH_VARARGS, NULL},
    {"next_number", (PyCFunction)next_number, METH_VARARGS, NULL},
    {"has_named", (PyCFunction)has_named, METH_VARARGS, NULL},
    {"swap", (PyCFunction)swap, METH_VARARGS, NULL},
    {"code_of", (PyCFunction)code_of, METH_VARARGS, NULL},
    {"relabel", (PyCFunction)relabel, METH_VARARGS, NULL},
    {"move", (PyCFunction)move, METH_VARARGS, NULL},
    {"put_note", (PyCFunction)put_note, METH_VARARGS, NULL},
    {"notes", (PyCFunction)get_notes, METH_VARARGS, NULL},
    {"take", (PyCFunction)take, METH_VARARGS, NULL},
    {"take_lower", (PyCFunction)take_lower, METH_VARARGS, NULL},
    {"give_back", (PyCFunction)give_back, METH_VARARGS, NULL},
    {"claim", (PyCFunction)new_claim, METH_VARARGS, NULL},
    {0},
};

static PyTypeObject results_type = {
    .ob_base = {PyObject_HEAD_INIT(NULL) 0},
    .tp_name = "atonce._engine.Results",
    .tp_doc = "One run's use of a store. The file is closed when this is dropped.",
    .tp_basicsize = sizeof(PythonResults),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = python_results_new,
    .tp_dealloc = (destructor)python_results_free,
    .tp_methods = results_methods,
};

bool results_init(PyObject *module)
{
    return PyModule_AddType(module, &results_type) == 0 && PyModule_AddType(module, &claim_type) == 0 &&
           PyModule_AddIntMacro(module, CLAIM_PAUSE_MILLISECONDS) == 0;
}
