// The exact built-in types are items of their own. Any other object is a record: the caller's `reduce(object)` gives
// its name and contents, and `rebuild(name, contents)` makes it again.
//
// A part that a value holds in several places is written once. Containers, records and long texts are numbered from 0
// in the order in which they end, and a later mention is the record ("again", number). What lies in a set or in a
// dict's key is neither numbered nor mentioned so: a set's items are reordered, and hashing a key would expand it.
#include "frontends/python/store/store.h"

#include "rules/store/datum.h"

enum { MAX_ENCODED_BYTES = 512 << 20, SHORTEST_NUMBERED = 256 };

static const char AGAIN[] = "again";

typedef struct {
    GString *out;
    PyObject *reduce;
    unsigned depth;
    unsigned hashed;     // how many sets and keys the current item lies in
    GHashTable *numbers; // from a part, which it keeps alive, to its number
    size_t count;
} Encoder;

typedef struct {
    DatumReader reader;
    PyObject *rebuild;
    unsigned hashed;
    PyObject *numbered; // a list
} Decoder;

static bool is_numbered(DatumTag tag, size_t size)
{
    if (tag == DATUM_TEXT || tag == DATUM_BYTES)
        return size >= SHORTEST_NUMBERED;
    return tag == DATUM_LIST || tag == DATUM_TUPLE || tag == DATUM_DICT || tag == DATUM_SET ||
           tag == DATUM_FROZEN_SET || tag == DATUM_RECORD;
}

static bool is_hashed(DatumTag container, size_t index)
{
    return container == DATUM_SET || container == DATUM_FROZEN_SET || (container == DATUM_DICT && index % 2 == 0);
}

static bool encode(Encoder *encoder, PyObject *value);

// Takes ownership of `bytes`, which is NULL after a failure; so do the functions below with `items`.
static bool encode_bytes(Encoder *encoder, DatumTag tag, PyObject *bytes)
{
    if (!bytes)
        return false;
    datum_write(encoder->out, (Datum){tag, PyBytes_GET_SIZE(bytes), PyBytes_AS_STRING(bytes)});
    Py_DECREF(bytes);
    return true;
}

static bool encode_items(Encoder *encoder, DatumTag tag, PyObject *items)
{
    if (!items)
        return false;
    bool done = true;
    datum_write(encoder->out, (Datum){.tag = tag, .size = PyTuple_GET_SIZE(items)});
    for (Py_ssize_t i = 0; done && i < PyTuple_GET_SIZE(items); i++) {
        encoder->hashed += is_hashed(tag, i);
        done = encode(encoder, PyTuple_GET_ITEM(items, i));
        encoder->hashed -= is_hashed(tag, i);
    }
    Py_DECREF(items);
    return done;
}

static int compare_encodings(const void *left, const void *right)
{
    return g_bytes_compare(*(GBytes *const *)left, *(GBytes *const *)right);
}

// The order in which a set yields its members differs from one process to the next.
static bool encode_set(Encoder *encoder, DatumTag tag, PyObject *items)
{
    if (!items)
        return false;
    bool done = true;
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    datum_write(encoder->out, (Datum){.tag = tag, .size = PyTuple_GET_SIZE(items)});
    size_t start = encoder->out->len;
    encoder->hashed++;
    for (Py_ssize_t i = 0; done && i < PyTuple_GET_SIZE(items); i++) {
        size_t before = encoder->out->len;
        done = encode(encoder, PyTuple_GET_ITEM(items, i));
        g_ptr_array_add(members, g_bytes_new(encoder->out->str + before, encoder->out->len - before));
    }
    encoder->hashed--;
    Py_DECREF(items);

    g_ptr_array_sort(members, compare_encodings);
    g_string_truncate(encoder->out, start);
    for (unsigned i = 0; i < members->len; i++) {
        GBytes *member = g_ptr_array_index(members, i);
        g_string_append_len(encoder->out, g_bytes_get_data(member, NULL), (gssize)g_bytes_get_size(member));
    }
    return done;
}

static PyObject *keys_and_values(PyObject *dict)
{
    PyObject *copy = PyDict_Copy(dict); // allocating may run a finalizer that changes the original
    PyObject *items = copy ? PyTuple_New(2 * PyDict_GET_SIZE(copy)) : NULL;
    PyObject *key, *value;
    for (Py_ssize_t place = 0, count = 0; items && PyDict_Next(copy, &place, &key, &value); count += 2) {
        PyTuple_SET_ITEM(items, count, Py_NewRef(key));
        PyTuple_SET_ITEM(items, count + 1, Py_NewRef(value));
    }
    Py_XDECREF(copy);
    return items;
}

