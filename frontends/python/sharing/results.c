#include "frontends/python/sharing/results.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/copies.h"
#include "frontends/python/sharing/world.h"

typedef struct {
    Keying *keying;
    GHashTable *copies; // of the objects that may be met again; NULL until there is one
    bool is_in_key;     // what is being looked at is a key of a dict or a member of a set
    size_t made;        // how many copies have been given out
} Copying;

static PyObject *copy_other(Copying *copying, PyObject *value);

// A new reference: to the value itself, if it needs no copy. NULL if it can have none.
static inline PyObject *copy(Copying *copying, PyObject *value)
{
    copying->keying->places++;
    return is_constant_atom(value) ? Py_NewRef(value) : copy_other(copying, value);
}

static PyObject *remember(Copying *copying, PyObject *value, PyObject *made, bool may_recur)
{
    copying->made++;
    if (!made || !may_recur)
        return made;
    if (!copying->copies)
        copying->copies = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)Py_DecRef);
    g_hash_table_insert(copying->copies, value, Py_NewRef(made));
    return made;
}

// Replaces what lies in `place`, which may be NULL, by its copy.
static bool copy_in_place(Copying *copying, PyObject **place, PyObject *original)
{
    PyObject *made = original ? copy(copying, original) : NULL;
    if (made)
        Py_XSETREF(*place, made);
    return made || !original;
}

static bool fill_list(Copying *copying, PyObject *made, PyObject *list)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list); i++)
        if (!copy_in_place(copying, &PySequence_Fast_ITEMS(made)[i], PyList_GET_ITEM(list, i)))
            return false;
    return true;
}

// A copy of a key would have another hash, and so another place.
static bool is_constant(Copying *copying, PyObject *key)
{
    bool was_in_key = copying->is_in_key;
    copying->is_in_key = true;
    PyObject *made = copy(copying, key);
    copying->is_in_key = was_in_key;
    Py_XDECREF(made);
    return made == key;
}

static bool fill_dict(Copying *copying, PyObject *made, PyObject *dict)
{
    PyObject *name, *item;
    bool is_filled = true;
    for (Py_ssize_t at = 0; is_filled && PyDict_Next(dict, &at, &name, &item);) {
        PyObject *value = is_constant(copying, name) ? copy(copying, item) : NULL;
        is_filled = value && PyDict_SetItem(made, name, value) == 0;
        Py_XDECREF(value);
    }
    return is_filled;
}

static bool has_constant_members(Copying *copying, const PySetObject *set)
{
    for (Py_ssize_t i = 0; i <= set->mask; i++)
        if (set->table[i].key && set->table[i].hash != -1 && !is_constant(copying, set->table[i].key))
            return false;
    return true;
}

static PyObject *copy_tuple(Copying *copying, PyObject *tuple, bool is_own)
{
    Words *words = &copying->keying->world->words;
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    bool is_told_apart = is_own && count > 0 && !copying->is_in_key && copying->keying->world->minds_identity;
    bool is_flat = true;
    for (Py_ssize_t i = 0; is_flat && i < count; i++)
        is_flat = is_constant_atom(PyTuple_GET_ITEM(tuple, i));
    if (!is_told_apart && (is_flat || words_recall_constant(words, tuple)))
        return Py_NewRef(tuple);

    size_t made_before = copying->made;
    PyObject *made = PyTuple_CheckExact(tuple) ? PyTuple_New(count) : Py_TYPE(tuple)->tp_alloc(Py_TYPE(tuple), count);
    for (Py_ssize_t i = 0; made && i < count; i++)
        if (!copy_in_place(copying, &PySequence_Fast_ITEMS(made)[i], PyTuple_GET_ITEM(tuple, i)))
            Py_CLEAR(made);
    if (!made || is_told_apart || copying->made != made_before)
        return remember(copying, tuple, made, !is_own);
    Py_DECREF(made);
    if (!copying->is_in_key)
        words_note_constant(words, tuple);
    return Py_NewRef(tuple);
}

static bool fill_attributes(Copying *copying, PyObject *made, PyObject *instance, const ClassLayout *layout)
{
    for (unsigned i = 0; i < layout->slot_count; i++)
        if (!copy_in_place(copying, slot_in(made, &layout->slots[i]), *slot_in(instance, &layout->slots[i])))
            return false;
    PyObject *attributes = layout->has_attributes ? attributes_in(instance) : NULL;
    PyObject *fresh = attributes && PyDict_GET_SIZE(attributes) > 0 ? attributes_in(made) : NULL;
    bool is_filled =
        !attributes || PyDict_GET_SIZE(attributes) == 0 || (fresh && fill_dict(copying, fresh, attributes));
    Py_XDECREF(fresh);
    Py_XDECREF(attributes);
    return is_filled;
}

// An empty object of the value's class, made without the user's code; or NULL.
static PyObject *empty_like(PyObject *value, const ClassLayout *layout)
{
    PyTypeObject *type = Py_TYPE(value), *base = type;
    if (layout->reader)
        return layout->is_users ? NULL : ask("empty_like", "(O)", value);
    while (base->tp_flags & Py_TPFLAGS_HEAPTYPE)
        base = base->tp_base;
    PyObject *nothing =
        base == &PyBaseObject_Type || base == &PyDict_Type || base == &PyList_Type ? PyTuple_New(0) : NULL;
    PyObject *made = nothing ? base->tp_new(type, nothing, NULL) : NULL;
    Py_XDECREF(nothing);
    return made;
}

