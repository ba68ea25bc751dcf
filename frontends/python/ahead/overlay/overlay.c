#include "frontends/python/ahead/overlay/overlay.h"

#include "frontends/python/ahead/overlay/library.h"
#include "frontends/python/ahead/overlay/paths.h"
#include "frontends/python/ahead/overlay/values.h"
#include "frontends/python/objects/copies.h"

enum { DEEPEST_OWNED = 32, DEEPEST_KEY = 8, MOST_VAGUE_KEYS = 128 };

// One key of a dict or set. The shadow's copy always agrees with the cell.
typedef struct {
    Cell cell;
    Shadow *shadow;
    PyObject *key;
} Entry;

typedef struct {
    PyObject *key;
    const Cause *cause;
} VagueKey;

void overlay_open(Scout *scout)
{
    scout->shadows = g_hash_table_new(NULL, NULL);
    scout->writes = g_array_new(false, false, sizeof(Write));
    scout->written = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

// Emptying what the scout made breaks its cycles, which would otherwise keep the program's objects alive.
static void shadow_close(void *object, void *data, void *unused G_GNUC_UNUSED)
{
    Shadow *shadow = data;
    g_clear_pointer(&shadow->entries, g_hash_table_unref);
    g_clear_pointer(&shadow->vague_keys, g_array_unref);
    if (shadow->born && object == shadow->object && (PyList_CheckExact(object) || PyDict_CheckExact(object)))
        Py_TYPE(object)->tp_clear(object);
}

void overlay_close(Scout *scout)
{
    g_hash_table_foreach(scout->shadows, shadow_close, NULL);
    g_hash_table_unref(scout->shadows);
    g_array_unref(scout->writes);
    g_hash_table_unref(scout->written);
}

Shadow *shadow_find(const Scout *scout, PyObject *object)
{
    return g_hash_table_lookup(scout->shadows, object);
}

Shadow *shadow_of(Scout *scout, PyObject *object)
{
    Shadow *shadow = shadow_find(scout, object);
    if (!shadow) {
        shadow = ARENA_NEW(scout->arena, Shadow, 1);
        shadow->object = object;
        shadow_alias(scout, shadow, object);
        scout->bytes += sizeof(Shadow);
    }
    return shadow;
}

void shadow_alias(Scout *scout, Shadow *shadow, PyObject *alias)
{
    g_hash_table_insert(scout->shadows, scout_hold(scout, alias), shadow);
}

static void own(Scout *scout, PyObject *object)
{
    Shadow *shadow = shadow_of(scout, object);
    shadow->copy = object;
    shadow->born = shadow->lost.born = shadow->tail.born = scout->era;
}

PyObject *overlay_own(Scout *scout, PyObject *object)
{
    if (!scout_need(scout, object))
        return NULL;
    own(scout, object);
    return object;
}

typedef struct {
    Scout *scout;
    int depth;
} Owning;

// An object that only a new object refers to is new as well.
static int own_if_new(PyObject *object, void *data)
{
    const Owning *owning = data;
    if (Py_REFCNT(object) > 1 || is_scalar(object) || owning->depth > DEEPEST_OWNED)
        return 0;
    if (!PyTuple_CheckExact(object))
        own(owning->scout, object);
    if (PyObject_IS_GC(object))
        Py_TYPE(object)->tp_traverse(object, own_if_new, &(Owning){owning->scout, owning->depth + 1});
    return 0;
}

PyObject *overlay_own_parts(Scout *scout, PyObject *object)
{
    if ((object = scout_keep(scout, object)))
        own_if_new(object, &(Owning){scout, 0});
    return object;
}

PyObject *overlay_identity(const Scout *scout, PyObject *value)
{
    const Shadow *shadow = is_scalar(value) ? NULL : shadow_find(scout, value);
    return shadow ? shadow->object : value;
}

PyObject *overlay_known_part(const Scout *scout, PyObject *object, PyObject **tail)
{
    const Shadow *shadow = shadow_find(scout, object);
    *tail = shadow ? shadow->tail.value : NULL;
    if (!shadow)
        return object;
    if (shadow->lost.value)
        return shadow->lost.value;
    return shadow->copy ? shadow->copy : shadow->object;
}

PyObject *overlay_contents(const Scout *scout, PyObject *object)
{
    PyObject *tail;
    PyObject *known = overlay_known_part(scout, object, &tail);
    return tail && !is_unknown(known) ? tail : known;
}

void overlay_note_write(Scout *scout, PyObject *object, PyObject *key, const Cause *cause)
{
    GHashTable *keys = overlay_writes_to(scout, object);
    if (!keys)
        g_hash_table_insert(scout->written, object, keys = g_hash_table_new(NULL, NULL));
    key = key && PyUnicode_CheckExact(key) ? scout_interned(scout, key) : NULL;
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(keys, key));
    const char *resource = earlier ? g_array_index(scout->writes, Write, earlier - 1).resource : NULL;
    if (earlier && (!resource || resource == scout->resource))
        return;
    if (!cause)
        cause = scout_cause(scout, WAIT_EFFECT, key ? name_text(key) : Py_TYPE(object)->tp_name);
    g_array_append_val(scout->writes, ((Write){object, key, cause, earlier ? NULL : scout->resource}));
    g_hash_table_insert(keys, key, GUINT_TO_POINTER(scout->writes->len));
}

