#include "rules/store/results.h"

#include "rules/store/database.h"
#include "rules/store/numbering.h"

struct Results {
    Store *store;
    bool resume;
    Numbering *numbering;
};

Results *results_new(Store *store, bool resume, bool continuing)
{
    g_autofree char *name = g_strdup_printf("%d %s", resume, store->location);
    Results *results = g_atomic_rc_box_new(Results);
    *results = (Results){store, resume, continuing ? numbering_named(name) : numbering_new()};
    return results;
}

Results *results_ref(Results *results)
{
    return g_atomic_rc_box_acquire(results);
}

static void clear_results(void *data)
{
    Results *results = data;
    store_close(results->store);
    numbering_unref(results->numbering);
}

void results_unref(Results *results)
{
    if (results)
        g_atomic_rc_box_release_full(results, clear_results);
}

GBytes *results_find(Results *results, EntryKey *key, GError **error)
{
    key->occurrence = 0;
    if (key->kind == ENTRY_UNORDERED && !(numbering_take(results->numbering, key, error) && results->resume))
        return NULL;
    return store_get(results->store, key, error);
}

void results_release(Results *results, const EntryKey *key)
{
    if (key->kind == ENTRY_UNORDERED)
        numbering_give_back(results->numbering, key);
}

Store *results_store(Results *results)
{
    return results->store;
}
