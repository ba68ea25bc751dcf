#define PY_SSIZE_T_CLEAN
#include "frontends/python/dataflow/pure/values.h"

#include <math.h>

#include "frontends/python/calls/opportunistic.h"
#include "frontends/python/dataflow/builtins.h"
#include "frontends/python/dataflow/lambda/lambda.h"
#include "frontends/python/dataflow/pure/drafts.h"
#include "frontends/python/module.h"
#include "frontends/python/objects/keys.h"

enum { INSTANCE_COST = 50 }; // of looking into one, as a number of steps
enum { DEEPEST_DATA = 100, ENTRY_BYTES = 160, MOST_BYTES = 1 << 30, LONGEST_SHOWN = 2000 };

static Value add_atom(Program *program, const char *name)
{
    return VALUE_ATOM(symbols_add(program->symbols, ROLE_CONSTRUCTOR, name, 0)->id);
}

ValueTable *table_new(Program *program)
{
    ValueTable *table = g_new(ValueTable, 1);
    *table = (ValueTable){.program = program,
                          .entries = g_array_new(false, false, sizeof(ValueEntry)),
                          .by_value = PyDict_New(),
                          .by_address = g_hash_table_new(NULL, NULL),
                          .aliases = PyList_New(0),
                          .borrowed = g_hash_table_new(NULL, NULL),
                          .attributes = PyDict_New(),
                          .natures = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, NULL),
                          .none = add_atom(program, "None"),
                          .done = add_atom(program, "Done"),
                          .unbound = add_atom(program, "Unbound"),
                          .slice = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Slice", 3),
                          .stream = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Stream", 1),
                          .method = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Method", 2),
                          .bound = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Bound", 2),
                          .keyed = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Keyed", 1),
                          .cursor = symbols_add(program->symbols, ROLE_CONSTRUCTOR, "Cursor", 2)};
    exception_discard();
    return table;
}

static void entry_clear(ValueEntry *entry)
{
    Py_XDECREF(entry->object);
    Py_XDECREF(entry->operands);
}

void table_free(ValueTable *table)
{
    for (guint i = 0; i < table->entries->len; i++)
        entry_clear(&g_array_index(table->entries, ValueEntry, i));
    g_array_unref(table->entries);
    g_hash_table_unref(table->by_address);
    g_hash_table_unref(table->natures);
    g_hash_table_unref(table->borrowed);
    Py_XDECREF(table->by_value);
    Py_XDECREF(table->aliases);
    Py_XDECREF(table->attributes);
    g_free(table);
}

Nature table_nature(ValueTable *table, PyTypeObject *type)
{
    if (!(type->tp_flags & Py_TPFLAGS_HEAPTYPE))
        return NATURE_HOOKED;
    Nature nature = GPOINTER_TO_INT(g_hash_table_lookup(table->natures, type));
    if (nature)
        return nature;
    PyObject *answer = package_call("atonce._instances", "nature_of", "(O)", type);
    nature = answer ? (Nature)PyLong_AsLong(answer) : NATURE_HOOKED;
    Py_XDECREF(answer);
    exception_discard();
    g_hash_table_insert(table->natures, Py_NewRef(type), GINT_TO_POINTER(nature));
    if (nature != NATURE_HOOKED)
        g_hash_table_add(table->borrowed, type);
    return nature;
}

static bool is_code(ValueTable *table, PyObject *object)
{
    PyObject *self;
    return PyFunction_Check(object) || opportunistic_from(object) || PyModule_CheckExact(object) ||
           PyType_CheckExact(object) || (builtin_of(object, &self) && !self) ||
           (PyType_Check(object) && table_nature(table, (PyTypeObject *)object) != NATURE_HOOKED);
}

typedef struct {
    ValueTable *table;
    int depth;
    GHashTable *seen; // made when it is first needed
} Visit;

