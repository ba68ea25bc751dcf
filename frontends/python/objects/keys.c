#include "frontends/python/objects/keys.h"

#include "frontends/python/module.h"

enum { MAX_KEY_DEPTH = 200, MAX_KEY_BYTES = 256 << 20 };

typedef struct {
    ArgumentKey key;
    GByteArray *bytes;
    GHashTable *seen; // from a piece to its number, from 1
    bool reads_state, reads_records;
    unsigned depth;
} Encoder;

static bool encode(Encoder *encoder, PyObject *value);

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

static bool encode_atom(Encoder *encoder, PyObject *value)
{
    if (PyUnicode_CheckExact(value)) {
        size_t width = PyUnicode_KIND(value);
        return put_block(encoder, (char)('0' + width), PyUnicode_DATA(value), width * PyUnicode_GET_LENGTH(value));
    }
    if (PyLong_CheckExact(value))
        return encode_integer(encoder, value);
    if (PyBytes_CheckExact(value))
        return put_block(encoder, 'b', PyBytes_AS_STRING(value), PyBytes_GET_SIZE(value));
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

static bool encode_dict(Encoder *encoder, PyObject *dict)
{
    bool encoded = put_header(encoder, '{', dict ? PyDict_GET_SIZE(dict) : 0);
    PyObject *name, *value;
    for (Py_ssize_t at = 0; dict && encoded && PyDict_Next(dict, &at, &name, &value);) {
        Py_INCREF(value);
        encoded = encode_held(encoder, name) && encode(encoder, value);
        Py_DECREF(value);
    }
    return encoded;
}

// A function can see the order of a set, so that counts.
static bool encode_set(Encoder *encoder, char tag, PyObject *set)
{
    PyObject *items = PySequence_List(set);
    bool encoded = items && encode_sequence(encoder, tag, items);
    Py_XDECREF(items);
    return encoded;
}

static bool hold(Encoder *encoder, PyObject *piece)
{
    if (!encoder->key.pieces)
        encoder->key.pieces = PyList_New(0);
    return encoder->key.pieces && PyList_Append(encoder->key.pieces, piece) == 0;
}

static bool add_piece(Encoder *encoder, PyObject *piece)
{
    if (!hold(encoder, piece))
        return false;
    if (!encoder->seen)
        encoder->seen = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(encoder->seen, piece, GSIZE_TO_POINTER(PyList_GET_SIZE(encoder->key.pieces)));
    return true;
}

static bool encode_container(Encoder *encoder, PyObject *value)
{
    encoder->key.has_containers = true;
    if (!add_piece(encoder, value))
        return false;
    if (PyList_CheckExact(value))
        return encode_sequence(encoder, '[', value);
    if (PyDict_CheckExact(value))
        return encode_dict(encoder, value);
    if (PySet_CheckExact(value))
        return encode_set(encoder, 's', value);
    return put_block(encoder, 'B', PyByteArray_AS_STRING(value), PyByteArray_GET_SIZE(value));
}

// Encodes the type of `value` and what atonce._values.`reader` makes of it. Sets `*known` unless that is None.
static bool encode_reading(Encoder *encoder, PyObject *value, const char *reader, bool *known)
{
    PyObject *reading = package_call("atonce._values", reader, "(O)", value);
    *known = reading != Py_None;
    bool encoded = reading && *known && put_header(encoder, 'v', (uintptr_t)Py_TYPE(value)) && encode(encoder, reading);
    Py_XDECREF(reading);
    return encoded;
}

static bool encode_record(Encoder *encoder, PyObject *record)
{
    encoder->key.has_containers = true;
    PyObject *attributes = package_call("atonce._values", "attributes_of", "(O)", record);
    bool encoded = attributes && add_piece(encoder, record) && put_header(encoder, 'r', (uintptr_t)Py_TYPE(record)) &&
                   encode_dict(encoder, attributes);
    Py_XDECREF(attributes);
    return encoded;
}

static bool encode_object(Encoder *encoder, PyObject *value)
{
    if (encoder->reads_records && is_record(value))
        return encode_record(encoder, value);
    bool known = false;
    bool encoded = encode_reading(encoder, value, "value_of", &known);
    if (known)
        return encoded && (!encoder->reads_state || hold(encoder, (PyObject *)Py_TYPE(value)));

    encoder->key.has_objects = true;
    if (!add_piece(encoder, value))
        return false;
    if (encoder->reads_state)
        return encode_reading(encoder, value, "state_of", &known);
    return put_header(encoder, 'o', (uintptr_t)value);
}

static bool encode_compound(Encoder *encoder, PyObject *value)
{
    if (is_plain_tuple(value))
        return put_header(encoder, 't', (uintptr_t)Py_TYPE(value)) && encode_sequence(encoder, '(', value);
    if (PyFrozenSet_CheckExact(value))
        return encode_set(encoder, 'S', value);

    size_t number = encoder->seen ? GPOINTER_TO_SIZE(g_hash_table_lookup(encoder->seen, value)) : 0;
    if (number > 0)
        return put_header(encoder, '@', number);
    if (PyList_CheckExact(value) || PyDict_CheckExact(value) || PySet_CheckExact(value) ||
        PyByteArray_CheckExact(value))
        return encode_container(encoder, value);
    return encode_object(encoder, value);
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

static ArgumentKey make_key(PyObject *arguments, PyObject *keywords, Encoder encoder)
{
    encoder.bytes = g_byte_array_sized_new(64);
    if (encode_sequence(&encoder, '(', arguments) && encode_dict(&encoder, keywords)) {
        encoder.key.bytes = g_byte_array_free_to_bytes(encoder.bytes);
    } else {
        exception_discard();
        g_byte_array_unref(encoder.bytes);
    }
    g_clear_pointer(&encoder.seen, g_hash_table_unref);
    return encoder.key;
}

ArgumentKey key_of_arguments(PyObject *arguments, PyObject *keywords)
{
    return make_key(arguments, keywords, (Encoder){0});
}

ArgumentKey key_of_records(PyObject *arguments, PyObject *keywords)
{
    return make_key(arguments, keywords, (Encoder){.reads_records = true});
}

ArgumentKey key_of_state(PyObject *arguments, PyObject *keywords)
{
    return make_key(arguments, keywords, (Encoder){.reads_state = true});
}

void key_clear(ArgumentKey *key)
{
    g_clear_pointer(&key->bytes, g_bytes_unref);
    Py_CLEAR(key->pieces);
}
