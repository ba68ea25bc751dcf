// The functions that the scout does itself. The stand-ins of atonce.library are written with them, and its
// `_primitives` module says what each is for.
#include "frontends/python/ahead/evaluate/evaluate.h"
#include "frontends/python/ahead/evaluate/frames.h"
#include "frontends/python/objects/layout.h"

typedef PyObject *PrimitiveStep(Scout *scout, PyObject *const *items, const Arguments *arguments);

#define PRIMITIVE(name)                                                                     \
    static PyObject *name(G_GNUC_UNUSED Scout *scout, G_GNUC_UNUSED PyObject *const *items, \
                          G_GNUC_UNUSED const Arguments *arguments)

PRIMITIVE(do_len)
{
    return length_of(scout, items[0]);
}

PRIMITIVE(do_bool)
{
    return arguments->count ? truth_of(scout, items[0]) : Py_False;
}

PRIMITIVE(do_iter)
{
    return arguments->count == 1 ? iterate(scout, items[0], false)
                                 : invoke(scout, library_function(scout, "until"), arguments);
}

PRIMITIVE(do_next)
{
    return take_next(scout, items[0], arguments->count > 1 ? items[1] : NULL);
}

PRIMITIVE(do_list)
{
    return arguments->count ? list_of(scout, items[0]) : new_list(scout);
}

PRIMITIVE(do_type)
{
    if (is_unknown(items[0]))
        return unknown_pure(scout, items[0], NULL);
    if (Py_IS_TYPE(items[0], &closure_type))
        return (PyObject *)&PyFunction_Type;
    if (Py_IS_TYPE(items[0], &generator_type) && !((Generator *)items[0])->activation->scope->is_async)
        return (PyObject *)&PyGen_Type;
    bool is_double = is_token(items[0]) || treatment_of(scout, items[0])->is_stand_in;
    return is_double && !(scout->activation && scout->activation->is_library) ? unknown_because(scout, "type", NULL)
                                                                              : (PyObject *)Py_TYPE(items[0]);
}

static PyObject *with_name(Scout *scout, PyObject *const *items, const Arguments *arguments,
                           PyObject *(*set)(Scout *, PyObject *, PyObject *, PyObject *))
{
    if (!PyUnicode_CheckExact(items[1]) || is_unknown(items[0]))
        return PyModule_Check(items[0]) || PyType_Check(items[0]) ? scout_stop(scout, "setattr")
                                                                  : run_unknown_code(scout, "setattr", arguments);
    return set(scout, items[0], items[1], arguments->count > 2 ? items[2] : NULL);
}

PRIMITIVE(do_setattr)
{
    return with_name(scout, items, arguments, set_attribute);
}

PRIMITIVE(do_set_plainly)
{
    return with_name(scout, items, arguments, set_plain_attribute);
}

PRIMITIVE(do_getattr)
{
    if (!PyUnicode_CheckExact(items[1])) // it may be any of the object's methods
        return is_unknown(items[1]) ? unknown_result(scout, items[1], arguments) : scout_raise(scout, PyExc_TypeError);
    PyObject *value = get_attribute(scout, items[0], items[1]);
    bool is_missing =
        !value && scout->flow == FLOW_RAISE && PyErr_GivenExceptionMatches(scout->carried, PyExc_AttributeError);
    return is_missing && arguments->count > 2 ? items[2] : value;
}

PRIMITIVE(do_get_plainly)
{
    return is_token(items[0]) || !PyUnicode_CheckExact(items[1]) ? unknown_because(scout, "getattr", arguments)
                                                                 : get_plain_attribute(scout, items[0], items[1]);
}

PRIMITIVE(do_allocate)
{
    Arguments rest = {.items = arguments->items + 1, .count = arguments->count - 1};
    return PyType_Check(items[0]) ? allocate_instance(scout, (PyTypeObject *)items[0], &rest)
                                  : unknown_because(scout, "__new__", arguments);
}

PRIMITIVE(do_initialize)
{
    const Shadow *shadow = shadow_find(scout, items[0]);
    if (!PyExceptionInstance_Check(items[0]) || !shadow || !shadow->born)
        return Py_None;
    PyObject *given =
        arguments_tuple(scout, &(Arguments){.items = arguments->items + 1, .count = arguments->count - 1});
    if (given)
        Py_XSETREF(((PyBaseExceptionObject *)items[0])->args, Py_NewRef(given));
    return given ? Py_None : NULL;
}