GHashTable *overlay_writes_to(const Scout *scout, PyObject *object)
{
    return g_hash_table_lookup(scout->written, object);
}

static void note_write(Scout *scout, const Shadow *shadow, PyObject *key, const Cause *cause)
{
    if (!shadow->born)
        overlay_note_write(scout, shadow->object, key, cause);
}

// Makes `doubt`, which is the shadow's `lost` or `tail`, an unknown. If it is one already it keeps its cause, since
// nothing more is known until that has gone.
static void add_doubt(Scout *scout, Shadow *shadow, Cell *doubt, const Cause *cause, const Arguments *added)
{
    note_write(scout, shadow, NULL, cause);
    Arguments sources = arguments_with(scout, doubt->value, added ? added : &(Arguments){0});
    cell_set(scout, doubt, unknown_new(scout, doubt->value ? cause_of(doubt->value) : cause, &sources));
}

PyObject *overlay_base(Scout *scout, PyObject *object)
{
    PyObject *base = PyMemoryView_Check(object) ? scout_need(scout, PyObject_GetAttr(object, name_of("obj")))
                     : treatment_of(scout, object)->shape == SHAPE_ARRAY
                         ? scout_need(scout, PyObject_GetAttr(object, name_of("base")))
                         : NULL;
    return base && !is_scalar(base) ? base : NULL;
}

void overlay_lose(Scout *scout, PyObject *object, const Cause *cause, const Arguments *added)
{
    for (; object; object = overlay_base(scout, object)) {
        Shadow *shadow = shadow_of(scout, object);
        if (added || !shadow->lost.value)
            add_doubt(scout, shadow, &shadow->lost, cause, added);
    }
}

static bool is_bounded(Scout *scout, PyObject *list)
{
    return !PyList_Check(list) && scout_need(scout, PyObject_GetAttr(list, name_of("maxlen"))) != Py_None;
}

void overlay_grow(Scout *scout, PyObject *list, const Cause *cause, const Arguments *added)
{
    Shadow *shadow = shadow_of(scout, list);
    add_doubt(scout, shadow, is_bounded(scout, list) ? &shadow->lost : &shadow->tail, cause, added);
}

static bool make_copy(Scout *scout, Shadow *shadow)
{
    if (shadow->copy)
        return true;
    PyObject *object = shadow->object;
    if (PyList_CheckExact(object))
        shadow->copy = scout_need(scout, PyList_GetSlice(object, 0, PY_SSIZE_T_MAX));
    else if (PyDict_CheckExact(object))
        shadow->copy = scout_need(scout, PyDict_Copy(object));
    else if (PySet_CheckExact(object)) // its own `copy` would put the members in another order
        shadow->copy = scout_need(scout, copy_set(object));
    else
        shadow->copy = scout_ask(scout, "private_copy", object);
    if (shadow->copy)
        shadow_alias(scout, shadow, shadow->copy);
    return shadow->copy != NULL;
}

PyObject *overlay_writable(Scout *scout, PyObject *object)
{
    Shadow *shadow = shadow_of(scout, object);
    if (paths_share(scout, shadow->born))
        overlay_lose(scout, object, paths_cause(scout), NULL);
    else if (!is_changeable(treatment_of(scout, object)->shape))
        overlay_lose(scout, object, scout_cause(scout, WAIT_UNKNOWN_CODE, Py_TYPE(object)->tp_name), NULL);
    if (shadow->lost.value)
        return shadow->lost.value;

    g_clear_pointer(&shadow->entries, g_hash_table_unref);
    note_write(scout, shadow, NULL, NULL);
    return make_copy(scout, shadow) ? shadow->copy : NULL;
}

