#include "frontends/python/objects/keys.h"

#include "frontends/python/exceptions.h"
#include "frontends/python/objects/holders.h"
#include "frontends/python/objects/texts.h"

enum {
    MAX_KEY_DEPTH = 200,
    MAX_KEY_BYTES = 256 << 20,
    SHORTEST_LONG_TEXT = 1 << 13,
    SHORTEST_BULK = 128,   // items
    MOST_BULKS = 32,       // in one key
    LONGEST_REPEAT = 1024, // bytes; a tuple that takes more is spelt out only where it is first met
};

typedef struct {
    ArgumentKey key;
    GByteArray *bytes;
    KeyMode mode;
    bool numbers_texts;
    State *(*snapshot)(PyObject *value); // for a bulk, or NULL to make none
    PyObject *root;                      // the bulk that is being encoded, or NULL
    GHashTable *tuples;                  // from a long tuple, which it keeps alive, to where its encoding ends
    unsigned depth;
} Encoder;

static bool encode(Encoder *encoder, PyObject *value);
static Bulk *bulk_of(State *state, KeyMode mode, PyObject *keeper);

static bool put(Encoder *encoder, const void *data, size_t length)
{
    if (length > (size_t)MAX_KEY_BYTES - encoder->bytes->len)
        return false;
    g_byte_array_append(encoder->bytes, data, (guint)length);
    return true;
}

static bool put_header(Encoder *encoder, char tag, uint64_t number)
{
    char header[1 + sizeof number] = {tag};
    memcpy(header + 1, &number, sizeof number);
    return put(encoder, header, sizeof header);
}

static bool put_block(Encoder *encoder, char tag, const void *data, size_t length)
{
    return put_header(encoder, tag, length) && put(encoder, data, length);
}

// Unlike its address, a class's number is not used again, so the key need not keep the class alive.
static bool put_class(Encoder *encoder, char tag, PyTypeObject *type)
{
    uint64_t number = layout_of(type)->number;
    return number && put_header(encoder, tag, number);
}

static bool has_pieces(Encoder *encoder)
{
    return encoder->key.pieces || (encoder->key.pieces = pieces_new());
}

static bool identify(Encoder *encoder, PyObject *object)
{
    return (encoder->key.identified || (encoder->key.identified = PyList_New(0))) &&
           PyList_Append(encoder->key.identified, object) == 0;
}

static bool add_piece(Encoder *encoder, PyObject *piece)
{
    if (piece == encoder->root)
        return true;
    if (!has_pieces(encoder) || PyList_Append(encoder->key.pieces->list, piece) < 0)
        return false;
    Pieces *pieces = encoder->key.pieces;
    g_hash_table_insert(pieces->numbers, piece, GSIZE_TO_POINTER(PyList_GET_SIZE(pieces->list)));
    return true;
}

static bool encode_integer(Encoder *encoder, PyObject *value)
{
    int overflow = 0;
    long long small = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (!overflow)
        return put_header(encoder, 'i', (uint64_t)small);
    PyObject *digits = PyNumber_ToBase(value, 16);
    bool encoded = digits && put_header(encoder, 'I', 0) && encode(encoder, digits);
    Py_XDECREF(digits);
    return encoded;
}

static bool encode_text(Encoder *encoder, PyObject *value)
{
    TextBytes text = text_bytes(value);
    if (text.size < SHORTEST_LONG_TEXT || !encoder->numbers_texts)
        return put_block(encoder, text.tag, text.bytes, text.size);
    // A key of the state outlives the call, and should not keep the text alive.
    uint64_t number = 0;
    PyObject *token = encoder->mode == KEY_STATE ? value_digest(value, false) : text_number(value, &number);
    bool encoded = token && put_header(encoder, 'L', number) &&
                   (number ? has_pieces(encoder) && PyList_Append(encoder->key.pieces->held, token) == 0
                           : encode_text(encoder, token));
    Py_XDECREF(token);
    return encoded;
}

