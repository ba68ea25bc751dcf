#include "frontends/python/objects/copies.h"

#include "frontends/python/module.h"

// A walk over a value that maps each object once.
typedef struct Walk Walk;
struct Walk {
    PyObject *(*step)(Walk *walk, PyObject *value);
    GHashTable *mapped;      // from an object to what it has become; it holds references to both
    const Pieces *from, *to; // a piece of `from` becomes that of `to`, if there is one
    PyObject *memo;          // to copy any object: as copy.deepcopy's, from an address to the new object
    bool copies_records;
    bool found; // a piece was met
    unsigned object_depth;
};

enum { MAX_OBJECT_DEPTH = 6 }; // a response may lead to its whole client, which holds no argument

static bool remember(Walk *walk, PyObject *value, PyObject *mapped)
{
    if (!walk->memo) {
        g_hash_table_replace(walk->mapped, Py_NewRef(value), Py_NewRef(mapped));
        return true;
    }
    PyObject *address = PyLong_FromVoidPtr(value);
    bool remembered = address && PyDict_SetItem(walk->memo, address, mapped) == 0;
    Py_XDECREF(address);
    return remembered;
}

// Borrowed, or NULL.
static PyObject *recall(Walk *walk, PyObject *value)
{
    PyObject *piece = walk->from ? pieces_at(walk->to, pieces_find(walk->from, value)) : NULL;
    walk->found |= piece != NULL;
    if (piece || !walk->memo)
        return piece ? piece : g_hash_table_lookup(walk->mapped, value);
    PyObject *address = PyLong_FromVoidPtr(value);
    PyObject *mapped = address ? PyDict_GetItem(walk->memo, address) : NULL;
    Py_XDECREF(address);
    return mapped;
}

static PyObject *map(Walk *walk, PyObject *value)
{
    if (is_atom(value))
        return Py_NewRef(value);
    PyObject *mapped = Py_XNewRef(recall(walk, value));
    if (mapped || PyErr_Occurred() || Py_EnterRecursiveCall(" while copying a value") != 0)
        return mapped;

    Py_INCREF(value);
    mapped = walk->step(walk, value);
    Py_DECREF(value);
    Py_LeaveRecursiveCall();
    return mapped;
}

static PyObject *walk_value(Walk *walk, PyObject *value)
{
    if (is_atom(value))
        return Py_NewRef(value);
    walk->mapped = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, (GDestroyNotify)Py_DecRef);
    PyObject *mapped = map(walk, value);
    g_hash_table_unref(walk->mapped);
    return mapped;
}

// Maps the items of a list in place.
static bool map_list(Walk *walk, PyObject *list)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(list); i++) {
        PyObject *item = map(walk, PyList_GET_ITEM(list, i));
        if (!item || PyList_SetItem(list, i, item) < 0)
            return false;
    }
    return true;
}

// Maps the values of a dict in place.
static bool map_dict(Walk *walk, PyObject *dict)
{
    PyObject *name, *value;
    bool mapped = true;
    for (Py_ssize_t at = 0; mapped && PyDict_Next(dict, &at, &name, &value);) {
        Py_INCREF(name);
        PyObject *item = map(walk, value);
        mapped = item && (item == value || PyDict_SetItem(dict, name, item) == 0);
        Py_XDECREF(item);
        Py_DECREF(name);
    }
    return mapped;
}

