// Indexing and membership. Dicts and sets are read and written key by key, so one unknown value hides no other.
#include "frontends/python/ahead/evaluate/evaluate.h"

static PyObject *blocked(Scout *scout, PyObject *blocker, PyObject *source)
{
    return blocker ? unknown_pure(scout, blocker, ARGUMENTS(source)) : NULL;
}

static bool has_factory(Scout *scout, PyObject *dict)
{
    return !PyDict_CheckExact(dict) && class_attribute(scout, Py_TYPE(dict), name_of("default_factory"));
}

static PyObject *get_missing(Scout *scout, PyObject *dict, PyObject *key)
{
    if (!PyDict_CheckExact(dict) && class_attribute(scout, Py_TYPE(dict), name_of("__missing__")))
        return invoke_special(scout, dict, "__missing__", ARGUMENTS(key));
    PyObject *error = scout_need(scout, PyObject_CallOneArg(PyExc_KeyError, key));
    return error ? scout_raise(scout, error) : NULL;
}

static PyObject *get_entry(Scout *scout, PyObject *dict, PyObject *key)
{
    PyObject *settled = settle_key(scout, key);
    if (is_unknown(settled) && has_factory(scout, dict))
        overlay_lose(scout, dict, cause_of(settled), NULL);
    if (is_unavailable(settled))
        return blocked(scout, settled, dict);
    PyObject *value = overlay_get(scout, dict, settled);
    if (may_be_absent(value))
        return unknown_result(scout, value, ARGUMENTS(value));
    return value || scout_has_stopped(scout) ? value : get_missing(scout, dict, settled);
}

// Returns `key` as an index counted from the start, if it lies in the known part of a list; otherwise NULL.
static PyObject *known_index(Scout *scout, PyObject *list, PyObject *key)
{
    PyObject *tail, *known = overlay_known_part(scout, list, &tail);
    if (!PyList_CheckExact(known) || !PyLong_CheckExact(key))
        return NULL;
    Py_ssize_t index = PyNumber_AsSsize_t(key, NULL);
    if (index < 0 && !tail)
        index += PyList_GET_SIZE(known);
    return index >= 0 && index < PyList_GET_SIZE(known) ? scout_need(scout, PyLong_FromSsize_t(index)) : NULL;
}

// Whether the container is a dict that has dict's own `method`. A subclass may override only the methods that write.
static bool reads_as_dict(Scout *scout, PyObject *container, const char *method)
{
    return PyDict_Check(container) && class_attribute(scout, Py_TYPE(container), name_of(method)) ==
                                          class_attribute(scout, &PyDict_Type, name_of(method));
}

PyObject *get_item(Scout *scout, PyObject *container, PyObject *key)
{
    if (is_unknown(container))
        return blocked(scout, container, container);
    const Treatment *kind = treatment_of(scout, container);
    if (kind->shape == SHAPE_DICT || reads_as_dict(scout, container, "__getitem__"))
        return get_entry(scout, container, key);
    PyObject *index = kind->shape == SHAPE_LIST ? known_index(scout, container, key) : NULL;
    if (index)
        return overlay_get(scout, container, index);
    if (kind->twin || followed_method(scout, container, "__getitem__") ||
        (PyType_Check(container) && class_attribute(scout, Py_TYPE(container), name_of("__getitem__"))))
        return invoke_special(scout, container, "__getitem__", ARGUMENTS(key));
    bool is_generic = PyType_Check(container) && !(((PyTypeObject *)container)->tp_flags & Py_TPFLAGS_HEAPTYPE);
    if (kind->is_active || (PyType_Check(container) && !is_generic))
        return unknown_because(scout, Py_TYPE(container)->tp_name, ARGUMENTS(container));

    Settling settling = settling_begin(scout, DEPTH_READS);
    PyObject *settled = settle(&settling, key);
    PyObject *contents = is_unavailable(settled) ? settled : contents_of(scout, container);
    if (is_unavailable(contents))
        return blocked(scout, contents, container);
    return library_result(scout, PyObject_GetItem(contents, settled), ARGUMENTS(container, key));
}