static bool encode_atom(Encoder *encoder, PyObject *value)
{
    if (PyUnicode_CheckExact(value) || PyBytes_CheckExact(value))
        return encode_text(encoder, value);
    if (PyLong_CheckExact(value))
        return encode_integer(encoder, value);
    if (PyFloat_CheckExact(value))
        return put_block(encoder, 'f', &(double){PyFloat_AS_DOUBLE(value)}, sizeof(double));
    if (PyComplex_CheckExact(value)) {
        Py_complex number = PyComplex_AsCComplex(value);
        return put_block(encoder, 'c', &number, sizeof number);
    }
    return put_header(encoder, 'o', (uintptr_t)value);
}

// Items are held while they are encoded: the package's code may let another thread change their container.
static bool encode_held(Encoder *encoder, PyObject *value)
{
    if (!value)
        return put_header(encoder, '-', 0);
    Py_INCREF(value);
    bool encoded = encode(encoder, value);
    Py_DECREF(value);
    return encoded;
}

static bool encode_sequence(Encoder *encoder, char tag, PyObject *sequence)
{
    bool encoded = put_header(encoder, tag, Py_SIZE(sequence));
    for (Py_ssize_t i = 0; encoded && i < Py_SIZE(sequence); i++)
        encoded = encode_held(encoder, PySequence_Fast_GET_ITEM(sequence, i));
    return encoded;
}

static bool is_random_id(PyTypeObject *owner, PyObject *name, PyObject *value)
{
    enum { LENGTH = sizeof "lc_00000000-0000-0000-0000-000000000000" - 1 };
    return PyUnicode_CheckExact(value) && PyUnicode_IS_ASCII(value) && PyUnicode_GET_LENGTH(value) == LENGTH &&
           g_str_has_prefix(PyUnicode_DATA(value), "lc_") && PyUnicode_CheckExact(name) &&
           PyUnicode_CompareWithASCIIString(name, "id") == 0 && g_str_has_suffix(owner->tp_name, "Message");
}

bool has_random_id(PyObject *record)
{
    PyObject *attributes = is_record(record) ? PyObject_GenericGetDict(record, NULL) : NULL, *name, *value;
    bool found = false;
    for (Py_ssize_t at = 0; attributes && !found && PyDict_Next(attributes, &at, &name, &value);)
        found = is_random_id(Py_TYPE(record), name, value);
    Py_XDECREF(attributes);
    exception_discard();
    return found;
}

// With `owner`, the dict holds the attributes of an instance of that class.
static bool encode_dict(Encoder *encoder, PyObject *dict, PyTypeObject *owner)
{
    bool encoded = put_header(encoder, '{', 0);
    PyObject *name, *value;
    for (Py_ssize_t at = 0; dict && encoded && PyDict_Next(dict, &at, &name, &value);) {
        Py_INCREF(name);
        Py_INCREF(value);
        bool is_random =
            owner && encoder->mode == KEY_RECORDS && encoder->numbers_texts && is_random_id(owner, name, value);
        if (!is_random && (!owner || attribute_role(owner, name) != ATTRIBUTE_IGNORED))
            encoded = encode(encoder, name) && encode(encoder, value);
        Py_DECREF(value);
        Py_DECREF(name);
    }
    return encoded && put(encoder, "}", 1);
}

// A function can see the order of a set, so that counts.
static bool encode_set(Encoder *encoder, char tag, PyObject *set)
{
    PyObject *items = PySequence_List(set);
    bool encoded = items && encode_sequence(encoder, tag, items);
    Py_XDECREF(items);
    return encoded;
}

static bool encode_container(Encoder *encoder, PyObject *value)
{
    encoder->key.has_containers = true;
    if (!add_piece(encoder, value))
        return false;
    if (PyList_CheckExact(value))
        return encode_sequence(encoder, '[', value);
    if (PyDict_CheckExact(value))
        return encode_dict(encoder, value, NULL);
    if (PySet_CheckExact(value))
        return encode_set(encoder, 's', value);
    return put_block(encoder, 'B', PyByteArray_AS_STRING(value), PyByteArray_GET_SIZE(value));
}