static PyObject *integer_bytes(PyObject *integer)
{
    PyObject *format = PyBytes_FromString("%x");
    PyObject *digits = format ? PyNumber_Remainder(format, integer) : NULL;
    Py_XDECREF(format);
    return digits;
}

static PyObject *float_bytes(PyObject *number)
{
    char bytes[sizeof(double)];
    return PyFloat_Pack8(PyFloat_AS_DOUBLE(number), bytes, true) < 0 ? NULL
                                                                     : PyBytes_FromStringAndSize(bytes, sizeof bytes);
}

static PyObject *record_items(Encoder *encoder, PyObject *value)
{
    PyObject *pair = PyObject_CallOneArg(encoder->reduce, value);
    if (!pair || (PyTuple_Check(pair) && PyTuple_GET_SIZE(pair) == 2))
        return pair;
    Py_DECREF(pair);
    return PyErr_Format(PyExc_TypeError, "reduce must return a pair");
}

static bool encode_by_type(Encoder *encoder, PyObject *value)
{
    if (value == Py_None || PyBool_Check(value)) {
        datum_write(encoder->out, (Datum){.tag = value == Py_None   ? DATUM_NONE
                                                 : value == Py_True ? DATUM_TRUE
                                                                    : DATUM_FALSE});
        return true;
    }
    if (PyUnicode_CheckExact(value))
        return encode_bytes(encoder, DATUM_TEXT, PyUnicode_AsEncodedString(value, "utf-8", "surrogatepass"));
    if (PyLong_CheckExact(value))
        return encode_bytes(encoder, DATUM_INTEGER, integer_bytes(value));
    if (PyFloat_CheckExact(value))
        return encode_bytes(encoder, DATUM_FLOAT, float_bytes(value));
    if (PyBytes_CheckExact(value))
        return encode_bytes(encoder, DATUM_BYTES, Py_NewRef(value));
    if (PyList_CheckExact(value) || PyTuple_CheckExact(value))
        return encode_items(encoder, PyList_Check(value) ? DATUM_LIST : DATUM_TUPLE, PySequence_Tuple(value));
    if (PyDict_CheckExact(value))
        return encode_items(encoder, DATUM_DICT, keys_and_values(value));
    if (PyAnySet_CheckExact(value))
        return encode_set(encoder, PySet_Check(value) ? DATUM_SET : DATUM_FROZEN_SET, PySequence_Tuple(value));
    return encode_items(encoder, DATUM_RECORD, record_items(encoder, value));
}

static void encode_again(Encoder *encoder, size_t number)
{
    g_autofree char *digits = g_strdup_printf("%zx", number);
    datum_write(encoder->out, (Datum){.tag = DATUM_RECORD, .size = 2});
    datum_write(encoder->out, (Datum){DATUM_TEXT, strlen(AGAIN), AGAIN});
    datum_write(encoder->out, (Datum){DATUM_INTEGER, strlen(digits), digits});
}

static bool encode_part(Encoder *encoder, PyObject *value)
{
    void *number;
    if (encoder->hashed)
        return encode_by_type(encoder, value);
    if (g_hash_table_lookup_extended(encoder->numbers, value, NULL, &number)) {
        encode_again(encoder, GPOINTER_TO_SIZE(number));
        return true;
    }
    size_t start = encoder->out->len;
    if (!encode_by_type(encoder, value))
        return false;
    Datum written = datum_read(&(DatumReader){encoder->out->str + start, encoder->out->str + encoder->out->len});
    if (is_numbered(written.tag, written.size))
        g_hash_table_replace(encoder->numbers, Py_NewRef(value), GSIZE_TO_POINTER(encoder->count++));
    return true;
}

static bool encode(Encoder *encoder, PyObject *value)
{
    if (encoder->depth == DATUM_MAX_DEPTH) {
        PyErr_Format(PyExc_ValueError, "it contains itself, or is more than %d levels deep", DATUM_MAX_DEPTH);
        return false;
    }
    encoder->depth++;
    bool done = encode_part(encoder, value);
    encoder->depth--;
    if (done && encoder->out->len > MAX_ENCODED_BYTES) {
        PyErr_Format(PyExc_ValueError, "it takes more than %d MB", MAX_ENCODED_BYTES >> 20);
        return false;
    }
    return done;
}

static PyObject *encode_value(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    g_autoptr(GString) out = g_string_new("");
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)Py_DecRef, NULL);
    Encoder encoder = {.out = out, .numbers = numbers};
    PyObject *value;
    if (!PyArg_ParseTuple(arguments, "OO", &value, &encoder.reduce) || !encode(&encoder, value))
        return NULL;
    return PyBytes_FromStringAndSize(out->str, (Py_ssize_t)out->len);
}

