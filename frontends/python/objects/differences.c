// Finds how a value differs from its snapshot.
#include "frontends/python/objects/holders.h"

#include "frontends/python/exceptions.h"

enum { DEEPEST_TUPLE = 4, LONGEST_ROUTE = 12, LONGEST_KEY = 40 };

typedef enum {
    DIFFERENCE_ADDED,  // a key or an attribute
    DIFFERENCE_FILLED, // it was None
    DIFFERENCE_OTHER,
} Difference;

typedef struct Comparison Comparison;
struct Comparison {
    State *state;
    void (*found)(Comparison *comparison, uint32_t place, PyObject *name, Difference difference);
    uint32_t number; // of the holder that is being compared
    unsigned change;
    bool is_over;
    GString *text;
};

static GHashTable *excused_holders; // a set of references to containers that calls change by themselves

static bool is_same(PyObject *old, PyObject *now, unsigned depth)
{
    if (old == now || !old || !now)
        return old == now;
    if (PyBytes_CheckExact(old) && PyMemoryView_Check(now)) {
        const Py_buffer *view = PyMemoryView_GET_BUFFER(now);
        return depth == 1 && view->len == PyBytes_GET_SIZE(old) && PyBuffer_IsContiguous(view, 'C') &&
               memcmp(view->buf, PyBytes_AS_STRING(old), view->len) == 0;
    }
    if (!PyTuple_CheckExact(old) || !PyTuple_CheckExact(now))
        return atoms_equal(old, now);
    bool same = depth < DEEPEST_TUPLE && PyTuple_GET_SIZE(old) == PyTuple_GET_SIZE(now);
    for (Py_ssize_t i = 0; same && i < PyTuple_GET_SIZE(old); i++)
        same = is_same(PyTuple_GET_ITEM(old, i), PyTuple_GET_ITEM(now, i), depth + 1);
    return same;
}

// Compares any part but a reader's tuple. Only that tuple may hold a memoryview that stands for bytes.
static bool is_same_part(PyObject *old, PyObject *now)
{
    return old == now || is_same(old, now, 2);
}

static bool is_set_untouched(const Holder *holder, PyObject **old)
{
    const PySetObject *set = (PySetObject *)holder->object;
    if (set->used != holder->count)
        return false;
    for (const setentry *entry = set->table; entry <= set->table + set->mask; entry++)
        if (entry->key && entry->hash != -1 && entry->key != *old++)
            return false;
    return true;
}

static bool is_instance_untouched(const Holder *holder, PyObject **old)
{
    PyObject *object = holder->object;
    if (old[HEADER_CLASS] != (PyObject *)Py_TYPE(object) || old[HEADER_READING] || holder->is_hidden)
        return false;
    const ClassLayout *layout = holder->header > HEADER_SLOTS ? layout_of(Py_TYPE(object)) : NULL;
    for (unsigned i = 0; layout && i < layout->slot_count; i++)
        if (*slot_in(object, &layout->slots[i]) != old[HEADER_SLOTS + i])
            return false;
    PyObject *attributes = old[HEADER_ATTRIBUTES] ? attributes_in(object) : NULL;
    Py_XDECREF(attributes);
    return attributes == old[HEADER_ATTRIBUTES];
}

// The quick test, which settles nearly every holder of a large value.
static bool is_untouched(const State *state, const Holder *holder)
{
    PyObject *object = holder->object, *key, *value, **old = parts_of(state, holder);
    if (holder->header)
        return holder->items == ITEMS_NONE && is_instance_untouched(holder, old);
    if (holder->items == ITEMS_LIST)
        return PyList_GET_SIZE(object) == holder->count &&
               (!holder->count || memcmp(PySequence_Fast_ITEMS(object), old, holder->count * sizeof(void *)) == 0);
    if (holder->items == ITEMS_SET)
        return is_set_untouched(holder, old);
    if (holder->version && holder->version == dict_version(object))
        return true;
    if (2 * PyDict_GET_SIZE(object) != holder->count)
        return false;
    for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &value); old += 2)
        if (old[0] != key || old[1] != value)
            return false;
    return true;
}

PyObject *attribute_at(const State *state, const Holder *holder, uint32_t place)
{
    if (place == NO_PLACE)
        return NULL;
    if (holder->items == ITEMS_ATTRIBUTES)
        return parts_of(state, holder)[place & ~1U];
    bool is_slot = place >= HEADER_SLOTS && place < holder->header;
    return is_slot ? layout_of(class_of(state, holder))->slots[place - HEADER_SLOTS].name : NULL;
}