static bool encode_frozen(Encoder *encoder, PyObject *value)
{
    size_t start = encoder->bytes->len;
    void *earlier = encoder->tuples ? g_hash_table_lookup(encoder->tuples, value) : NULL;
    if (earlier)
        return put_header(encoder, '^', GPOINTER_TO_SIZE(earlier));
    bool encoded = PyFrozenSet_CheckExact(value)
                       ? encode_set(encoder, 'S', value)
                       : (PyTuple_CheckExact(value) || put_class(encoder, 't', Py_TYPE(value))) &&
                             encode_sequence(encoder, '(', value) && put(encoder, ")", 1);
    if (encoded && encoder->bytes->len - start > LONGEST_REPEAT && put(encoder, ";", 1)) {
        if (!encoder->tuples)
            encoder->tuples = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, NULL);
        g_hash_table_insert(encoder->tuples, Py_NewRef(value), GSIZE_TO_POINTER(encoder->bytes->len));
    }
    return encoded;
}

static bool encode_reading(Encoder *encoder, PyObject *reading)
{
    bool encoded = put_header(encoder, 'R', reading ? PyTuple_GET_SIZE(reading) : 0);
    for (Py_ssize_t i = 0; reading && encoded && i < PyTuple_GET_SIZE(reading); i++) {
        PyObject *part = PyTuple_GET_ITEM(reading, i);
        part = PyMemoryView_Check(part) ? PyBytes_FromObject(part) : Py_NewRef(part);
        encoded = part && encode(encoder, part);
        Py_XDECREF(part);
    }
    return encoded;
}

// Encodes an object by the parts that a snapshot would see. A function's attributes are mostly its tallies.
static bool encode_parts(Encoder *encoder, PyObject *value)
{
    Parts parts = {0};
    Holder holder = object_read(value, &parts);
    PyTypeObject *type = (PyTypeObject *)parts.items[HEADER_CLASS];
    bool encoded = !holder.is_hidden && put_class(encoder, 'r', type) && put_header(encoder, 'n', parts.count) &&
                   encode_dict(encoder, PyFunction_Check(value) ? NULL : parts.items[HEADER_ATTRIBUTES], type) &&
                   encode_reading(encoder, parts.items[HEADER_READING]);
    for (size_t i = HEADER_SLOTS; encoded && i < parts.count; i++)
        encoded = encode_held(encoder, parts.items[i]);
    parts_clear(&parts);
    return encoded;
}

static bool encode_identity(Encoder *encoder, PyObject *value)
{
    const ClassLayout *layout = layout_of(Py_TYPE(value));
    encoder->key.has_objects = encoder->key.has_identities = true;
    if (!add_piece(encoder, value))
        return false;
    if (PyType_Check(value))
        return put_class(encoder, 'C', (PyTypeObject *)value);
    bool is_read =
        encoder->mode == KEY_STATE && layout->kind != OBJECT_TOOL && !layout->speller && !PyModule_Check(value);
    bool has_equality =
        Py_TYPE(value)->tp_richcompare && Py_TYPE(value)->tp_richcompare != PyBaseObject_Type.tp_richcompare;
    if (!(is_read && has_equality) && !(identify(encoder, value) && put_header(encoder, 'o', (uintptr_t)value)))
        return false;
    return !is_read || encode_parts(encoder, value);
}

static bool encode_immutable(Encoder *encoder, PyObject *value, PyObject *speller)
{
    // The members of an enum are the only values with a metaclass and no speller. They live as long as their class.
    if (!speller)
        return Py_IS_TYPE(Py_TYPE(value), &PyType_Type)
                   ? encode_parts(encoder, value)
                   : put_class(encoder, 'e', Py_TYPE(value)) && put_header(encoder, 'o', (uintptr_t)value);
    PyObject *spelt = PyObject_CallOneArg(speller, value);
    exception_discard();
    bool encoded = spelt && spelt != Py_None ? put_class(encoder, 'v', Py_TYPE(value)) && encode(encoder, spelt)
                                             : encode_identity(encoder, value);
    Py_XDECREF(spelt);
    return encoded;
}