static PyObject *dict_of(PyObject *items)
{
    PyObject *dict = PyDict_New();
    for (Py_ssize_t i = 0; dict && i < PyTuple_GET_SIZE(items); i += 2) {
        if (PyDict_SetItem(dict, PyTuple_GET_ITEM(items, i), PyTuple_GET_ITEM(items, i + 1)) < 0)
            Py_CLEAR(dict);
    }
    return dict;
}

static PyObject *container_of(DatumTag tag, PyObject *items, PyObject *rebuild)
{
    switch (tag) {
    case DATUM_LIST:
        return PySequence_List(items);
    case DATUM_SET:
        return PySet_New(items);
    case DATUM_FROZEN_SET:
        return PyFrozenSet_New(items);
    case DATUM_DICT:
        return dict_of(items);
    case DATUM_RECORD:
        return PyObject_CallObject(rebuild, items);
    default:
        return Py_NewRef(items);
    }
}

static PyObject *decode(Decoder *decoder);

static PyObject *decode_container(Decoder *decoder, Datum datum)
{
    PyObject *items = PyTuple_New((Py_ssize_t)datum.size);
    for (size_t i = 0; items && i < datum.size; i++) {
        decoder->hashed += is_hashed(datum.tag, i);
        PyObject *item = decode(decoder);
        decoder->hashed -= is_hashed(datum.tag, i);
        if (item)
            PyTuple_SET_ITEM(items, i, item);
        else
            Py_CLEAR(items);
    }
    PyObject *container = items ? container_of(datum.tag, items, decoder->rebuild) : NULL;
    Py_XDECREF(items);
    return container;
}

static PyObject *decode_by_tag(Decoder *decoder, Datum datum)
{
    switch (datum.tag) {
    case DATUM_NONE:
        Py_RETURN_NONE;
    case DATUM_FALSE:
    case DATUM_TRUE:
        return PyBool_FromLong(datum.tag == DATUM_TRUE);
    case DATUM_INTEGER: {
        g_autofree char *digits = g_strndup(datum.bytes, datum.size);
        return PyLong_FromString(digits, NULL, 16);
    }
    case DATUM_FLOAT:
        return PyFloat_FromDouble(PyFloat_Unpack8(datum.bytes, true));
    case DATUM_TEXT:
        return PyUnicode_DecodeUTF8(datum.bytes, (Py_ssize_t)datum.size, "surrogatepass");
    case DATUM_BYTES:
        return PyBytes_FromStringAndSize(datum.bytes, (Py_ssize_t)datum.size);
    default:
        return decode_container(decoder, datum);
    }
}

// Reads past the name of the record that has just begun, if that is "again".
static bool takes_again(DatumReader *reader)
{
    DatumReader ahead = *reader;
    Datum name = datum_read(&ahead);
    if (name.tag != DATUM_TEXT || name.size != strlen(AGAIN) || memcmp(name.bytes, AGAIN, name.size) != 0)
        return false;
    *reader = ahead;
    return true;
}

static PyObject *decode(Decoder *decoder)
{
    Datum datum = datum_read(&decoder->reader);
    if (datum.tag == DATUM_RECORD && !decoder->hashed && takes_again(&decoder->reader)) {
        PyObject *number = decode(decoder);
        PyObject *part = number ? PyObject_GetItem(decoder->numbered, number) : NULL;
        Py_XDECREF(number);
        return part;
    }
    PyObject *value = decode_by_tag(decoder, datum);
    if (value && !decoder->hashed && is_numbered(datum.tag, datum.size) && PyList_Append(decoder->numbered, value) < 0)
        Py_CLEAR(value);
    return value;
}

static PyObject *decode_value(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *bytes;
    Py_ssize_t length;
    Decoder decoder = {0};
    if (!PyArg_ParseTuple(arguments, "y#O", &bytes, &length, &decoder.rebuild))
        return NULL;
    g_autoptr(GError) error = NULL;
    if (!datum_reader_start(&decoder.reader, bytes, length, &error))
        return PyErr_Format(PyExc_ValueError, "%s", error->message);
    decoder.numbered = PyList_New(0);
    PyObject *value = decoder.numbered ? decode(&decoder) : NULL;
    Py_XDECREF(decoder.numbered);
    return value;
}

static PyMethodDef functions[] = {
    {"encode_value", encode_value, METH_VARARGS, NULL},
    {"decode_value", decode_value, METH_VARARGS, NULL},
    {0},
};

bool codec_init(PyObject *module)
{
    return PyModule_AddFunctions(module, functions) == 0;
}
