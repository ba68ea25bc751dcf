#include "frontends/python/ahead/start/footprint.h"

#include "frontends/python/ahead/overlay/overlay.h"
#include "frontends/python/ahead/overlay/settle.h"
#include "frontends/python/ahead/overlay/values.h"
#include "frontends/python/ahead/start/reading.h"

typedef struct {
    Annotated *function;
    PyObject *object;
    int position;
    Reads reads;
    guint checked; // writes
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

static void footprint_clear(void *data)
{
    reads_clear(&((Footprint *)data)->reads);
}

void footprints_open(Scout *scout)
{
    scout->footprints = g_hash_table_new_full(footprint_hash, footprints_equal, footprint_clear, NULL);
}

static void check_write(const Scout *scout, Footprint *footprint, guint index)
{
    const Write *write = &g_array_index(scout->writes, Write, index);
    const char *resource = footprint->function->external.resource;
    if (footprint->conflict || (resource && write->resource && resource != write->resource))
        return;
    void *keys = NULL;
    bool is_read = g_hash_table_lookup_extended(footprint->reads.objects, write->object, NULL, &keys);
    if (footprint->reads.is_boundless || (is_read && (!keys || !write->key || g_hash_table_contains(keys, write->key))))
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
static void check_writes(const Scout *scout, Footprint *footprint)
{
    guint fresh = scout->writes->len - footprint->checked;
    GHashTableIter each;
    void *object;
    if (footprint->reads.is_boundless || fresh <= g_hash_table_size(footprint->reads.objects))
        for (guint i = footprint->checked; i < scout->writes->len; i++)
            check_write(scout, footprint, i);
    else
        for (g_hash_table_iter_init(&each, footprint->reads.objects); g_hash_table_iter_next(&each, &object, NULL);)
            check_object(scout, footprint, object);
    footprint->checked = scout->writes->len;
}

static const Footprint *check(Scout *scout, Footprint wanted, const Reads *own, GPtrArray *witnesses)
{
    Footprint *footprint = g_hash_table_lookup(scout->footprints, &wanted);
    if (!footprint) {
        wanted.reads = reads_of(scout, wanted.function, own, wanted.object, wanted.position);
        scout_hold(scout, (PyObject *)wanted.function);
        scout_hold(scout, wanted.object);
        g_hash_table_add(scout->footprints, footprint = arena_copy(scout->arena, &wanted, sizeof wanted));
    }
    check_writes(scout, footprint);
    if (footprint->reads.facts->len > 0)
        g_ptr_array_add(witnesses, g_array_ref(footprint->reads.facts));
    return footprint;
}

const Cause *footprint_check(Scout *scout, Annotated *function, const Arguments *arguments, const GPtrArray *objects,
                             GPtrArray *witnesses)
{
    const Footprint *own = check(scout, (Footprint){.function = function}, NULL, witnesses);
    const Cause *conflict = own->conflict;
    for (guint i = 0; !conflict && i < objects->len; i++) {
        PyObject *object = g_ptr_array_index(objects, i);
        int position = -1, uses = 0;
        for (size_t j = 0; j < arguments->count; j++)
            position = arguments->items[j] == object ? (int)j : position;
        for (guint j = 0; position >= 0 && j < objects->len; j++)
            uses += g_ptr_array_index(objects, j) == object;
        conflict =
            check(scout, (Footprint){.function = function, .object = object, .position = uses == 1 ? position : -1},
                  &own->reads, witnesses)
                ->conflict;
    }
    return conflict;
}

static bool is_written_to(Scout *scout, const Reads *own, PyObject *attributes)
{
    PyObject *name;
    for (Py_ssize_t at = 0; attributes && PyDict_Next(attributes, &at, &name, NULL);)
        if (PyUnicode_CheckExact(name) && g_hash_table_contains(own->stored, scout_interned(scout, name)))
            return true;
    return false;
}

const Cause *footprint_check_copies(Scout *scout, Annotated *function, const GPtrArray *records)
{
    g_autoptr(GPtrArray) unused = witnesses_new();
    const Reads *own = &check(scout, (Footprint){.function = function}, NULL, unused)->reads;
    const char *dot = strrchr(function->external.name, '.');
    PyObject *method = name_of(g_intern_string(dot ? dot + 1 : function->external.name));
    for (guint i = 0; i < records->len; i++) {
        PyObject *record = g_ptr_array_index(records, i);
        // Its class's methods are what the function may call on it, and they add to `stored`.
        const Reads *methods =
            &check(scout, (Footprint){.function = function, .object = (PyObject *)Py_TYPE(record), .position = -1}, own,
                   unused)
                 ->reads;
        if (methods->is_reflective || _PyType_Lookup(Py_TYPE(record), method) ||
            is_written_to(scout, own, attribute_dict(scout, record)) ||
            is_written_to(scout, own, slot_dict(scout, record)))
            return scout_cause(scout, WAIT_UNKNOWN_CODE, Py_TYPE(record)->tp_name);
    }
    return NULL;
}

GPtrArray *witnesses_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

static bool holds(const Fact *fact)
{
    PyObject *holder = fact->holder, *value;
    if (PyCell_Check(holder))
        value = PyCell_GET(holder);
    else if (!fact->key)
        return (PyList_Check(holder) ? PyList_GET_SIZE(holder) : PyDict_GET_SIZE(holder)) == fact->number;
    else if (PyList_Check(holder))
        value = fact->number < PyList_GET_SIZE(holder) ? PyList_GET_ITEM(holder, fact->number) : NULL;
    else
        value = PyDict_GetItem(holder, fact->key);
    if (value == fact->value || !value || !fact->value)
        return value == fact->value;
    return is_scalar(value) && Py_IS_TYPE(value, Py_TYPE(fact->value)) &&
           PyObject_RichCompareBool(value, fact->value, Py_EQ) == 1;
}

bool witnesses_hold(const GPtrArray *witnesses)
{
    for (guint i = 0; i < witnesses->len; i++) {
        const GArray *facts = g_ptr_array_index(witnesses, i);
        for (guint j = 0; j < facts->len; j++)
            if (!holds(&g_array_index(facts, Fact, j)))
                return false;
    }
    return true;
}