// Whether an object that has several holders has been met before. Data may hold one list 2 ** n times over.
static bool is_met_again(Visit *visit, PyObject *object)
{
    if (visit->depth == 0 || Py_REFCNT(object) == 1)
        return false;
    if (!visit->seen)
        visit->seen = g_hash_table_new(NULL, NULL);
    return !g_hash_table_add(visit->seen, object);
}

// In a container, a NaN is equal to itself as the same object only. So one from outside is borrowed, and one that is
// computed is no value.
static bool is_nan(PyObject *object)
{
    return PyFloat_CheckExact(object) && isnan(PyFloat_AS_DOUBLE(object));
}

static int refuse_unless_plain(PyObject *object, void *data);

// Only the parts that a built-in could reach are looked at now; other attributes are when they are read.
static bool refuse_instance(Visit *visit, PyObject *instance)
{
    if (table_nature(visit->table, Py_TYPE(instance)) == NATURE_HOOKED)
        return true;
    g_hash_table_add(visit->table->borrowed, instance);
    if (is_met_again(visit, instance))
        return false;
    visit->table->visited += INSTANCE_COST;
    PyObject *parts = package_call("atonce._instances", "parts_of", "(O)", instance);
    bool is_refused = !parts || refuse_unless_plain(parts, visit);
    Py_XDECREF(parts);
    exception_discard();
    return is_refused;
}

static int refuse_unless_plain(PyObject *object, void *data)
{
    Visit *visit = data;
    PlainKind kind = plain_kind(object);
    visit->table->visited++;
    visit->table->has_nan |= is_nan(object);
    if (kind == PLAIN_CONTAINER || is_nan(object))
        g_hash_table_add(visit->table->borrowed, object);
    if (kind == PLAIN_NOT)
        return refuse_instance(visit, object);
    if (kind != PLAIN_FROZEN && kind != PLAIN_CONTAINER)
        return kind != PLAIN_SCALAR;
    if (is_met_again(visit, object))
        return false;
    bool is_refused = ++visit->depth > DEEPEST_DATA || Py_TYPE(object)->tp_traverse(object, refuse_unless_plain, visit);
    visit->depth--;
    return is_refused;
}

static bool is_plain_data(ValueTable *table, PyObject *object)
{
    Visit visit = {.table = table};
    bool is_refused = refuse_unless_plain(object, &visit);
    g_clear_pointer(&visit.seen, g_hash_table_unref);
    return !is_refused;
}

size_t size_of_object(PyObject *object)
{
    if (PyUnicode_CheckExact(object))
        return (size_t)PyUnicode_GET_LENGTH(object) * PyUnicode_KIND(object);
    Py_ssize_t length = plain_kind(object) == PLAIN_CONTAINER ? PyObject_Size(object) : 0;
    return (size_t)length * 4 * sizeof(PyObject *);
}

bool table_is_full(const ValueTable *table)
{
    return table->bytes > MOST_BYTES;
}

Value table_add(ValueTable *table, ValueEntry entry, size_t bytes)
{
    table->bytes += ENTRY_BYTES + bytes;
    if (table_is_full(table)) {
        entry_clear(&entry);
        return NO_VALUE;
    }
    g_array_append_val(table->entries, entry);
    return value_of_handle(table->entries->len - 1);
}

// Adds a borrowed object, to be found again by its address.
static Value add_entry(ValueTable *table, ValueEntry entry)
{
    Py_INCREF(entry.object);
    Value handle = table_add(table, entry, size_of_object(entry.object));
    if (handle)
        g_hash_table_insert(table->by_address, entry.object, (void *)handle);
    return handle;
}

// Adds what tells a container from an equal one: that it is the program's own object, and where a set's items lie,
// which decides their order once it has been changed.
static void append_traits(GString *traits, const ValueTable *table, PyObject *container)
{
    const void *address = table_has_borrowed(table, container) ? container : NULL;
    g_string_append_len(traits, (const char *)&address, sizeof address);
    const PySetObject *set = !address && PyAnySet_CheckExact(container) ? (PySetObject *)container : NULL;
    if (!set)
        return;
    for (Py_ssize_t i = 0; i <= set->mask; i++)
        g_string_append_c(traits, !set->table[i].key ? ' ' : set->table[i].hash == -1 ? '-' : '+');
    g_string_append_printf(traits, "%zd;", set->finger);
}

