// Tells at a glance that a dict has not changed. Python 3.11 numbers the changes itself; later versions report them.
#include "frontends/python/objects/holders.h"

#include "frontends/python/exceptions.h"

#if PY_VERSION_HEX < 0x030C0000

uint64_t dict_version(PyObject *dict)
{
    return ((PyDictObject *)dict)->ma_version_tag;
}

uint64_t dict_watch(PyObject *dict)
{
    return dict_version(dict);
}

#else

enum { SMALLEST_WATCHED = 64 }; // a smaller dict is compared as fast as it is looked up

static GHashTable *versions; // from a dict that has not changed since it was watched, to its number
static int watcher = -1;

static int note_change(G_GNUC_UNUSED PyDict_WatchEvent event, PyObject *dict, G_GNUC_UNUSED PyObject *key,
                       G_GNUC_UNUSED PyObject *value)
{
    g_hash_table_remove(versions, dict);
    return 0;
}

uint64_t dict_version(PyObject *dict)
{
    return versions ? GPOINTER_TO_SIZE(g_hash_table_lookup(versions, dict)) : 0;
}

uint64_t dict_watch(PyObject *dict)
{
    static size_t latest;
    // The values of a split dict lie in an instance, which changes them without a report.
    if (PyDict_GET_SIZE(dict) < SMALLEST_WATCHED || ((PyDictObject *)dict)->ma_values)
        return 0;
    if (!versions) {
        versions = g_hash_table_new(NULL, NULL);
        watcher = PyDict_AddWatcher(note_change);
    }
    if (watcher < 0 || PyDict_Watch(watcher, dict) < 0) {
        exception_discard();
        return 0;
    }
    if (!g_hash_table_contains(versions, dict))
        g_hash_table_insert(versions, dict, GSIZE_TO_POINTER(++latest));
    return dict_version(dict);
}

#endif
