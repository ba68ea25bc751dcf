#include "rules/store/results.h"

#include "rules/store/backend.h"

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

static Digest series_of(const EntryKey *key)
{
    g_autoptr(GString) text = g_string_new(key->function);
    g_string_append_len(text, (const char *)&key->code, sizeof key->code);
    g_string_append_len(text, (const char *)&key->arguments, sizeof key->arguments);
    return digest_of(text->str, text->len);
}

GBytes *results_find(Results *results, EntryKey *key, GError **error)
{
    bool is_sampled = key->kind == ENTRY_UNORDERED;
    int64_t number = is_sampled ? numbering_take(results->numbering, series_of(key), NO_NUMBER, error) : 0;
    key->occurrence = (uint32_t)number;
    return number != NO_NUMBER && (results->resume || !is_sampled) ? store_get(results->store, key, error) : NULL;
}

Store *results_store(Results *results)
{
    return results->store;
}

Numbering *results_numbering(Results *results)
{
    return results->numbering;
}