static PyObject *own_class(Scout *scout)
{
    const GPtrArray *free = scout->activation->scope->free;
    for (guint i = 0; i < free->len; i++)
        if (PyUnicode_CompareWithASCIIString(((BezoarVariable *)g_ptr_array_index(free, i))->name, "__class__") == 0)
            return load_variable(scout, g_ptr_array_index(free, i));
    return NULL;
}

PRIMITIVE(do_super)
{
    const BezoarScope *scope = scout->activation->scope;
    while (scope->kind == BEZOAR_SCOPE_COMPREHENSION)
        scope = scope->parent;
    bool is_bare = arguments->count == 0 && scope->positional_count > 0;
    PyObject *class = is_bare ? own_class(scout) : arguments->count == 2 ? items[0] : NULL;
    PyObject *self = !class ? NULL : is_bare ? load_variable(scout, g_ptr_array_index(scope->variables, 0)) : items[1];
    if (!self || !PyType_Check(class))
        return scout_stop(scout, "super");
    if (!PyObject_TypeCheck(self, (PyTypeObject *)class) &&
        !(PyType_Check(self) && PyType_IsSubtype((PyTypeObject *)self, (PyTypeObject *)class)))
        return is_unknown(self) ? self : scout_stop(scout, "super");
    return scout_need(scout, PyObject_CallFunctionObjArgs((PyObject *)&PySuper_Type, class, self, NULL));
}

PRIMITIVE(do_globals)
{
    return scout->activation->globals;
}

PRIMITIVE(do_append)
{
    if (treatment_of(scout, items[0])->shape != SHAPE_LIST)
        return run_unknown_code(scout, "append", arguments);
    return overlay_append(scout, items[0], items[1]) ? Py_None : NULL;
}

PRIMITIVE(do_extend)
{
    return treatment_of(scout, items[0])->shape == SHAPE_LIST ? extend_list(scout, items[0], items[1])
                                                              : run_unknown_code(scout, "extend", arguments);
}

PRIMITIVE(do_add)
{
    return PySet_CheckExact(items[0]) ? set_member(scout, items[0], items[1], true)
                                      : run_unknown_code(scout, "add", arguments);
}

PRIMITIVE(do_discard)
{
    return PySet_CheckExact(items[0]) ? set_member(scout, items[0], items[1], false)
                                      : run_unknown_code(scout, "discard", arguments);
}

static PyObject *resume_with(Scout *scout, const Arguments *arguments, PyObject *sent, PyObject *thrown)
{
    PyObject *generator = arguments->items[0];
    if (!Py_IS_TYPE(generator, &generator_type))
        return thrown ? scout_raise(scout, thrown) : take_next(scout, generator, NULL);
    ((Generator *)generator)->activation->sent = scout->descending ? NULL : sent;
    ((Generator *)generator)->activation->thrown = thrown;
    return take_next(scout, generator, NULL);
}

PRIMITIVE(do_send)
{
    return resume_with(scout, arguments, items[1], NULL);
}

PRIMITIVE(do_throw)
{
    PyObject *exception = arguments->count > 2 ? items[2] : items[1];
    if (!PyExceptionInstance_Check(exception) &&
        !(PyExceptionClass_Check(exception) && (exception = invoke(scout, exception, &(Arguments){0}))))
        return scout_stop(scout, "throw");
    return resume_with(scout, arguments, NULL, exception);
}

PRIMITIVE(do_cursor)
{
    return PyLong_CheckExact(items[1]) && !is_unknown(items[0]) ? cursor_new(scout, items[0], items[1]) : items[0];
}

PRIMITIVE(do_previous)
{
    PyObject *twin = twin_of(scout, items[0]);
    if (!twin || !Py_IS_TYPE(twin, &cursor_type))
        return twin ? Py_None : NULL;
    const Cursor *cursor = (Cursor *)twin;
    PyObject *index = apply_operator(scout, OPERATOR_SUBTRACT, cursor->index->value, Py_True);
    bool is_first = index && PyLong_CheckExact(index) && PyLong_AsSsize_t(index) < 0;
    PyObject *item = is_first ? unknown_because(scout, "zip", NULL)
                     : index  ? get_item(scout, cursor->sequence, index)
                              : NULL;
    return item ? scout_need(scout, PyTuple_Pack(1, item)) : NULL;
}

PRIMITIVE(do_unknown)
{
    for (size_t i = 0; i < arguments->count; i++)
        if (is_unknown(items[i]))
            return unknown_result(scout, items[i], arguments);
    return unknown_because(scout, stand_in_name(scout), arguments);
}