static PyObject *map_tuple(Walk *walk, PyObject *tuple)
{
    Py_ssize_t size = PyTuple_GET_SIZE(tuple);
    PyObject *items = PyList_New(size);
    for (Py_ssize_t i = 0; items && i < size; i++)
        PyList_SET_ITEM(items, i, Py_NewRef(PyTuple_GET_ITEM(tuple, i)));
    if (!items || !map_list(walk, items)) {
        Py_XDECREF(items);
        return NULL;
    }
    Py_ssize_t same = 0;
    while (same < size && PyList_GET_ITEM(items, same) == PyTuple_GET_ITEM(tuple, same))
        same++;
    PyObject *arguments = same < size ? PyTuple_Pack(1, items) : NULL;
    PyObject *mapped = arguments ? PyTuple_Type.tp_new(Py_TYPE(tuple), arguments, NULL) : NULL;
    Py_XDECREF(arguments);
    Py_DECREF(items);
    mapped = same == size ? Py_NewRef(tuple) : mapped;
    if (mapped && !remember(walk, tuple, mapped))
        Py_CLEAR(mapped);
    return mapped;
}

PyObject *copy_set(PyObject *original)
{
    PySetObject *copy = (PySetObject *)(PyFrozenSet_Check(original) ? PyFrozenSet_New(NULL) : PySet_New(NULL));
    const PySetObject *set = (PySetObject *)original;
    if (!copy)
        return NULL;
    setentry *table = set->mask < PySet_MINSIZE ? copy->smalltable : PyMem_New(setentry, set->mask + 1);
    if (!table) {
        Py_DECREF(copy);
        return PyErr_NoMemory();
    }
    for (Py_ssize_t i = 0; i <= set->mask; i++) {
        table[i] = set->table[i];
        if (table[i].key && table[i].hash != -1) // -1 marks where an item was
            Py_INCREF(table[i].key);
    }
    copy->table = table;
    copy->mask = set->mask;
    copy->fill = set->fill;
    copy->used = set->used;
    copy->finger = set->finger;
    return (PyObject *)copy;
}

// Returns NULL without an exception if `value` is not a mutable container of plain data.
static PyObject *copy_shallow(PyObject *value)
{
    if (PyList_CheckExact(value))
        return PySequence_List(value);
    if (PyDict_CheckExact(value))
        return PyDict_Copy(value);
    if (PySet_CheckExact(value))
        return copy_set(value);
    return PyByteArray_CheckExact(value) ? PyByteArray_FromObject(value) : NULL;
}

static bool map_slots(Walk *walk, PyObject *object)
{
    const ClassLayout *layout = layout_of(Py_TYPE(object));
    for (unsigned i = 0; i < layout->slot_count; i++) {
        PyObject **slot = slot_in(object, &layout->slots[i]);
        PyObject *item = *slot ? map(walk, *slot) : NULL;
        if (item)
            Py_XSETREF(*slot, item);
        else if (PyErr_Occurred())
            return false;
    }
    return true;
}

static bool map_attributes(Walk *walk, PyObject *object)
{
    bool is_instance = !PyType_Check(object) && !PyModule_Check(object) && !PyFunction_Check(object);
    if (!is_instance || walk->object_depth == MAX_OBJECT_DEPTH)
        return true;
    PyObject *dict = Py_TYPE(object)->tp_dictoffset != 0 ? attributes_in(object) : NULL;
    walk->object_depth++;
    bool mapped = (!dict || map_dict(walk, dict)) && map_slots(walk, object);
    walk->object_depth--;
    Py_XDECREF(dict);
    return mapped;
}

static PyObject *copy_object(Walk *walk, PyObject *value)
{
    if (walk->memo)
        return package_call("copy", "deepcopy", "(OO)", value, walk->memo);
    bool is_array = object_kind(value) == OBJECT_ARRAY && !layout_of(Py_TYPE(value))->is_users;
    if (!is_array && !(walk->copies_records && is_record(value)))
        return Py_NewRef(value);
    PyObject *copy = is_array ? package_call("atonce._objects.arrays", "copy_of_array", "(O)", value)
                              : package_call("atonce._objects.classes", "copy_of_record", "(O)", value);
    if (copy && !(remember(walk, value, copy) &&
                  (is_array || (walk->object_depth < MAX_OBJECT_DEPTH && map_attributes(walk, copy)))))
        Py_CLEAR(copy);
    return copy;
}

