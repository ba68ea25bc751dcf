#include "frontends/python/ahead/overlay/values.h"

// These two let `callable`, `functools.partial` and the abstract base classes take a token for what it stands for.
static PyObject *refuse_step(PyObject *token)
{
    return PyErr_Format(PyExc_RecursionError, "%s was used as a real object", Py_TYPE(token)->tp_name);
}

static PyObject *refuse_call(PyObject *token, PyObject *arguments G_GNUC_UNUSED, PyObject *keywords G_GNUC_UNUSED)
{
    return refuse_step(token);
}

#define TOKEN_TYPE(Struct, ...)                                                                                 \
    {                                                                                                           \
        PyVarObject_HEAD_INIT(NULL, 0).tp_name = "atonce." #Struct, .tp_basicsize = sizeof(Struct), __VA_ARGS__ \
    }

PyTypeObject unknown_type = TOKEN_TYPE(Unknown, .tp_call = refuse_call);
PyTypeObject closure_type = TOKEN_TYPE(Closure, .tp_call = refuse_call);
PyTypeObject cursor_type = TOKEN_TYPE(Cursor, .tp_iter = refuse_step, .tp_iternext = refuse_step);
PyTypeObject generator_type = TOKEN_TYPE(Generator, .tp_iter = refuse_step, .tp_iternext = refuse_step);
PyTypeObject deferred_type = TOKEN_TYPE(UnawaitedCall, .tp_call = NULL);

bool values_ready(void)
{
    PyTypeObject *types[] = {&unknown_type, &closure_type, &cursor_type, &generator_type, &deferred_type};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (PyType_Ready(types[i]) < 0)
            return false;
    return true;
}

void *token_new(Scout *scout, PyTypeObject *type)
{
    PyObject *token = PyType_GenericAlloc(type, 0);
    if (!token)
        g_error("out of memory");
    g_ptr_array_add(scout->kept, token);
    scout->bytes += type->tp_basicsize;
    return token;
}

static void add_source(Unknown *unknown, PyObject **sources, PyObject *value)
{
    if (value && !is_scalar(value) && !(is_unknown(value) && ((Unknown *)value)->source_count == 0))
        sources[unknown->source_count++] = value;
}

PyObject *unknown_new(Scout *scout, const Cause *cause, const Arguments *sources)
{
    Unknown *unknown = token_new(scout, &unknown_type);
    if (cause->wait.cause == WAIT_BRANCH) { // a call that only needs this value is not guarded by the test
        Cause *dependency = arena_copy(scout->arena, cause, sizeof *cause);
        dependency->wait.cause = WAIT_DEPENDENCY;
        cause = dependency;
    }
    unknown->cause = cause;
    unknown->mutations = scout->mutations;
    if (sources) {
        PyObject **kept = ARENA_NEW(scout->arena, PyObject *, sources->count + 2);
        scout->bytes += (sources->count + 2) * sizeof *kept;
        for (size_t i = 0; i < sources->count; i++)
            add_source(unknown, kept, sources->items[i]);
        add_source(unknown, kept, sources->keywords);
        add_source(unknown, kept, sources->more);
        unknown->sources = kept;
    }
    return &unknown->ob_base;
}

PyObject *unknown_result(Scout *scout, PyObject *blocker, const Arguments *sources)
{
    scout_assume(scout, cause_of(blocker));
    return unknown_new(scout, cause_of(blocker), sources);
}

PyObject *unknown_pure(Scout *scout, PyObject *blocker, const Arguments *sources)
{
    return scout->strict = unknown_result(scout, blocker, sources);
}

PyObject *unknown_because(Scout *scout, const char *detail, const Arguments *sources)
{
    const Cause *cause = scout_cause(scout, WAIT_UNKNOWN_CODE, detail);
    scout_assume(scout, cause);
    return unknown_new(scout, cause, sources);
}

bool are_equal(PyObject *one, PyObject *other)
{
    if (one == other)
        return true;
    bool comparable = Py_IS_TYPE(one, Py_TYPE(other)) && (PyUnicode_CheckExact(one) || PyLong_CheckExact(one));
    return comparable && PyObject_RichCompareBool(one, other, Py_EQ) == 1;
}

PyObject *prefix_of(PyObject *text)
{
    return is_unknown(text) ? ((Unknown *)text)->prefix : PyUnicode_CheckExact(text) ? text : NULL;
}

PyObject *note_prefix(Scout *scout, PyObject *text, PyObject *const *pieces, size_t count)
{
    enum { LONG_ENOUGH = 256 };
    PyObject *prefix = NULL;
    for (size_t i = 0; is_unknown(text) && i < count && prefix_of(pieces[i]); i++) {
        prefix = prefix ? scout_need(scout, PyUnicode_Concat(prefix, prefix_of(pieces[i]))) : prefix_of(pieces[i]);
        if (is_unknown(pieces[i]) || !prefix || PyUnicode_GET_LENGTH(prefix) > LONG_ENOUGH)
            break;
    }
    if (prefix)
        ((Unknown *)text)->prefix = prefix;
    return text;
}

Arguments unknown_arguments(Scout *scout, const Cause *cause, const Arguments *sources)
{
    return (Arguments){.more = unknown_new(scout, cause, sources)};
}

Arguments arguments_with(Scout *scout, PyObject *first, const Arguments *arguments)
{
    Arguments copy = *arguments;
    copy.items = ARENA_NEW(scout->arena, PyObject *, arguments->count + 1);
    copy.count = 0;
    if (first)
        copy.items[copy.count++] = first;
    for (size_t i = 0; i < arguments->count; i++)
        copy.items[copy.count++] = arguments->items[i];
    return copy;
}

PyObject *arguments_tuple(Scout *scout, const Arguments *arguments)
{
    PyObject *tuple = PyTuple_New((Py_ssize_t)arguments->count);
    for (size_t i = 0; tuple && i < arguments->count; i++)
        PyTuple_SET_ITEM(tuple, i, Py_NewRef(arguments->items[i]));
    return scout_need(scout, tuple);
}
