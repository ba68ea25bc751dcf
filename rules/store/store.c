#include "rules/store/store.h"

#include <pthread.h>
#include <string.h>

#include "rules/store/address.h"
#include "rules/store/backend.h"
#include "rules/store/postgres/postgres.h"
#include "rules/store/sqlite/file.h"

static const char *const kind_names[] = {
#define X(name, text) text,
    ENTRY_KINDS(X)
#undef X
};

const char *entry_kind_name(EntryKind kind)
{
    return kind_names[kind];
}

bool entry_kind_parse(const char *name, EntryKind *kind)
{
    for (*kind = 0; *kind < ENTRY_KIND_COUNT; (*kind)++) {
        if (strcmp(name, kind_names[*kind]) == 0)
            return true;
    }
    return false;
}

Digest digest_of(const void *bytes, size_t length)
{
    Digest digest;
    size_t size = sizeof digest.bytes;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, bytes, (gssize)length);
    g_checksum_get_digest(checksum, digest.bytes, &size);
    return digest;
}

bool checksum_agrees(const void *checksum, size_t checksum_length, const void *value, size_t length)
{
    Digest digest = digest_of(value, length);
    return checksum_length == CHECKSUM_BYTES && memcmp(checksum, digest.bytes, CHECKSUM_BYTES) == 0;
}

int64_t seconds_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

void store_report_damage(const Store *store, const EntryKey *key, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "an entry for %s in the store %s is damaged", key->function,
                store->name);
}

Store *store_open(const char *place, StoreOpening opening, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, file_prepare_process); // for a server too, which may fall back on a file at any moment
    if (!address_is_for_server(place))
        return file_open(place, opening, error);
    return opening == STORE_CREATE ? postgres_open(place, error) : postgres_open_for_upkeep(place, opening, error);
}

void store_close(Store *store)
{
    if (!store)
        return;
    store->methods->close(store);
    g_free(store->location);
    g_free(store->name);
    g_free(store);
}

const char *store_name(const Store *store)
{
    return store->name;
}

int store_version(Store *store)
{
    return store->methods->version ? store->methods->version(store) : STORE_VERSION;
}

char *store_take_notice(Store *store)
{
    return store->methods->take_notice ? store->methods->take_notice(store) : NULL;
}

uint64_t store_mark(Store *store)
{
    return store->methods->mark ? store->methods->mark(store) : 0;
}

bool store_is_safe(Store *store, uint64_t mark)
{
    return !store->methods->is_safe || store->methods->is_safe(store, mark);
}

void store_wait(Store *store, uint64_t mark)
{
    if (store->methods->wait)
        store->methods->wait(store, mark);
}

GBytes *store_get(Store *store, const EntryKey *key, GError **error)
{
    return store->methods->get(store, key, error);
}

bool store_put(Store *store, const EntryKey *key, GBytes *value, GError **error)
{
    return store->methods->put(store, key, value, error);
}

bool store_next(Store *store, const EntryKey *key, int64_t *found, GError **error)
{
    return store->methods->next(store, key, found, error);
}

bool store_has_named(Store *store, const EntryKey *key, bool *found, GError **error)
{
    return store->methods->has_named(store, key, found, error);
}

bool store_swap(Store *store, const EntryKey *key, uint32_t other, GError **error)
{
    return store->methods->swap(store, key, other, error);
}

bool store_read_label(Store *store, EntryKey *key, GError **error)
{
    return store->methods->read_label(store, key, error);
}

bool store_relabel(Store *store, const EntryKey *key, GError **error)
{
    return store->methods->relabel(store, key, error);
}

bool store_move(Store *store, const EntryKey *old, const EntryKey *key, GError **error)
{
    return store->methods->move(store, old, key, error);
}

static void clear_note(void *data)
{
    Note *note = data;
    g_bytes_unref(note->item);
    g_bytes_unref(note->value);
}

GArray *notes_get(Store *store, Digest topic, GBytes *item, GError **error)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Note));
    g_array_set_clear_func(found, clear_note);
    return store->methods->get_notes(store, topic, item, found, error) ? g_steal_pointer(&found) : NULL;
}

bool notes_put(Store *store, const EntryKey *owner, Digest topic, Note note, GError **error)
{
    return store->methods->put_note(store, owner, topic, note, error);
}