typedef struct {
    Visit visit;
    GString *traits;
} NanSearch;

// Adds the addresses of the NaNs that a value holds.
static int append_nans(PyObject *object, void *data)
{
    NanSearch *search = data;
    if (is_nan(object))
        g_string_append_len(search->traits, (const char *)&object, sizeof(PyObject *));
    if (plain_kind(object) == PLAIN_SCALAR || PyType_Check(object) || !PyObject_IS_GC(object) ||
        table_has_borrowed(search->visit.table, object) || is_met_again(&search->visit, object))
        return 0;
    search->visit.depth++; // which the value's key has bounded
    Py_TYPE(object)->tp_traverse(object, append_nans, search);
    search->visit.depth--;
    return 0;
}

// A new reference to what is equal for two values only if nothing tells them apart. Sets `containers` to how many
// computed ones it is or holds. NULL for one that is to be known by its address.
static PyObject *identity_of(ValueTable *table, PyObject *object, Py_ssize_t *containers)
{
    if (PyUnicode_CheckExact(object))
        return Py_NewRef(object);
    if (PyFloat_CheckExact(object)) {
        uint64_t bits;
        memcpy(&bits, &(double){PyFloat_AS_DOUBLE(object)}, sizeof bits);
        return PyLong_FromUnsignedLongLong(bits);
    }
    if (PyRange_Check(object))
        return Py_BuildValue("(NNN)", PyObject_GetAttrString(object, "start"), PyObject_GetAttrString(object, "stop"),
                             PyObject_GetAttrString(object, "step"));
    PlainKind kind = plain_kind(object);
    g_auto(ArgumentKey) key = kind != PLAIN_VIEW ? key_of_contents(object) : (ArgumentKey){0};
    if (!key.bytes)
        return NULL;
    g_autoptr(GString) traits = g_string_new(NULL);
    for (Py_ssize_t i = 0; key.pieces && i < PyList_GET_SIZE(key.pieces->list); i++) {
        PyObject *piece = PyList_GET_ITEM(key.pieces->list, i);
        if (!table_has_borrowed(table, piece) && plain_kind(piece) == PLAIN_CONTAINER)
            ++*containers;
        else if (!table_has_borrowed(table, piece) && table_nature(table, Py_TYPE(piece)) != NATURE_MAKEABLE)
            return NULL;
        append_traits(traits, table, piece);
    }
    if (PyFrozenSet_CheckExact(object))
        append_traits(traits, table, object);
    NanSearch search = {{.table = table}, traits};
    if (table->has_nan)
        append_nans(object, &search);
    g_clear_pointer(&search.visit.seen, g_hash_table_unref);
    gsize size;
    const char *bytes = g_bytes_get_data(key.bytes, &size);
    table->visited += size / sizeof(PyObject *);
    return Py_BuildValue("(y#y#)", bytes, (Py_ssize_t)size, traits->str, (Py_ssize_t)traits->len);
}