static PyObject *put_entry(Scout *scout, PyObject *table, PyObject *key, PyObject *value, bool must_exist)
{
    PyObject *settled = settle_key(scout, key);
    if (is_unknown(settled))
        overlay_set_vaguely(scout, table, key, value, cause_of(settled));
    else if (settled && must_exist && !overlay_get(scout, table, settled))
        return scout_raise(scout, PyExc_KeyError);
    else if (!settled || !overlay_set(scout, table, settled, value))
        return NULL;
    return Py_None;
}

PyObject *set_member(Scout *scout, PyObject *set, PyObject *member, bool present)
{
    return put_entry(scout, set, member, present ? Py_True : NULL, false);
}

PyObject *set_item(Scout *scout, PyObject *container, PyObject *key, PyObject *value)
{
    if (is_unknown(container))
        return set_item_of_unknown(scout, container, key, value);
    Shape shape = treatment_of(scout, container)->shape;
    if (shape == SHAPE_DICT)
        return put_entry(scout, container, key, value, !value);
    PyObject *index = shape == SHAPE_LIST && value ? known_index(scout, container, key) : NULL;
    if (index)
        return overlay_set(scout, container, index, value) ? Py_None : NULL;
    if (shape == SHAPE_VALUE || shape == SHAPE_TUPLE)
        return scout_raise(scout, PyExc_TypeError);
    return value ? invoke_special(scout, container, "__setitem__", ARGUMENTS(key, value))
                 : invoke_special(scout, container, "__delitem__", ARGUMENTS(key));
}

// A string or a number may be found among the known items of a list that has unknown ones too.
static bool is_among_known(Scout *scout, PyObject *sequence, PyObject *item)
{
    PyObject *tail, *known = overlay_known_part(scout, sequence, &tail);
    if (!is_scalar(item) || !(PyList_CheckExact(known) || PyTuple_CheckExact(known)))
        return false;
    for (Py_ssize_t i = 0; i < Py_SIZE(known); i++) {
        PyObject *each = PySequence_Fast_GET_ITEM(known, i);
        if (Py_IS_TYPE(each, Py_TYPE(item)) && PyObject_RichCompareBool(each, item, Py_EQ) == 1)
            return true;
    }
    return false;
}

PyObject *contains(Scout *scout, PyObject *container, PyObject *item)
{
    if (PyDictKeys_Check(container))
        container = viewed_dict(container);
    const Treatment *kind = treatment_of(scout, container);
    if (kind->shape == SHAPE_DICT || kind->shape == SHAPE_SET || reads_as_dict(scout, container, "__contains__")) {
        PyObject *key = settle_key(scout, item);
        if (is_unavailable(key))
            return blocked(scout, key, NULL);
        PyObject *value = overlay_get(scout, container, key);
        return may_be_absent(value) ? blocked(scout, value, NULL) : value ? Py_True : Py_False;
    }
    if (is_among_known(scout, container, item))
        return Py_True;
    if (followed_method(scout, container, "__contains__") || PyType_Check(container) ||
        (kind->twin && !PyIter_Check(container))) {
        PyObject *answer = invoke_special(scout, container, "__contains__", ARGUMENTS(item));
        return answer ? truth_of(scout, answer) : NULL;
    }
    if (kind->is_active && !is_unknown(container))
        return PyIter_Check(container) ? invoke(scout, library_function(scout, "is_among"), ARGUMENTS(item, container))
                                       : unknown_because(scout, Py_TYPE(container)->tp_name, NULL);

    Settling settling = settling_begin(scout, DEPTH_COMPARES);
    PyObject *contents = PyRange_Check(container) && PyLong_CheckExact(item) ? container : settle(&settling, container);
    if (contents && PyList_CheckExact(contents) && PyList_GET_SIZE(contents) == 0)
        return Py_False;
    PyObject *wanted = is_unavailable(contents) ? contents : settle(&settling, item);
    return is_unavailable(wanted)
               ? blocked(scout, wanted, NULL)
               : library_result(scout, operator_apply(OPERATOR_IN, wanted, contents), ARGUMENTS(container, item));
}