bool overlay_append(Scout *scout, PyObject *list, PyObject *item)
{
    Shadow *shadow = shadow_of(scout, list);
    PyObject *doubt = shadow->lost.value ? shadow->lost.value : shadow->tail.value;
    if (doubt || paths_share(scout, shadow->born)) {
        overlay_grow(scout, list, doubt ? cause_of(doubt) : paths_cause(scout), ARGUMENTS(item));
        return true;
    }
    PyObject *contents = overlay_writable(scout, list);
    if (contents && PyList_Check(contents))
        return PyList_Append(contents, item) == 0 || scout_need(scout, NULL);
    return contents && scout_need(scout, PyObject_CallMethodOneArg(contents, name_of("append"), item));
}

static PyObject *look_up(Scout *scout, PyObject *contents, PyObject *key)
{
    PyObject *value = PyDict_Check(contents)               ? PyDict_GetItemWithError(contents, key)
                      : PyList_Check(contents)             ? PyList_GetItem(contents, PyLong_AsSsize_t(key))
                      : PySet_Contains(contents, key) == 1 ? Py_True
                                                           : NULL;
    if (!value && PyErr_Occurred())
        scout_need(scout, NULL);
    return scout_hold(scout, value);
}

static PyObject *doubtful_entry(Scout *scout, const Cause *cause, const Arguments *sources)
{
    Unknown *value = (Unknown *)unknown_new(scout, cause, sources);
    value->may_be_absent = true;
    return &value->ob_base;
}

static bool store(Scout *scout, PyObject *contents, PyObject *key, PyObject *value)
{
    int status;
    if (PyAnySet_Check(contents))
        status = value ? PySet_Add(contents, key) : PySet_Discard(contents, key);
    else if (value)
        status = PyObject_SetItem(contents, key, value);
    else
        status = PyDict_Contains(contents, key) == 1 ? PyObject_DelItem(contents, key) : 0;
    return status >= 0 || scout_need(scout, NULL);
}

static guint hash_key(const void *key)
{
    return (guint)PyObject_Hash((PyObject *)key);
}

static gboolean keys_are_equal(const void *one, const void *other)
{
    return PyObject_RichCompareBool((PyObject *)one, (PyObject *)other, Py_EQ) == 1;
}

static Entry *find_entry(const Shadow *shadow, PyObject *key)
{
    return shadow->entries ? g_hash_table_lookup(shadow->entries, key) : NULL;
}

static Entry *add_entry(Scout *scout, Shadow *shadow, PyObject *key)
{
    Entry *entry = ARENA_NEW(scout->arena, Entry, 1);
    *entry = (Entry){{.value = look_up(scout, shadow->copy, key), .born = shadow->born, .is_entry = true}, shadow, key};
    if (!shadow->entries)
        shadow->entries = g_hash_table_new(hash_key, keys_are_equal);
    g_hash_table_insert(shadow->entries, key, entry);
    return entry;
}

// The entry comes first, since a set's copy cannot hold the unknown which says that a member may be absent.
static PyObject *current_value(Scout *scout, const Shadow *shadow, PyObject *key)
{
    const Entry *entry = find_entry(shadow, key);
    return entry ? entry->cell.value : look_up(scout, shadow->copy ? shadow->copy : shadow->object, key);
}

// Whether the partly unknown key `vague` may turn out equal to `key`. If `key` is partly unknown too, this must hold
// whatever that turns out to be.
static bool covers(PyObject *vague, PyObject *key, int depth)
{
    if (is_unknown(key) && (is_scalar(vague) || PyTuple_CheckExact(vague)))
        return false;
    if (is_unknown(vague) && prefix_of(vague)) {
        if (prefix_of(key))
            return PyUnicode_Tailmatch(prefix_of(key), prefix_of(vague), 0, PY_SSIZE_T_MAX, -1) == 1;
        return !is_unknown(key) && !is_scalar(key) && !PyTuple_CheckExact(key);
    }
    if (is_scalar(vague) && is_scalar(key))
        return keys_are_equal(vague, key);
    if (!PyTuple_CheckExact(vague) || !PyTuple_CheckExact(key) || depth == DEEPEST_KEY)
        return true;
    bool fits = PyTuple_GET_SIZE(vague) == PyTuple_GET_SIZE(key);
    for (Py_ssize_t i = 0; fits && i < PyTuple_GET_SIZE(key); i++)
        fits = covers(PyTuple_GET_ITEM(vague, i), PyTuple_GET_ITEM(key, i), depth + 1);
    return fits;
}

