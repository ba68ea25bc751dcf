#include "frontends/python/sharing/probe.h"

#include "graph/keys.h"

enum { MARK_BITS = 15, MOST_ITEMS = 64, MOST_PLACES = 128, DEEPEST = 4, LONGEST_TEXT = 1024 };

static uint32_t marks[1 << MARK_BITS];
static uint64_t salt;

typedef struct {
    uint64_t hash;
    int places; // how many more values may be looked at
    int depth;  // of the instance whose attributes are being added
} Sketch;

static void add(Sketch *sketch, uint64_t word)
{
    sketch->hash = keys_mix(sketch->hash, word);
}

static void add_value(Sketch *sketch, PyObject *value, int depth);

// Of a long sequence, only evenly spread items count.
static void add_items(Sketch *sketch, PyObject *const *items, Py_ssize_t count, int depth)
{
    add(sketch, count);
    for (Py_ssize_t i = 0; i < count && sketch->places > 0; i += 1 + count / MOST_ITEMS)
        add_value(sketch, items[i], depth + 1);
}

static void add_set(Sketch *sketch, const PySetObject *set)
{
    uint64_t sum = set->used;
    for (Py_ssize_t i = 0; i <= set->mask && i < 4 * MOST_ITEMS; i++)
        sum += set->table[i].key && set->table[i].hash != -1 ? keys_mix(1, set->table[i].hash) : 0;
    add(sketch, sum);
}

static void add_dict(Sketch *sketch, PyObject *dict, int depth)
{
    PyObject *pair[2];
    add(sketch, PyDict_GET_SIZE(dict));
    bool is_small = PyDict_GET_SIZE(dict) <= MOST_ITEMS / 2;
    for (Py_ssize_t at = 0; is_small && sketch->places > 0 && PyDict_Next(dict, &at, &pair[0], &pair[1]);)
        add_items(sketch, pair, 2, depth);
}

static int add_attribute(PyObject *value, void *data)
{
    Sketch *sketch = data;
    int depth = sketch->depth;
    if (!PyType_Check(value))
        add_value(sketch, value, depth + 1);
    sketch->depth = depth;
    return sketch->places <= 0;
}

// An instance counts by its attributes, as the collector is shown them. Its address would hide the repeats among equal
// ones, and would make a new one look like a dead one that had its place.
static void add_instance(Sketch *sketch, PyObject *instance, int depth)
{
    PyTypeObject *type = Py_TYPE(instance);
    add(sketch, (uintptr_t)type);
    sketch->depth = depth;
    if (depth < DEEPEST)
        type->tp_traverse(instance, add_attribute, sketch);
    else if (type->tp_hash == PyBaseObject_Type.tp_hash)
        add(sketch, (uintptr_t)instance);
}

static void add_value(Sketch *sketch, PyObject *value, int depth)
{
    PyTypeObject *type = Py_TYPE(value);
    sketch->places--;
    if (type == &PyLong_Type || type == &PyFloat_Type || type == &PyBool_Type || type == &PyComplex_Type)
        add(sketch, type->tp_hash(value));
    else if (type == &PyUnicode_Type || type == &PyBytes_Type)
        add(sketch, PyObject_Length(value) <= LONGEST_TEXT ? type->tp_hash(value) : PyObject_Length(value));
    else if (depth < DEEPEST && (PyTuple_Check(value) || PyList_Check(value)))
        add_items(sketch, PySequence_Fast_ITEMS(value), Py_SIZE(value), depth);
    else if (PyAnySet_Check(value))
        add_set(sketch, (PySetObject *)value);
    else if (depth < DEEPEST && PyDict_Check(value))
        add_dict(sketch, value, depth);
    else if ((type->tp_flags & Py_TPFLAGS_HEAPTYPE) && PyObject_IS_GC(value))
        add_instance(sketch, value, depth);
    else if (type->tp_hash == PyBaseObject_Type.tp_hash) // it equals only itself
        add(sketch, (uintptr_t)value);
    else
        add(sketch, (uintptr_t)type);
}

bool probe_is_repeat(PyFunctionObject *function, PyObject *const *arguments, int count)
{
    Sketch sketch = {keys_mix(salt, (uintptr_t)function->func_code), 0, 0};
    for (int i = 0; i < count; i++) {
        sketch.places = MOST_PLACES;
        add_value(&sketch, arguments[i], 0);
    }
    for (Py_ssize_t i = 0; function->func_closure && i < PyTuple_GET_SIZE(function->func_closure); i++) {
        PyObject *value = PyCell_GET(PyTuple_GET_ITEM(function->func_closure, i));
        add(&sketch, value && PyLong_CheckExact(value) ? (uintptr_t)PyLong_Type.tp_hash(value) : (uintptr_t)value);
    }
    add(&sketch, 0);
    uint32_t *mark = &marks[sketch.hash >> (64 - MARK_BITS)];
    bool is_repeat = *mark == (uint32_t)sketch.hash;
    *mark = (uint32_t)sketch.hash;
    return is_repeat;
}

void probe_forget(void)
{
    salt++;
}