static Value intern(ValueTable *table, PyObject *object, PyObject *identity, Py_ssize_t containers)
{
    PyObject *number = PyDict_GetItem(table->by_value, identity);
    if (number) {
        Value handle = value_of_handle(PyLong_AsSize_t(number));
        // A collection that somebody holds may come again, and is not to be keyed each time.
        if (plain_kind(object) != PLAIN_SCALAR && Py_REFCNT(object) > 1 && PyList_Append(table->aliases, object) == 0)
            g_hash_table_insert(table->by_address, object, (void *)handle);
        return handle;
    }
    if (PyTuple_Check(identity) && PyBytes_Check(PyTuple_GET_ITEM(identity, 0)))
        table->bytes += 2 * (size_t)PyBytes_GET_SIZE(PyTuple_GET_ITEM(identity, 0));
    Value handle = add_entry(table, (ValueEntry){.object = object,
                                                 .kind = containers > 0 ? ENTRY_MUTABLE : ENTRY_IMMUTABLE,
                                                 .is_flat = containers == 1 && plain_kind(object) == PLAIN_CONTAINER});
    number = handle ? PyLong_FromSize_t(value_handle(handle)) : NULL;
    if (number)
        PyDict_SetItem(table->by_value, identity, number);
    Py_XDECREF(number);
    return handle;
}

static Value handle_of(ValueTable *table, PyObject *object, bool is_outside)
{
    Value handle = (Value)g_hash_table_lookup(table->by_address, object);
    if (handle || !table->by_value || !table->aliases || !table->attributes)
        return handle;
    PyObject *self;
    if (is_outside && is_code(table, object))
        return add_entry(table,
                         (ValueEntry){.object = object, .kind = ENTRY_CODE, .is_builtin = builtin_of(object, &self)});
    bool is_unknown = plain_kind(object) == PLAIN_NOT && !table_has_borrowed(table, object);
    if ((is_outside ? !is_plain_data(table, object)
                    : is_unknown && table_nature(table, Py_TYPE(object)) != NATURE_MAKEABLE) ||
        plain_kind(object) == PLAIN_ITERATOR || (is_nan(object) && !table_has_borrowed(table, object)))
        return NO_VALUE;
    if (table_has_borrowed(table, object))
        return add_entry(table, (ValueEntry){.object = object, .kind = ENTRY_BORROWED});
    Py_ssize_t containers = 0;
    PyObject *identity = identity_of(table, object, &containers);
    if (identity)
        handle = intern(table, object, identity, containers);
    else if (plain_kind(object) != PLAIN_NOT)
        handle = add_entry(table, (ValueEntry){.object = object, .kind = ENTRY_MUTABLE});
    if (handle && is_outside && table_entry(table, handle)->object == object)
        ((ValueEntry *)table_entry(table, handle))->is_outside = true;
    Py_XDECREF(identity);
    exception_discard();
    return handle;
}

static bool is_short_tuple(PyObject *object)
{
    return PyTuple_CheckExact(object) && PyTuple_GET_SIZE(object) > 0 && PyTuple_GET_SIZE(object) <= LONGEST_TUPLE_NODE;
}

static Value import_leaf(ValueTable *table, PyObject *object, bool is_outside)
{
    int overflow = 0;
    long number = PyLong_CheckExact(object) ? PyLong_AsLongAndOverflow(object, &overflow) : 0;
    if (PyLong_CheckExact(object) && !overflow && number >= SMALL_MIN && number <= SMALL_MAX)
        return value_of_small(number);
    if (PyBool_Check(object))
        return value_of_bool(object == Py_True);
    if (object == Py_None || object == lambda_unbound)
        return object == Py_None ? table->none : table->unbound;
    if (PyTuple_CheckExact(object) && PyTuple_GET_SIZE(object) == 0)
        return VALUE_UNIT;
    return handle_of(table, object, is_outside);
}

// Tuples and their nodes. One of each pair is made empty and filled later, so depth needs no stack.
typedef struct {
    GPtrArray *unfilled; // of originals
    GHashTable *made;
} Copying;