static void compare_part(Comparison *comparison, const Holder *holder, uint32_t place, PyObject *now, bool is_named)
{
    PyObject *old = parts_of(comparison->state, holder)[place];
    bool is_reading = holder->header && place == HEADER_READING;
    if (is_reading ? is_same(old, now, 0) : is_same_part(old, now))
        return;
    if (is_reading && old && now && PyCell_Check(holder->object) && PyTuple_GET_SIZE(now) == 1) {
        old = PyTuple_GET_SIZE(old) ? PyTuple_GET_ITEM(old, 0) : NULL;
        is_named = true;
    }
    Difference difference = !is_named || !now ? DIFFERENCE_OTHER
                            : !old            ? DIFFERENCE_ADDED
                            : old == Py_None  ? DIFFERENCE_FILLED
                                              : DIFFERENCE_OTHER;
    comparison->found(comparison, place, attribute_at(comparison->state, holder, place), difference);
}

// A dict keeps its order, so new keys come last, and a key that is not in its place has been removed.
static void compare_pairs(Comparison *comparison, const Holder *holder, const Parts *now)
{
    PyObject **old = parts_of(comparison->state, holder);
    size_t next = holder->header;
    for (uint32_t i = holder->header; i < holder->count && !comparison->is_over; i += 2) {
        bool is_there = next < now->count && is_same_part(old[i], now->items[next]);
        compare_part(comparison, holder, i + 1, is_there ? now->items[next + 1] : NULL, true);
        next += is_there ? 2 : 0;
    }
    for (; next < now->count && !comparison->is_over; next += 2)
        comparison->found(comparison, NO_PLACE, holder->items == ITEMS_ATTRIBUTES ? now->items[next] : NULL,
                          DIFFERENCE_ADDED);
}

static void compare_holder(Comparison *comparison, const Holder *holder)
{
    Parts now = {0};
    Holder fresh = *holder;
    holder_read(comparison->state, &fresh, &now);
    bool has_pairs = holder->items == ITEMS_DICT || holder->items == ITEMS_ATTRIBUTES;
    if (fresh.header != holder->header || (!has_pairs && fresh.count != holder->count)) {
        comparison->found(comparison, NO_PLACE, NULL, DIFFERENCE_OTHER);
    } else {
        for (uint32_t i = 0; i < (has_pairs ? holder->header : holder->count) && !comparison->is_over; i++)
            compare_part(comparison, holder, i, now.items[i], i >= HEADER_SLOTS && i < holder->header);
        if (has_pairs)
            compare_pairs(comparison, holder, &now);
    }
    parts_clear(&now);
}

static unsigned compare(Comparison comparison)
{
    const State *state = comparison.state;
    for (comparison.number = 1; comparison.number < state->holders->len && !comparison.is_over; comparison.number++) {
        const Holder *holder = holder_at(state, comparison.number);
        if (!holder->is_constant && !holder->is_unread && !is_untouched(state, holder))
            compare_holder(&comparison, holder);
    }
    return comparison.change;
}

// Where a holder is among the parts of its parent.
static uint32_t place_in_parent(const State *state, uint32_t number)
{
    const Holder *parent = holder_at(state, holder_at(state, number)->parent);
    uint32_t place = 0;
    while (link_at(state, parent, place) != number)
        place++;
    return place;
}

static bool is_excused_attribute(const State *state, const Holder *holder, PyObject *name)
{
    PyObject *excused = name && PyUnicode_CheckExact(name) ? layout_of(class_of(state, holder))->excused : NULL;
    return excused && PySet_Contains(excused, name) == 1;
}

// What lies under an excused place is excused with it.
static bool is_excused(const State *state, uint32_t number, PyObject *name)
{
    for (const Holder *holder = holder_at(state, number); holder->in_library; holder = holder_at(state, number)) {
        if (is_excused_attribute(state, holder, name) ||
            (excused_holders && g_hash_table_contains(excused_holders, holder->object)))
            return true;
        const Holder *parent = holder_at(state, holder->parent);
        bool has_names = parent->items == ITEMS_ATTRIBUTES || parent->header > HEADER_SLOTS;
        name = has_names ? attribute_at(state, parent, place_in_parent(state, number)) : NULL;
        number = holder->parent;
    }
    return false;
}

static bool is_private(PyObject *name)
{
    return PyUnicode_Check(name) && PyUnicode_GET_LENGTH(name) > 0 && PyUnicode_READ_CHAR(name, 0) == '_';
}

// Whether a new attribute hides a default that the class gives, as a setting does.
static bool overrides(const State *state, const Holder *holder, PyObject *name)
{
    return holder->items == ITEMS_ATTRIBUTES && PyUnicode_CheckExact(name) && !is_private(name) &&
           _PyType_Lookup(class_of(state, holder), name);
}

// Returns the flag of `state_change` that a difference sets, or 0.
static unsigned weigh(const Comparison *comparison, PyObject *name, Difference difference)
{
    const State *state = comparison->state;
    const Holder *holder = holder_at(state, comparison->number);
    if (!holder->in_library)
        return difference == DIFFERENCE_OTHER ? STATE_CHANGED : STATE_FILLED;
    if (name && (difference == DIFFERENCE_ADDED ? !overrides(state, holder, name)
                                                : difference == DIFFERENCE_FILLED && is_private(name)))
        return 0;
    return is_excused(state, comparison->number, name) ? 0 : STATE_LIBRARY;
}