// The items of a list's subclass, a deque, a bytearray or an OrderedDict.
static bool fill_by_methods(Copying *copying, PyObject *made, PyObject *value)
{
    PyObject *items = ask("items_of", "(O)", value);
    PyObject *copies = items ? PyList_New(PyList_GET_SIZE(items)) : NULL;
    PyObject *none = copies && fill_list(copying, copies, items) ? ask("fill", "(OO)", made, copies) : NULL;
    Py_XDECREF(none);
    Py_XDECREF(copies);
    Py_XDECREF(items);
    return none;
}

static PyObject *copy_object(Copying *copying, PyObject *value, bool may_recur)
{
    const ClassLayout *layout = layout_of(Py_TYPE(value));
    bool is_data = layout->kind <= OBJECT_INSTANCE && layout->kind != OBJECT_ARRAY && !layout->is_hidden;
    if (!is_data || !world_accepts_type(copying->keying->world, Py_TYPE(value)))
        return NULL;
    if (layout->speller)
        return Py_NewRef(value);
    PyObject *made = remember(copying, value, empty_like(value, layout), may_recur);
    bool is_filled = made && made != Py_None && fill_attributes(copying, made, value, layout);
    if (is_filled && PyDict_Check(value) && !PyODict_Check(value))
        is_filled = fill_dict(copying, made, value);
    else if (is_filled && layout->kind == OBJECT_CONTAINER)
        is_filled = fill_by_methods(copying, made, value);
    if (!is_filled)
        Py_CLEAR(made);
    return made;
}

// Whether the object is a piece of the call's arguments, or an item of one that is a tuple.
static bool is_given(const Keying *keying, PyObject *value)
{
    for (uint32_t i = keying->first; i < keying->pieces->count; i++) {
        PyObject *piece = keying->pieces->items[i].object;
        bool looks_inside = keying->world->minds_identity && PyTuple_Check(piece);
        for (Py_ssize_t k = 0; looks_inside && k < PyTuple_GET_SIZE(piece); k++)
            if (PyTuple_GET_ITEM(piece, k) == value)
                return true;
        if (piece == value)
            return true;
    }
    return false;
}

static PyObject *copy_other(Copying *copying, PyObject *value)
{
    Keying *keying = copying->keying;
    bool may_recur = Py_REFCNT(value) > 1;
    PyObject *made = may_recur && copying->copies ? g_hash_table_lookup(copying->copies, value) : NULL;
    if (made)
        return Py_NewRef(remember(copying, value, made, false));
    if (!stack_has_room(keying->stack) || (may_recur && is_given(keying, value)))
        return NULL;
    if (may_recur && world_knows(keying->world, value))
        return Py_NewRef(value);
    if (is_plain_tuple(value))
        return copy_tuple(copying, value, !may_recur);
    if (PyAnySet_CheckExact(value)) {
        if (!has_constant_members(copying, (PySetObject *)value))
            return NULL;
        // CPython takes a short cut in `a | b` if both are one frozenset, and the result may then have another order.
        return copying->is_in_key ? Py_NewRef(value) : remember(copying, value, copy_set(value), may_recur);
    }
    if (is_atom(value)) { // a NaN
        made = PyFloat_CheckExact(value) ? PyFloat_FromDouble(PyFloat_AS_DOUBLE(value))
                                         : PyComplex_FromCComplex(((PyComplexObject *)value)->cval);
        return remember(copying, value, made, may_recur);
    }
    bool is_list = PyList_CheckExact(value);
    if (!is_list && !PyDict_CheckExact(value))
        return copy_object(copying, value, may_recur);
    made = remember(copying, value, is_list ? PyList_New(PyList_GET_SIZE(value)) : PyDict_New(), may_recur);
    if (made && !(is_list ? fill_list(copying, made, value) : fill_dict(copying, made, value)))
        Py_CLEAR(made);
    return made;
}

// Hashing a dict's keys may run the user's code, which has been seen to be pure. The collector waits, because it would
// find the copies half filled.
static PyObject *copy_whole(Copying *copying, PyObject *value)
{
    aside_begin();
    int collects = PyGC_Disable();
    PyObject *made = copy(copying, value);
    g_clear_pointer(&copying->copies, g_hash_table_unref);
    if (!made)
        exception_discard();
    if (collects)
        PyGC_Enable();
    aside_end();
    return made;
}

Answer answer_of(Keying *keying, PyObject *result)
{
    if (is_constant_atom(result))
        return (Answer)Py_NewRef(result) | ANSWER_CONSTANT;
    Copying copying = {.keying = keying};
    PyObject *made = copy_whole(&copying, result);
    if (!made)
        return 0;
    bool is_flat =
        copying.made == 1 && (PyList_CheckExact(made) || PyDict_CheckExact(made) || PyAnySet_CheckExact(made));
    return (Answer)made | (made == result ? ANSWER_CONSTANT : is_flat ? ANSWER_FLAT : ANSWER_NESTED);
}

PyObject *answer_instance(Keying *keying, Answer answer)
{
    PyObject *kept = answer_object(answer), *made;
    if ((answer & ANSWER_FORMS) == ANSWER_CONSTANT)
        return Py_NewRef(kept);
    if ((answer & ANSWER_FORMS) == ANSWER_NESTED)
        return copy_whole(&(Copying){.keying = keying}, kept);
    keying->places += PyObject_Length(kept) / 2;
    if (PyList_CheckExact(kept))
        made = PyList_GetSlice(kept, 0, PY_SSIZE_T_MAX);
    else
        made = PyDict_CheckExact(kept) ? PyDict_Copy(kept) : copy_set(kept);
    if (!made)
        exception_discard();
    return made;
}