// Why the key may have been stored unseen, or NULL.
static const Cause *vague_cause(const Shadow *shadow, PyObject *key)
{
    for (guint i = 0; shadow->vague_keys && i < shadow->vague_keys->len; i++) {
        const VagueKey *vague = &g_array_index(shadow->vague_keys, VagueKey, i);
        if (covers(vague->key, key, 0))
            return vague->cause;
    }
    return NULL;
}

void overlay_set_vaguely(Scout *scout, PyObject *container, PyObject *key, PyObject *value, const Cause *cause)
{
    Shadow *shadow = shadow_of(scout, container);
    bool is_full = shadow->vague_keys && shadow->vague_keys->len == MOST_VAGUE_KEYS;
    if (!value || is_full || shadow->lost.value || !(prefix_of(key) || PyTuple_CheckExact(key))) {
        overlay_lose(scout, container, cause, ARGUMENTS(key, value));
        return;
    }
    add_doubt(scout, shadow, &shadow->tail, cause, ARGUMENTS(key, value));
    if (!shadow->vague_keys)
        shadow->vague_keys = g_array_new(false, false, sizeof(VagueKey));
    if (!vague_cause(shadow, key))
        g_array_append_val(shadow->vague_keys, ((VagueKey){key, cause}));
}

PyObject *overlay_get(Scout *scout, PyObject *container, PyObject *key)
{
    const Shadow *shadow = shadow_find(scout, container);
    if (!shadow)
        return look_up(scout, container, key);
    const Cause *doubt = shadow->lost.value ? cause_of(shadow->lost.value) : vague_cause(shadow, key);
    return doubt ? doubtful_entry(scout, doubt, ARGUMENTS(container)) : current_value(scout, shadow, key);
}

bool overlay_set(Scout *scout, PyObject *container, PyObject *key, PyObject *value)
{
    Shadow *shadow = shadow_of(scout, container);
    bool is_shared = paths_share(scout, shadow->born);
    if (!shadow->lost.value && current_value(scout, shadow, key) == value)
        return true;
    if (shadow->lost.value || (is_shared && !value && PyDict_Check(container))) { // undoing would change the order
        const Cause *cause = shadow->lost.value ? cause_of(shadow->lost.value) : paths_cause(scout);
        overlay_lose(scout, container, cause, ARGUMENTS(key, value));
        return true;
    }
    note_write(scout, shadow, key, NULL);
    if (!make_copy(scout, shadow))
        return false;

    Entry *entry = find_entry(shadow, key);
    if (!entry && !is_shared)
        return store(scout, shadow->copy, key, value);
    cell_set(scout, &(entry ? entry : add_entry(scout, shadow, key))->cell, value);
    return !scout_has_stopped(scout);
}

Cell *overlay_cell(Scout *scout, PyObject *cell)
{
    Shadow *shadow = shadow_of(scout, cell);
    if (!shadow->copy) {
        shadow->copy = cell;
        shadow->held.is_real = true;
        shadow->held.value = scout_hold(scout, PyCell_GET(cell));
    }
    return &shadow->held;
}

void overlay_write_through(Scout *scout, Cell *cell)
{
    const Entry *entry = (Entry *)cell;
    store(scout, entry->shadow->copy, entry->key, cell->value);
}

bool overlay_presence_differs(const Cell *cell, PyObject *other)
{
    return !cell->value || !other || may_be_absent(cell->value) || may_be_absent(other);
}

PyObject *overlay_doubt_entry(Scout *scout, const Cause *cause, Cell *cell, PyObject *other)
{
    Shadow *shadow = ((Entry *)cell)->shadow;
    if (!shadow->tail.value)
        cell_set(scout, &shadow->tail, unknown_new(scout, cause, NULL));
    return doubtful_entry(scout, cause, ARGUMENTS(cell->value, other));
}