static void add_up(Comparison *comparison, G_GNUC_UNUSED uint32_t place, PyObject *name, Difference difference)
{
    comparison->change |= weigh(comparison, name, difference);
}

unsigned state_change(State *state)
{
    return compare((Comparison){.state = state, .found = add_up});
}

static void stop(Comparison *comparison, G_GNUC_UNUSED uint32_t place, G_GNUC_UNUSED PyObject *name,
                 G_GNUC_UNUSED Difference difference)
{
    comparison->change = STATE_CHANGED;
    comparison->is_over = true;
}

bool state_is_current(State *state)
{
    return compare((Comparison){.state = state, .found = stop}) == 0;
}

static gboolean move_if_dead(void *holder, G_GNUC_UNUSED void *value, void *dead)
{
    if (Py_REFCNT((PyObject *)holder) > 1)
        return false;
    g_ptr_array_add(dead, holder);
    return true;
}

static void excuse_holder(PyObject *holder)
{
    if (!excused_holders)
        excused_holders = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) dead = g_ptr_array_new_with_free_func((GDestroyNotify)Py_DecRef);
    g_hash_table_foreach_remove(excused_holders, move_if_dead, dead);
    g_hash_table_add(excused_holders, Py_NewRef(holder));
}

static void excuse(Comparison *comparison, G_GNUC_UNUSED uint32_t place, PyObject *name, Difference difference)
{
    if (weigh(comparison, name, difference) != STATE_LIBRARY)
        return;
    const Holder *holder = holder_at(comparison->state, comparison->number);
    PyTypeObject *type = class_of(comparison->state, holder);
    const ClassLayout *layout = layout_of(type);
    // An attribute is excused for a whole class only if that is a library's own. All functions, or all namespaces, have
    // one class, which says nothing about what an attribute is for.
    if (!name || !PyUnicode_CheckExact(name) || !layout->is_library)
        excuse_holder(holder->object);
    else if (PySet_Add(layout->excused, name) < 0)
        exception_discard();
}

void state_excuse(State *state)
{
    compare((Comparison){.state = state, .found = excuse});
}

static void append_name(GString *text, PyObject *name)
{
    const char *letters = PyUnicode_Check(name) ? PyUnicode_AsUTF8(name) : NULL;
    exception_discard();
    g_string_append_printf(text, ".%s", letters ? letters : "?");
}

static void append_step(GString *text, const State *state, const Holder *holder, uint32_t place)
{
    PyObject *name = attribute_at(state, holder, place);
    if (name) {
        append_name(text, name);
    } else if (place == NO_PLACE || place < holder->header || holder->items == ITEMS_SET) {
        return;
    } else if (holder->items == ITEMS_DICT) {
        PyObject *key = parts_of(state, holder)[place - (place - holder->header) % 2];
        PyObject *shown = is_atom(key) ? PyObject_Repr(key) : NULL;
        const char *letters = shown ? PyUnicode_AsUTF8(shown) : NULL;
        exception_discard();
        g_string_append_printf(text, "[%s]", letters && strlen(letters) <= LONGEST_KEY ? letters : "...");
        Py_XDECREF(shown);
    } else {
        const Holder *parent = holder_at(state, holder->parent);
        if (!parent->header || parts_of(state, parent)[HEADER_READING] != holder->object)
            g_string_append_printf(text, "[%u]", place - holder->header);
    }
}

void append_route(GString *text, const State *state, uint32_t number, uint32_t place)
{
    uint32_t numbers[LONGEST_ROUTE], places[LONGEST_ROUTE], count = 0;
    for (; number != 0 && count < LONGEST_ROUTE; count++) {
        numbers[count] = number;
        places[count] = place;
        place = place_in_parent(state, number);
        number = holder_at(state, number)->parent;
    }
    if (number != 0)
        g_string_append(text, "...");
    while (count-- > 0)
        append_step(text, state, holder_at(state, numbers[count]), places[count]);
}

static void describe(Comparison *comparison, uint32_t place, PyObject *name, Difference difference)
{
    if (!weigh(comparison, name, difference))
        return;
    GString *text = comparison->text;
    const State *state = comparison->state;
    g_string_append(text, _PyType_Name(Py_TYPE(state->parts.items[0])));
    append_route(text, state, comparison->number, place);
    if (name && place == NO_PLACE)
        append_name(text, name);
    g_string_append(text, difference != DIFFERENCE_ADDED ? " has changed" : name ? " was added" : " has a new key");
    comparison->is_over = true;
}

PyObject *state_describe_change(State *state)
{
    g_autoptr(GString) text = g_string_new("");
    compare((Comparison){.state = state, .found = describe, .text = text});
    return PyUnicode_DecodeUTF8(text->str, (Py_ssize_t)text->len, "replace");
}
