// Takes snapshots. The walk is breadth first, and the array of holders is its queue.
#include "frontends/python/objects/holders.h"

#include "frontends/python/exceptions.h"

enum { MOST_PARTS = INT32_MAX };

static void reserve(Parts *parts, size_t more)
{
    if (parts->count + more <= parts->capacity)
        return;
    parts->capacity = MAX(parts->count + more, 2 * parts->capacity + 16);
    parts->items = g_renew(PyObject *, parts->items, parts->capacity);
}

// Steals `part`.
static void add_part(Parts *parts, PyObject *part)
{
    reserve(parts, 1);
    parts->items[parts->count++] = part;
}

void parts_clear(Parts *parts)
{
    while (parts->count > 0)
        Py_XDECREF(parts->items[--parts->count]);
    g_clear_pointer(&parts->items, g_free);
    parts->capacity = 0;
}

static Items items_of(PyObject *object)
{
    if (PyDict_Check(object))
        return ITEMS_DICT;
    if (PyList_Check(object))
        return ITEMS_LIST;
    return PyTuple_Check(object) ? ITEMS_TUPLE : PyAnySet_Check(object) ? ITEMS_SET : ITEMS_NONE;
}

static size_t item_count(const Holder *holder)
{
    switch (holder->items) {
    case ITEMS_NONE:
        return 0;
    case ITEMS_LIST:
    case ITEMS_TUPLE:
        return Py_SIZE(holder->object);
    case ITEMS_SET:
        return PySet_GET_SIZE(holder->object);
    default:
        return 2 * PyDict_GET_SIZE(holder->object);
    }
}

// No Python code runs here, so no other thread can change the container meanwhile.
static void read_items(Holder *holder, Parts *parts)
{
    PyObject *object = holder->object, *key, *value;
    reserve(parts, item_count(holder));
    PyObject **next = parts->items + parts->count;
    parts->count += item_count(holder);
    if (holder->items == ITEMS_LIST || holder->items == ITEMS_TUPLE) {
        for (Py_ssize_t i = 0; i < Py_SIZE(object); i++)
            *next++ = Py_XNewRef(PySequence_Fast_ITEMS(object)[i]);
    } else if (holder->items == ITEMS_SET) {
        const PySetObject *set = (PySetObject *)object;
        for (const setentry *entry = set->table; entry <= set->table + set->mask; entry++)
            if (entry->key && entry->hash != -1)
                *next++ = Py_NewRef(entry->key);
    } else if (holder->items != ITEMS_NONE) {
        for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &value);) {
            *next++ = Py_NewRef(key);
            *next++ = Py_NewRef(value);
        }
    }
}

static void drop_ignored(PyTypeObject *type, Parts *parts, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < parts->count; i += 2) {
        PyObject *name = parts->items[i], *value = parts->items[i + 1];
        if (attribute_role(type, name) == ATTRIBUTE_IGNORED) {
            Py_DECREF(name);
            Py_DECREF(value);
        } else {
            parts->items[kept++] = name;
            parts->items[kept++] = value;
        }
    }
    parts->count = kept;
}

static bool is_namespace(PyObject *object)
{
    return PyType_Check(object) || PyFunction_Check(object) || PyModule_Check(object);
}

static void read_header(Holder *holder, Parts *parts)
{
    PyObject *object = holder->object;
    PyTypeObject *type = (PyTypeObject *)Py_NewRef(Py_TYPE(object));
    const ClassLayout *layout = layout_of(type);
    PyObject *reading = layout->reader ? PyObject_CallOneArg(layout->reader, object) : NULL;
    if (layout->reader && !(reading && PyTuple_CheckExact(reading))) {
        exception_discard();
        Py_CLEAR(reading);
    }
    bool is_only_named = reading && PyTuple_GET_SIZE(reading) == 1 && is_namespace(object);
    holder->is_hidden = layout->is_hidden || (layout->reader && !reading);
    holder->is_constant = layout->is_constant || is_only_named;
    holder->header = HEADER_SLOTS + layout->slot_count;

    add_part(parts, (PyObject *)type);
    add_part(parts, layout->has_attributes && !is_only_named ? attributes_in(object) : NULL);
    add_part(parts, reading);
    for (unsigned i = 0; i < layout->slot_count; i++) {
        bool is_ignored = attribute_role(type, layout->slots[i].name) == ATTRIBUTE_IGNORED;
        add_part(parts, is_ignored ? NULL : Py_XNewRef(*slot_in(object, &layout->slots[i])));
    }
}