static void copying_clear(Copying *copying)
{
    g_clear_pointer(&copying->unfilled, g_ptr_array_unref);
    g_clear_pointer(&copying->made, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copying, copying_clear)

static void *copying_find(const Copying *copying, const void *original)
{
    return copying->made ? g_hash_table_lookup(copying->made, original) : NULL;
}

static void copying_add(Copying *copying, void *original, void *copy)
{
    if (!copying->made)
        *copying = (Copying){g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    g_hash_table_insert(copying->made, original, copy);
    g_ptr_array_add(copying->unfilled, original);
}

// An original whose copy is still empty, or NULL.
static void *copying_next(Copying *copying)
{
    GPtrArray *unfilled = copying->unfilled;
    return unfilled && unfilled->len > 0 ? g_ptr_array_steal_index(unfilled, unfilled->len - 1) : NULL;
}

static Node *empty_node(const ValueTable *table, PyObject *tuple)
{
    uint32_t size = (uint32_t)PyTuple_GET_SIZE(tuple);
    return node_new(NODE_CONSTRUCTOR, symbols_tuple(table->program->symbols, size)->id, size);
}

static Value import(ValueTable *table, PyObject *object, bool is_outside)
{
    if (!is_short_tuple(object))
        return import_leaf(table, object, is_outside);
    g_auto(Copying) copying = {0};
    Node *root = empty_node(table, object);
    for (Node *node = root; object; object = copying_next(&copying), node = copying_find(&copying, object)) {
        table->visited += is_outside;
        for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(object); i++) {
            PyObject *item = PyTuple_GET_ITEM(object, i);
            Node *inner = is_short_tuple(item) ? copying_find(&copying, item) : NULL;
            if (is_short_tuple(item) && !inner)
                copying_add(&copying, item, inner = empty_node(table, item));
            if (!(node->fields[i] = inner ? value_of_node(inner) : import_leaf(table, item, is_outside)))
                return NO_VALUE;
        }
    }
    return value_of_node(root);
}

Value table_import(ValueTable *table, PyObject *object)
{
    return import(table, object, true);
}

Value table_add_result(ValueTable *table, PyObject *object)
{
    uint64_t visited = table->visited;
    Value value = import(table, object, false);
    table->visited = visited;
    return value;
}

const Symbol *table_tuple(const ValueTable *table, Value value)
{
    const Symbol *symbol = value_symbol(table->program->symbols, value);
    return symbol && symbol->notation == NOTATION_TUPLE ? symbol : NULL;
}

PyObject *table_export_list(const ValueTable *table, Value list, Export *export)
{
    PyObject *items = PyList_New(0);
    for (; items && (list = value_resolve(list)) != VALUE_NIL; list = value_node(list)->fields[1]) {
        if (!value_is_evaluated(list)) {
            export->missing = list;
            Py_CLEAR(items);
            break;
        }
        PyObject *item = table_export(table, value_node(list)->fields[0], export);
        if (!item || PyList_Append(items, item) < 0)
            Py_CLEAR(items);
        Py_XDECREF(item);
    }
    if (items && PyList_Reverse(items) < 0)
        Py_CLEAR(items);
    return items;
}

// Given an item, this calls `next(iterator, item)`.
static PyObject *export_keyed(const ValueTable *table, Value keys, Export *export)
{
    PyObject *list = table_export_list(table, keys, export);
    PyObject *iterator = list ? PyObject_GetIter(list) : NULL;
    PyObject *function = iterator ? PyMethod_New(builtin_named("next"), iterator) : NULL;
    export->has_stream = true;
    Py_XDECREF(iterator);
    Py_XDECREF(list);
    return function;
}

// The fields of a template, such as `{0.area}`, can read properties.
static bool may_format_instances(const ValueTable *table, PyObject *method_name)
{
    return g_hash_table_size(table->natures) > 0 && g_str_has_prefix(PyUnicode_AsUTF8(method_name), "format");
}

static PyObject *export_wrapped(const ValueTable *table, const Node *node, Export *export)
{
    const Symbol *symbol = symbols_get(table->program->symbols, node_number(node));
    if (symbol == table->keyed)
        return export_keyed(table, node->fields[0], export);
    PyObject *parts[3] = {0}, *object = NULL;
    bool has_all = symbol == table->slice || symbol == table->stream || symbol == table->method;
    for (uint32_t i = 0; has_all && i < symbol->arity; i++)
        has_all = (parts[i] = table_export(table, node->fields[i], export));
    export->has_stream |= symbol == table->stream;
    if (has_all && !(symbol == table->method && may_format_instances(table, parts[1])))
        object = symbol == table->slice    ? PySlice_New(parts[0], parts[1], parts[2])
                 : symbol == table->stream ? PyObject_GetIter(parts[0])
                                           : PyObject_GetAttr(parts[0], parts[1]);
    PyObject *self;
    export->has_code |= object && symbol == table->method && builtin_of(object, &self) != BUILTIN_READS;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        Py_XDECREF(parts[i]);
    return object;
}

static PyObject *export_leaf(const ValueTable *table, Value value, Export *export)
{
    if (value_is_small(value))
        return PyLong_FromLong(value_small(value));
    if (value_is_handle(value)) {
        const ValueEntry *entry = table_entry(table, value);
        export->has_mutable |= entry->kind == ENTRY_MUTABLE || entry->kind == ENTRY_DRAFT;
        export->has_code |= entry->kind == ENTRY_CODE && !entry->is_builtin;
        return Py_XNewRef(entry->kind == ENTRY_DRAFT ? draft_object(table, value) : entry->object);
    }
    if (value == VALUE_TRUE || value == VALUE_FALSE)
        return PyBool_FromLong(value == VALUE_TRUE);
    if (value_is_atom(value))
        return value == table->none ? Py_NewRef(Py_None) : value == VALUE_UNIT ? PyTuple_New(0) : NULL;
    if (value_is_evaluated(value))
        return export_wrapped(table, value_node(value), export);
    export->missing = value;
    return NULL;
}

static uint32_t node_tuple_size(const ValueTable *table, Value value)
{
    const Symbol *tuple = value_is(value, NODE_CONSTRUCTOR) ? table_tuple(table, value) : NULL;
    return tuple ? tuple->arity : 0;
}

static PyObject *export_item(const ValueTable *table, Value value, Export *export, Copying *copying)
{
    uint32_t size = node_tuple_size(table, value);
    if (size == 0)
        return export_leaf(table, value, export);
    PyObject *tuple = Py_XNewRef(copying_find(copying, value_node(value)));
    if (!tuple && (tuple = PyTuple_New(size)))
        copying_add(copying, value_node(value), tuple);
    return tuple;
}

PyObject *table_export(const ValueTable *table, Value value, Export *export)
{
    value = value_resolve(value);
    uint32_t size = node_tuple_size(table, value);
    PyObject *root = size ? PyTuple_New(size) : export_leaf(table, value, export);
    g_auto(Copying) copying = {0};
    const Node *node = size && root ? value_node(value) : NULL;
    for (PyObject *tuple = root; node; node = copying_next(&copying), tuple = copying_find(&copying, node)) {
        for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple); i++) {
            PyObject *item = export_item(table, value_resolve(node->fields[i]), export, &copying);
            if (!item) {
                Py_DECREF(root);
                return NULL;
            }
            PyTuple_SET_ITEM(tuple, i, item);
        }
    }
    return root;
}

char *table_handle_text(void *table, size_t handle)
{
    const ValueEntry *entry = table_entry(table, value_of_handle(handle));
    PyObject *object = entry->kind == ENTRY_DRAFT ? draft_object(table, value_of_handle(handle)) : entry->object;
    PyObject *name = entry->kind == ENTRY_CODE ? PyObject_GetAttrString(object, "__name__") : PyObject_Repr(object);
    const char *text = name ? PyUnicode_AsUTF8(name) : NULL;
    g_autofree char *start =
        g_utf8_substring(text ? text : "", 0, text ? MIN(g_utf8_strlen(text, -1), LONGEST_SHOWN) : 0);
    char *shown = g_strconcat(start, text && g_str_equal(start, text) ? "" : "...", NULL);
    Py_XDECREF(name);
    exception_discard();
    return shown;
}