static PyObject *copy_step(Walk *walk, PyObject *value)
{
    if (is_plain_tuple(value))
        return map_tuple(walk, value);
    PyObject *copy = copy_shallow(value);
    if (!copy && !PyErr_Occurred())
        return copy_object(walk, value);
    if (copy && remember(walk, value, copy) && (!PyList_Check(copy) || map_list(walk, copy)) &&
        (!PyDict_Check(copy) || map_dict(walk, copy)))
        return copy;
    Py_XDECREF(copy);
    return NULL;
}

PyObject *copy_plain_data(PyObject *value)
{
    return walk_value(&(Walk){.step = copy_step}, value);
}

// The bulk of the copy that calls share, which is made afresh if one of them has changed it. It lives as long as
// `keeper`.
static Bulk *copy_of_bulk(Bulk *bulk, KeyMode mode, PyObject *keeper)
{
    Bulk *shared = bulk->copy ? bulk_of_copy(bulk->copy, mode, keeper) : NULL;
    if (shared && atoms_equal(shared->hash, bulk->hash))
        return shared;
    PyObject *copy = walk_value(&(Walk){.step = copy_step, .copies_records = mode != KEY_PLAIN}, bulk->value);
    if (!copy)
        return NULL;
    if (copy == bulk->value) { // nothing in it can change, or it is too large to copy
        Py_DECREF(copy);
        return bulk;
    }
    shared = bulk_of_copy(copy, mode, keeper);
    Py_XSETREF(bulk->copy, copy);
    return shared;
}

PyObject *copy_arguments(PyObject *value, const Pieces *pieces, KeyMode mode)
{
    g_autoptr(Pieces) copies = pieces->bulks->len > 0 ? pieces_new() : NULL;
    for (guint i = 0; i < pieces->bulks->len; i++) {
        Bulk *copy = copies ? copy_of_bulk(pieces->bulks->pdata[i], mode, copies->held) : NULL;
        if (!copy)
            return PyErr_Occurred() ? NULL : PyErr_Format(PyExc_ValueError, "an argument cannot be copied");
        g_ptr_array_add(copies->bulks, copy);
    }
    Walk walk = {.step = copy_step, .from = copies ? pieces : NULL, .to = copies, .copies_records = mode != KEY_PLAIN};
    return walk_value(&walk, value);
}

PyObject *copy_result(PyObject *value, PyObject *kept, PyObject *instead)
{
    if (is_atom(value))
        return Py_NewRef(value);
    Walk walk = {.step = copy_step, .memo = PyDict_New()};
    bool ready = walk.memo != NULL;
    for (Py_ssize_t i = 0; ready && i < PyList_GET_SIZE(kept); i++)
        ready = remember(&walk, PyList_GET_ITEM(kept, i), PyList_GET_ITEM(instead, i));
    PyObject *copy = ready ? walk_value(&walk, value) : NULL;
    Py_XDECREF(walk.memo);
    return copy;
}

static PyObject *replace_step(Walk *walk, PyObject *value)
{
    if (is_plain_tuple(value))
        return map_tuple(walk, value);
    bool mapped = remember(walk, value, value) && (!PyList_Check(value) || map_list(walk, value)) &&
                  (!PyDict_Check(value) || map_dict(walk, value)) && map_attributes(walk, value);
    return mapped ? Py_NewRef(value) : NULL;
}

bool holds_piece(PyObject *value, const Pieces *pieces)
{
    if (!pieces)
        return false;
    Walk walk = {.step = replace_step, .from = pieces, .to = pieces};
    PyObject *same = walk_value(&walk, value);
    Py_XDECREF(same);
    exception_discard();
    return walk.found || !same;
}

PyObject *replace_pieces(PyObject *value, const Pieces *from, const Pieces *to)
{
    return walk_value(&(Walk){.step = replace_step, .from = from, .to = to}, value);
}