void holder_read(const State *state, Holder *holder, Parts *parts)
{
    size_t first = parts->count;
    if (holder->items != ITEMS_ATTRIBUTES && !is_bare_container(holder->object))
        read_header(holder, parts);
    else
        holder->is_constant = PyTuple_CheckExact(holder->object) || PyFrozenSet_CheckExact(holder->object);
    if (holder->items == ITEMS_DICT)
        holder->version = dict_watch(holder->object);
    read_items(holder, parts);
    if (holder->items == ITEMS_ATTRIBUTES)
        drop_ignored(class_of(state, holder), parts, first);
    holder->first = first;
    holder->count = parts->count - first;
}

Holder object_read(PyObject *object, Parts *parts)
{
    Holder holder = {.object = object, .items = items_of(object)};
    holder_read(NULL, &holder, parts);
    return holder;
}

// A reader shows an array's bytes where they lie, and the snapshot needs them as they are now.
static bool copy_views(PyObject **reading)
{
    PyObject *copy = NULL;
    for (Py_ssize_t i = 0; *reading && i < PyTuple_GET_SIZE(*reading); i++) {
        PyObject *part = PyTuple_GET_ITEM(*reading, i);
        if (!PyMemoryView_Check(part))
            continue;
        copy = copy ? copy : PySequence_List(*reading);
        PyObject *bytes = copy ? PyBytes_FromObject(part) : NULL;
        if (!bytes || PyList_SetItem(copy, i, bytes) < 0) {
            Py_XDECREF(copy);
            return false;
        }
    }
    if (!copy)
        return true;
    Py_SETREF(*reading, PyList_AsTuple(copy));
    Py_DECREF(copy);
    return *reading != NULL;
}

static void find_owner(Holder *holder, const Holder *parent)
{
    PyObject *object = holder->object;
    const ClassLayout *layout = holder->header ? layout_of(Py_TYPE(object)) : NULL;
    if (layout && is_namespace(object) && !holder->is_constant) {
        holder->in_library = !is_users(object);
        return;
    }
    holder->inherits = !layout || !(layout->is_users || layout->is_library);
    holder->in_library = holder->inherits ? holder->in_library && parent->in_library : layout->is_library;
}

static bool is_holder(const State *state, PyObject *object)
{
    if (!object || is_atom(object) || (state->enters && !state->enters(object, state->filter_data)))
        return false;
    if (is_bare_container(object))
        return true;
    const ClassLayout *layout = layout_of(Py_TYPE(object));
    return !layout->speller && layout->kind != OBJECT_TOOL;
}

static uint32_t meet(State *state, PyObject *object, uint32_t parent, bool is_attributes)
{
    // What only its holder and this snapshot refer to cannot be met again, and most of a large value is like that.
    bool may_recur = Py_REFCNT(object) > 2;
    bool in_library = holder_at(state, parent)->in_library;
    uint32_t number = may_recur ? GPOINTER_TO_UINT(g_hash_table_lookup(state->index, object)) : 0;
    if (number) {
        Holder *known = holder_at(state, number);
        known->is_shared = true;
        if (known->inherits || known->is_unread)
            known->in_library &= in_library;
        return number;
    }
    number = state->holders->len;
    Holder holder = {.object = object, .parent = parent, .in_library = in_library, .is_unread = true};
    holder.items = is_attributes ? ITEMS_ATTRIBUTES : items_of(object);
    g_array_append_val(state->holders, holder);
    if (may_recur)
        g_hash_table_insert(state->index, object, GUINT_TO_POINTER(number));
    return number;
}

