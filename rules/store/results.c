#include "rules/store/results.h"

#include <pthread.h>

#include "rules/store/database.h"

struct Results {
    Store *store;
    bool resume;
    GHashTable *series; // by function, code and arguments
};

// The numbers given to equal calls.
typedef struct {
    uint32_t next;
    GQueue released; // lowest first
} Series;

static GMutex series_lock;

static void lock_series(void)
{
    g_mutex_lock(&series_lock);
}

static void unlock_series(void)
{
    g_mutex_unlock(&series_lock);
}

// A child must not inherit the lock from a thread that does not come along.
static void guard_forks(void)
{
    pthread_atfork(lock_series, unlock_series, unlock_series);
}

static void series_free(void *data)
{
    Series *series = data;
    g_queue_clear(&series->released);
    g_free(series);
}

static GHashTable *series_table_new(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, series_free);
}

static GHashTable *continuing_series(const Store *store, bool resume)
{
    static GData *tables;
    g_autofree char *name = g_strdup_printf("%d %s", resume, store->location);
    lock_series();
    if (!g_datalist_get_data(&tables, name))
        g_datalist_set_data(&tables, name, series_table_new());
    GHashTable *table = g_hash_table_ref(g_datalist_get_data(&tables, name));
    unlock_series();
    return table;
}

Results *results_new(Store *store, bool resume, bool continuing)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    Results *results = g_atomic_rc_box_new(Results);
    *results = (Results){store, resume, continuing ? continuing_series(store, resume) : series_table_new()};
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
    g_hash_table_unref(results->series);
}

void results_unref(Results *results)
{
    if (results)
        g_atomic_rc_box_release_full(results, clear_results);
}

static Series *series_of(Results *results, const EntryKey *key)
{
    GString *text = g_string_new(key->function);
    g_string_append_len(text, (const char *)&key->code, sizeof key->code);
    g_string_append_len(text, (const char *)&key->arguments, sizeof key->arguments);
    g_autoptr(GBytes) name = g_string_free_to_bytes(text);
    Series *series = g_hash_table_lookup(results->series, name);
    if (!series) {
        series = g_new0(Series, 1);
        g_hash_table_insert(results->series, g_bytes_ref(name), series);
    }
    return series;
}

GBytes *results_find(Results *results, EntryKey *key, GError **error)
{
    key->occurrence = 0;
    if (key->kind != ENTRY_UNORDERED)
        return store_get(results->store, key, error);

    lock_series();
    Series *series = series_of(results, key);
    key->occurrence = series->released.head ? GPOINTER_TO_UINT(g_queue_pop_head(&series->released)) : series->next++;
    unlock_series();
    return results->resume ? store_get(results->store, key, error) : NULL;
}

static int compare_numbers(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    return (GPOINTER_TO_UINT(left) > GPOINTER_TO_UINT(right)) - (GPOINTER_TO_UINT(left) < GPOINTER_TO_UINT(right));
}

void results_release(Results *results, const EntryKey *key)
{
    if (key->kind != ENTRY_UNORDERED)
        return;
    lock_series();
    g_queue_insert_sorted(&series_of(results, key)->released, GUINT_TO_POINTER(key->occurrence), compare_numbers, NULL);
    unlock_series();
}

Store *results_store(Results *results)
{
    return results->store;
}