static bool encode_object(Encoder *encoder, PyObject *value)
{
    const ClassLayout *layout = layout_of(Py_TYPE(value));
    if (layout->kind == OBJECT_VALUE)
        return encode_immutable(encoder, value, layout->speller);
    if (layout->kind != OBJECT_RECORD || encoder->mode == KEY_PLAIN)
        return encode_identity(encoder, value);
    encoder->key.has_containers = encoder->key.has_identities = true;
    return add_piece(encoder, value) && encode_parts(encoder, value);
}

static bool is_array(PyObject *value)
{
    return object_kind(value) == OBJECT_ARRAY && !layout_of(Py_TYPE(value))->is_users;
}

static bool is_long_container(PyObject *value)
{
    return is_bare_container(value) && PyObject_Length(value) >= SHORTEST_BULK;
}

static bool encode_bulk(Encoder *encoder, Bulk *bulk)
{
    GPtrArray *bulks = encoder->key.pieces->bulks;
    guint index;
    if (!g_ptr_array_find(bulks, bulk, &index)) {
        index = bulks->len;
        g_ptr_array_add(bulks, bulk);
    }
    encoder->key.has_containers = true;
    encoder->key.has_objects |= bulk->has_objects;
    encoder->key.has_identities |= bulk->has_identities;
    return (!bulk->identified || identify(encoder, bulk->identified)) && put_header(encoder, '#', index) &&
           encode(encoder, bulk->hash);
}

// An array that is not a bulk: it lies inside one, or is one too many.
static bool encode_array(Encoder *encoder, PyObject *value)
{
    PyObject *digest = value_digest(value, false);
    exception_discard();
    encoder->key.has_containers = encoder->key.has_objects = true;
    bool encoded = digest ? add_piece(encoder, value) && put_header(encoder, 'A', 0) && encode(encoder, digest)
                          : encode_identity(encoder, value);
    Py_XDECREF(digest);
    return encoded;
}

static bool encode_compound(Encoder *encoder, PyObject *value)
{
    const Pieces *pieces = encoder->key.pieces;
    size_t number = pieces ? GPOINTER_TO_SIZE(g_hash_table_lookup(pieces->numbers, value)) : 0;
    if (number > 0 || (value == encoder->root && encoder->depth > 1))
        return put_header(encoder, '@', number);
    bool is_frozen = is_plain_tuple(value) || PyFrozenSet_CheckExact(value);
    bool is_container = PyList_CheckExact(value) || PyDict_CheckExact(value) || PySet_CheckExact(value) ||
                        PyByteArray_CheckExact(value);
    bool is_an_array = !is_frozen && !is_container && is_array(value);
    if (encoder->snapshot && (is_an_array || is_long_container(value)) && has_pieces(encoder) &&
        encoder->key.pieces->bulks->len < MOST_BULKS) {
        Bulk *bulk = bulk_of(encoder->snapshot(value), encoder->mode, encoder->key.pieces->held);
        if (bulk || !is_an_array)
            return bulk && encode_bulk(encoder, bulk);
    }
    if (is_frozen)
        return encode_frozen(encoder, value);
    if (is_container)
        return encode_container(encoder, value);
    return is_an_array ? encode_array(encoder, value) : encode_object(encoder, value);
}

static bool encode(Encoder *encoder, PyObject *value)
{
    if (is_atom(value))
        return encode_atom(encoder, value);
    if (encoder->depth == MAX_KEY_DEPTH)
        return false;
    encoder->depth++;
    bool encoded = encode_compound(encoder, value);
    encoder->depth--;
    return encoded;
}

// Notes which of the pieces outside the bulks are inside one too, as in `ask(rows[0], rows)`.
static bool encode_aliases(Encoder *encoder)
{
    const Pieces *pieces = encoder->key.pieces;
    bool encoded = true;
    for (Py_ssize_t i = 0; encoded && pieces && pieces->bulks->len > 0 && i < PyList_GET_SIZE(pieces->list); i++)
        encoded = put_header(encoder, '=', pieces_find(pieces, PyList_GET_ITEM(pieces->list, i)));
    return encoded;
}