static void link_parts(State *state, uint32_t number)
{
    Holder holder = *holder_at(state, number);
    g_array_set_size(state->links, state->parts.count);
    for (uint32_t i = 0; i < holder.count; i++) {
        PyObject *part = parts_of(state, &holder)[i];
        bool is_attributes = holder.header && i == HEADER_ATTRIBUTES;
        g_array_index(state->links, uint32_t, holder.first + i) =
            is_holder(state, part) ? meet(state, part, number, is_attributes) : 0;
    }
}

static bool walk(State *state, size_t budget)
{
    for (uint32_t number = 1; number < state->holders->len; number++) {
        Holder *holder = holder_at(state, number);
        size_t places = item_count(holder) / (holder->items == ITEMS_DICT || holder->items == ITEMS_ATTRIBUTES ? 2 : 1);
        if (places >= budget || state->parts.count + item_count(holder) > MOST_PARTS) {
            state->is_complete = false;
            continue;
        }
        budget -= MAX(places, 1);
        holder->is_unread = false;
        holder_read(state, holder, &state->parts);
        if (holder->header && !copy_views(&parts_of(state, holder)[HEADER_READING]))
            return false;
        find_owner(holder, holder_at(state, holder->parent));
        link_parts(state, number);
    }
    // A container that was first reached through a library's object may have turned out to be the user's too.
    for (uint32_t number = 1; number < state->holders->len; number++) {
        Holder *holder = holder_at(state, number);
        if (holder->inherits)
            holder->in_library &= holder_at(state, holder->parent)->in_library;
    }
    return true;
}

static State *take(PyObject *value, size_t budget, StateFilter *enters, void *data)
{
    State *state = (State *)state_type.tp_alloc(&state_type, 0);
    if (!state)
        return NULL;
    state->holders = g_array_new(false, false, sizeof(Holder));
    state->links = g_array_new(false, false, sizeof(uint32_t));
    state->index = g_hash_table_new(NULL, NULL);
    state->is_complete = true;
    state->enters = enters;
    state->filter_data = data;
    g_array_append_val(state->holders, ((Holder){.object = Py_None, .count = 1, .is_constant = true}));
    add_part(&state->parts, Py_NewRef(value));
    Py_INCREF(value); // the caller's reference may be a borrowed one, from within the value
    link_parts(state, 0);
    Py_DECREF(value);
    if (!walk(state, budget))
        Py_CLEAR(state);
    return state;
}

State *state_new(PyObject *value, size_t budget)
{
    return take(value, budget, NULL, NULL);
}

State *state_new_within(PyObject *value, StateFilter *enters, void *data)
{
    return take(value, STATE_UNBOUNDED, enters, data);
}

bool state_visit_parts(State *state, PartVisitor *visit, void *data)
{
    for (uint32_t number = 0; number < state->holders->len; number++) {
        const Holder *holder = holder_at(state, number);
        bool has_names = holder->header || holder->items == ITEMS_ATTRIBUTES;
        for (uint32_t place = 0; place < holder->count; place++) {
            PyObject *part = parts_of(state, holder)[place];
            PyObject *name = has_names ? attribute_at(state, holder, place) : NULL;
            if (part && !visit(part, name, holder->header && place == HEADER_CLASS, data))
                return false;
        }
    }
    return true;
}

size_t state_size(const State *state)
{
    return state->parts.count;
}

bool state_contains(State *state, PyObject *object)
{
    for (uint32_t number = 1; !state->is_indexed && number < state->holders->len; number++)
        g_hash_table_insert(state->index, holder_at(state, number)->object, GUINT_TO_POINTER(number));
    state->is_indexed = true;
    const Holder *holder = holder_at(state, GPOINTER_TO_UINT(g_hash_table_lookup(state->index, object)));
    return !holder->is_constant;
}