PRIMITIVE(do_unknown_code)
{
    return run_unknown_code(scout, stand_in_name(scout), arguments);
}

PRIMITIVE(do_effect)
{
    scout_pass_effect(scout, scout_cause(scout, WAIT_EFFECT, stand_in_name(scout)), false);
    return Py_None;
}

PRIMITIVE(do_note_change)
{
    overlay_note_write(scout, items[0], NULL, NULL);
    return Py_None;
}

PRIMITIVE(do_is_known)
{
    return is_unknown(items[0]) ? Py_False : Py_True;
}

PRIMITIVE(do_is_certain)
{
    return paths_cause(scout) || is_unknown(overlay_contents(scout, items[0])) ? Py_False : Py_True;
}

PRIMITIVE(do_files_changed)
{
    return scout->world_change ? unknown_new(scout, scout->world_change, NULL) : Py_False;
}

PRIMITIVE(do_descending)
{
    return scout->descending ? Py_True : Py_False;
}

PRIMITIVE(do_running_argument)
{
    PyObject *argument = PyLong_CheckExact(items[0]) ? frames_argument(scout, PyLong_AsSize_t(items[0])) : NULL;
    return scout_need(scout, argument ? PyTuple_Pack(1, argument) : PyTuple_New(0));
}

PRIMITIVE(do_runs)
{
    return frames_runs(scout, items[0]) ? Py_True : Py_False;
}

PRIMITIVE(do_finish)
{
    return scout->descending ? frames_finish(scout, NULL) : scout_stop(scout, "a call from C");
}

PRIMITIVE(do_fields)
{
    return overlay_own_parts(scout, layout_fields(items[0]));
}

static const struct {
    const char *name;
    PrimitiveStep *run;
    size_t least, most; // arguments
    bool resumes;
} PRIMITIVES[] = {
    {"len", do_len, 1, 1, false},
    {"bool", do_bool, 0, 1, false},
    {"iter", do_iter, 1, 2, false},
    {"next", do_next, 1, 2, true},
    {"list", do_list, 0, 1, true},
    {"type", do_type, 1, 1, false},
    {"getattr", do_getattr, 2, 3, true},
    {"setattr", do_setattr, 2, 3, false},
    {"get_plainly", do_get_plainly, 2, 2, false},
    {"set_plainly", do_set_plainly, 2, 3, false},
    {"allocate", do_allocate, 1, SIZE_MAX, false},
    {"initialize", do_initialize, 1, SIZE_MAX, false},
    {"super", do_super, 0, 2, false},
    {"globals", do_globals, 0, 0, false},
    {"append", do_append, 2, 2, false},
    {"extend", do_extend, 2, 2, true},
    {"add", do_add, 2, 2, false},
    {"discard", do_discard, 2, 2, false},
    {"send", do_send, 2, 2, true},
    {"throw", do_throw, 2, 4, false},
    {"cursor", do_cursor, 2, 2, false},
    {"previous", do_previous, 1, 1, false},
    {"unknown", do_unknown, 0, SIZE_MAX, false},
    {"unknown_code", do_unknown_code, 0, SIZE_MAX, false},
    {"effect", do_effect, 0, 0, false},
    {"note_change", do_note_change, 1, 1, false},
    {"is_known", do_is_known, 1, 1, false},
    {"is_certain", do_is_certain, 1, 1, false},
    {"files_changed", do_files_changed, 0, 0, false},
    {"descending", do_descending, 0, 0, false},
    {"running_argument", do_running_argument, 1, 1, false},
    {"runs", do_runs, 1, 1, false},
    {"finish", do_finish, 0, 0, false},
    {"fields", do_fields, 1, 1, false},
};

PyObject *invoke_primitive(Scout *scout, const Description *description, const Arguments *arguments)
{
    const char *name = name_text(description->native);
    size_t i = 0;
    while (i < G_N_ELEMENTS(PRIMITIVES) && strcmp(PRIMITIVES[i].name, name) != 0)
        i++;
    bool fits = i < G_N_ELEMENTS(PRIMITIVES) && !arguments->more && !arguments->keywords &&
                arguments->count >= PRIMITIVES[i].least && arguments->count <= PRIMITIVES[i].most;
    bool is_under_way = scout->descending && !scout->activation->is_library;
    if (is_under_way && !(fits && PRIMITIVES[i].resumes))
        return frames_finish(scout, NULL);
    if (!fits)
        return run_unknown_code(scout, description->name, arguments);
    return PRIMITIVES[i].run(scout, arguments->items, arguments);
}
