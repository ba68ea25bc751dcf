// A text is looked up by a sample of its bytes. Only texts whose samples agree are compared, or hashed, in full.
#include "frontends/python/objects/texts.h"

#include <glib.h>

#include "frontends/python/objects/kinds.h"

enum { END_SAMPLE = 512, INNER_SAMPLES = 64, MOST_COMPARED = 2 };

typedef struct {
    PyObject *text;
    PyObject *capsule; // borrowed: it owns this
    uint64_t number;
    size_t sample;
} Numbered;

static GHashTable *by_sample; // to a GPtrArray of Numbered

TextBytes text_bytes(PyObject *text)
{
    if (PyBytes_Check(text))
        return (TextBytes){PyBytes_AS_STRING(text), PyBytes_GET_SIZE(text), 'b'};
    size_t width = PyUnicode_KIND(text);
    return (TextBytes){PyUnicode_DATA(text), width * PyUnicode_GET_LENGTH(text), (char)('0' + width)};
}

static size_t sample_of(TextBytes text)
{
    size_t sample = text.size;
    for (size_t i = 0; i < MIN(text.size, END_SAMPLE); i++)
        sample = (sample * 31 + (guchar)text.bytes[i]) * 31 + (guchar)text.bytes[text.size - 1 - i];
    for (size_t i = 0; i < text.size; i += text.size / INNER_SAMPLES + 1)
        sample = sample * 31 + (guchar)text.bytes[i];
    return sample;
}

static void forget(PyObject *capsule)
{
    Numbered *numbered = PyCapsule_GetPointer(capsule, NULL);
    GPtrArray *alike = g_hash_table_lookup(by_sample, GSIZE_TO_POINTER(numbered->sample));
    g_ptr_array_remove_fast(alike, numbered);
    if (alike->len == 0)
        g_hash_table_remove(by_sample, GSIZE_TO_POINTER(numbered->sample));
    Py_DECREF(numbered->text);
    g_free(numbered);
}

static Numbered *find(const GPtrArray *alike, PyObject *text)
{
    for (guint i = 0; alike && i < alike->len; i++)
        if (((Numbered *)alike->pdata[i])->text == text)
            return alike->pdata[i];
    for (guint i = 0; alike && i < alike->len; i++) {
        Numbered *other = alike->pdata[i];
        // Python keeps a text's hash, so among many, each is read only once.
        if ((alike->len <= MOST_COMPARED || PyObject_Hash(other->text) == PyObject_Hash(text)) &&
            atoms_equal(other->text, text))
            return other;
    }
    return NULL;
}

PyObject *text_number(PyObject *text, uint64_t *number)
{
    static uint64_t latest;
    if (!by_sample)
        by_sample = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    size_t sample = sample_of(text_bytes(text));
    GPtrArray *alike = g_hash_table_lookup(by_sample, GSIZE_TO_POINTER(sample));
    Numbered *numbered = find(alike, text);
    if (numbered) {
        *number = numbered->number;
        return Py_NewRef(numbered->capsule);
    }
    numbered = g_new(Numbered, 1);
    PyObject *capsule = PyCapsule_New(numbered, NULL, forget);
    if (!capsule) {
        g_free(numbered);
        return NULL;
    }
    *number = ++latest;
    *numbered = (Numbered){Py_NewRef(text), capsule, *number, sample};
    if (!alike)
        g_hash_table_insert(by_sample, GSIZE_TO_POINTER(sample), alike = g_ptr_array_new());
    g_ptr_array_add(alike, numbered);
    return capsule;
}