// Encodes `value`; or if that is NULL, the arguments.
static ArgumentKey make_key(Encoder encoder, PyObject *value, PyObject *arguments, PyObject *keywords)
{
    encoder.bytes = g_byte_array_sized_new(64);
    bool encoded = value ? encode(&encoder, value)
                         : encode_sequence(&encoder, '(', arguments) && encode_dict(&encoder, keywords, NULL);
    if (encoded && encode_aliases(&encoder)) {
        encoder.key.bytes = g_byte_array_free_to_bytes(encoder.bytes);
    } else {
        exception_discard();
        g_byte_array_unref(encoder.bytes);
    }
    g_clear_pointer(&encoder.tuples, g_hash_table_unref);
    return encoder.key;
}

static Bulk *bulk_new(State *state, PyObject *value, KeyMode mode)
{
    Bulk bulk = {.value = value, .has_objects = is_array(value)};
    if (bulk.has_objects) {
        bulk.hash = state_digest(state, false);
    } else {
        Encoder encoder = {.mode = mode, .numbers_texts = true, .root = value};
        g_auto(ArgumentKey) key = make_key(encoder, value, NULL, NULL);
        bulk.hash = key.bytes ? hash_of(g_bytes_get_data(key.bytes, NULL), g_bytes_get_size(key.bytes)) : NULL;
        bulk.has_objects = key.has_objects;
        bulk.has_identities = key.has_identities;
        bulk.pieces = bulk.hash ? g_steal_pointer(&key.pieces) : NULL;
        bulk.identified = bulk.hash ? g_steal_pointer(&key.identified) : NULL;
    }
    return bulk.hash ? g_memdup2(&bulk, sizeof bulk) : NULL;
}

// Steals `state`, which may be NULL.
static Bulk *bulk_of(State *state, KeyMode mode, PyObject *keeper)
{
    bool is_kept = state && PyList_Append(keeper, (PyObject *)state) == 0;
    Py_XDECREF(state);
    if (is_kept && !state->bulks[mode]) {
        Bulk *fresh = bulk_new(state, state->parts.items[0], mode);
        if (state->bulks[mode]) // another thread was quicker
            bulk_free(fresh);
        else
            state->bulks[mode] = fresh;
    }
    exception_discard();
    return is_kept ? state->bulks[mode] : NULL;
}

Bulk *bulk_of_copy(PyObject *copy, KeyMode mode, PyObject *keeper)
{
    State *state = state_foreseen(copy);
    if (state)
        state_trust(state);
    return bulk_of(state, mode, keeper);
}

static ArgumentKey key_with_bulks(Encoder encoder, PyObject *arguments, PyObject *keywords)
{
    encoder.numbers_texts = true;
    ArgumentKey key = make_key(encoder, NULL, arguments, keywords);
    if (!bulks_overlap(key.pieces))
        return key;
    key_clear(&key);
    encoder.snapshot = NULL;
    return make_key(encoder, NULL, arguments, keywords);
}

ArgumentKey key_of(PyObject *arguments, PyObject *keywords, KeyMode mode)
{
    return key_with_bulks((Encoder){.mode = mode, .snapshot = state_of}, arguments, keywords);
}

ArgumentKey key_foreseen(PyObject *arguments, PyObject *keywords, KeyMode mode)
{
    return key_with_bulks((Encoder){.mode = mode, .snapshot = state_foreseen}, arguments, keywords);
}

ArgumentKey key_of_contents(PyObject *value)
{
    return make_key((Encoder){.mode = KEY_RECORDS}, value, NULL, NULL);
}

bool is_keyed_by_value(PyObject *object)
{
    ObjectKind kind = object_kind(object);
    if (kind != OBJECT_VALUE && kind != OBJECT_ARRAY)
        return false;
    g_auto(ArgumentKey) key = make_key((Encoder){.numbers_texts = true}, object, NULL, NULL);
    return key.bytes && !key.has_identities;
}

void key_clear(ArgumentKey *key)
{
    g_clear_pointer(&key->bytes, g_bytes_unref);
    g_clear_pointer(&key->pieces, pieces_free);
    Py_CLEAR(key->identified);
}
