#include "frontends/python/ahead/start/footprint.h"

#include "frontends/python/ahead/overlay/overlay.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/keys.h"
#include "frontends/python/objects/kinds.h"
#include "frontends/python/objects/reads/watch.h"

enum { SOMEWHERE = -1, COST_OF_OUTLOOK = 50, MOST_OBJECTS = 32 };

// What `function` may read by itself, or else through `object`, which is its argument at `position`.
typedef struct {
    Annotated *function;
    PyObject *object;
    int position;
    PyObject *outlook, *holders; // see atonce/_objects/reads/outlook.py; NULL until there is a write to check
    guint checked;               // writes
    const Cause *conflict;
} Footprint;

static guint footprint_hash(const void *data)
{
    const Footprint *footprint = data;
    return g_direct_hash(footprint->function) ^ g_direct_hash(footprint->object) ^ footprint->position;
}

static gboolean footprints_equal(const void *one, const void *other)
{
    const Footprint *a = one, *b = other;
    return a->function == b->function && a->object == b->object && a->position == b->position;
}

void footprints_open(Scout *scout)
{
    scout->footprints = g_hash_table_new(footprint_hash, footprints_equal);
}

// Works out what the function may read, unless that is known already. Returns false if the scan has stopped.
static bool look_out(Scout *scout, Footprint *footprint)
{
    if (footprint->holders)
        return true;
    PyObject *function = footprint->function->function;
    PyObject *position =
        footprint->position == SOMEWHERE ? Py_None : scout_need(scout, PyLong_FromLong(footprint->position));
    scout->steps += COST_OF_OUTLOOK;
    footprint->outlook =
        position ? scout_need(scout, package_call(READS_PACKAGE, "Outlook", footprint->object ? "(OOO)" : "(O)",
                                                  function, position, footprint->object))
                 : NULL;
    footprint->holders =
        footprint->outlook ? scout_need(scout, PyObject_GetAttrString(footprint->outlook, "holders")) : NULL;
    return footprint->holders != NULL;
}

static void check_write(const Scout *scout, Footprint *footprint, guint index)
{
    const Write *write = &g_array_index(scout->writes, Write, index);
    const char *resource = footprint->function->external.resource;
    if (footprint->conflict || (resource && write->resource && resource != write->resource))
        return;
    PyObject *identity = PyLong_FromVoidPtr(write->object);
    PyObject *keys = identity ? PyDict_GetItem(footprint->holders, identity) : NULL;
    Py_XDECREF(identity);
    if (keys &&
        (keys == Py_None || !write->key || (PyUnicode_CheckExact(write->key) && PySet_Contains(keys, write->key))))
        footprint->conflict = write->cause;
}

static void check_object(const Scout *scout, Footprint *footprint, PyObject *object)
{
    GHashTable *writes = overlay_writes_to(scout, object);
    GHashTableIter each;
    void *index;
    if (writes)
        for (g_hash_table_iter_init(&each, writes); g_hash_table_iter_next(&each, NULL, &index);)
            check_write(scout, footprint, GPOINTER_TO_UINT(index) - 1);
}

// Goes through the new writes or through the objects that are read, whichever are fewer.
static void check_writes(Scout *scout, Footprint *footprint)
{
    guint fresh = scout->writes->len - footprint->checked;
    if (fresh == 0 || !look_out(scout, footprint))
        return;
    PyObject *identity;
    if (fresh <= PyDict_GET_SIZE(footprint->holders))
        for (guint i = footprint->checked; i < scout->writes->len; i++)
            check_write(scout, footprint, i);
    else
        for (Py_ssize_t at = 0; PyDict_Next(footprint->holders, &at, &identity, NULL);)
            check_object(scout, footprint, PyLong_AsVoidPtr(identity));
    footprint->checked = scout->writes->len;
}

static Footprint *footprint_of(Scout *scout, Annotated *function, PyObject *object, int position)
{
    Footprint wanted = {.function = function, .object = object, .position = position};
    Footprint *footprint = g_hash_table_lookup(scout->footprints, &wanted);
    if (!footprint) {
        scout_hold(scout, (PyObject *)function);
        scout_hold(scout, object);
        g_hash_table_add(scout->footprints, footprint = arena_copy(scout->arena, &wanted, sizeof wanted));
    }
    return footprint;
}

static const Cause *conflict_in(Scout *scout, Annotated *function, PyObject *object, int position)
{
    Footprint *footprint = footprint_of(scout, function, object, position);
    check_writes(scout, footprint);
    return footprint->conflict;
}

const Cause *footprint_check(Scout *scout, Annotated *function, const Arguments *arguments, const GPtrArray *objects,
                             PyObject *settled)
{
    const Cause *conflict = conflict_in(scout, function, NULL, SOMEWHERE);
    // A long list of objects is looked at as one value.
    for (Py_ssize_t i = 0; settled && objects->len > MOST_OBJECTS && !conflict && i < PyTuple_GET_SIZE(settled); i++)
        if (!is_atom(PyTuple_GET_ITEM(settled, i)))
            conflict = conflict_in(scout, function, PyTuple_GET_ITEM(settled, i), (int)i);
    for (guint i = 0; !conflict && i < MIN(objects->len, MOST_OBJECTS); i++) {
        PyObject *object = g_ptr_array_index(objects, i);
        int position = SOMEWHERE, uses = 0;
        for (size_t j = 0; j < arguments->count; j++)
            position = arguments->items[j] == object ? (int)j : position;
        for (guint j = 0; position != SOMEWHERE && j < objects->len; j++)
            uses += g_ptr_array_index(objects, j) == object;
        conflict = conflict_in(scout, function, object, uses == 1 ? position : SOMEWHERE);
    }
    return conflict;
}

const Cause *footprint_check_copies(Scout *scout, Annotated *function, const GPtrArray *records)
{
    Footprint *own = footprint_of(scout, function, NULL, SOMEWHERE);
    const char *dot = strrchr(function->external.name, '.');
    const char *name = dot ? dot + 1 : function->external.name;
    for (guint i = 0; i < records->len && look_out(scout, own); i++) {
        PyObject *record = g_ptr_array_index(records, i);
        if (!function->entry && has_random_id(record)) // only a model is known to make nothing of that
            return scout_cause(scout, WAIT_UNKNOWN_CODE, "the random id of a message");
        if (scout_need(scout, PyObject_CallMethod(own->outlook, "may_change", "Os", record, name)) != Py_False)
            return scout_cause(scout, WAIT_UNKNOWN_CODE, Py_TYPE(record)->tp_name);
    }
    return NULL;
}
