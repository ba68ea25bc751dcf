#include "rules/store/store.h"

#include <string.h>

#include "rules/store/database.h"

#define KEY_MATCHES "kind = ?1 AND function = ?2 AND code = ?3 AND arguments = ?4 AND occurrence = ?5"

enum {
    USED_PARAMETER = 6, // the key takes those before it
    CHECKSUM_BYTES = 8,
    USE_RESOLUTION = 3600, // seconds within which another use of an entry is not worth a write
};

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

static int64_t seconds_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static sqlite3_stmt *prepare_for(Store *store, const char *sql, const EntryKey *key)
{
    sqlite3_stmt *statement = database_prepare(store, sql);
    sqlite3_bind_text(statement, 1, entry_kind_name(key->kind), -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, key->function, -1, SQLITE_STATIC);
    sqlite3_bind_blob(statement, 3, &key->code, sizeof key->code, SQLITE_STATIC);
    sqlite3_bind_blob(statement, 4, &key->arguments, sizeof key->arguments, SQLITE_STATIC);
    sqlite3_bind_int64(statement, 5, key->occurrence);
    return statement;
}

// Failing is harmless: a store that cannot be written still answers.
static void note_use(Store *store, const EntryKey *key)
{
    g_autoptr(sqlite3_stmt) update = prepare_for(store, "UPDATE entries SET used = ?6 WHERE " KEY_MATCHES, key);
    sqlite3_bind_int64(update, USED_PARAMETER, seconds_now());
    sqlite3_step(update);
}

static GBytes *read_value(Store *store, const EntryKey *key, int64_t *used, GError **error)
{
    g_autoptr(sqlite3_stmt) row =
        prepare_for(store, "SELECT used, checksum, value FROM entries WHERE " KEY_MATCHES, key);
    int status = sqlite3_step(row);
    if (status != SQLITE_ROW) {
        if (status != SQLITE_DONE)
            database_fail(store, "read", error);
        return NULL;
    }
    *used = sqlite3_column_int64(row, 0);
    const void *checksum = sqlite3_column_blob(row, 1);
    const void *value = sqlite3_column_blob(row, 2);
    size_t length = sqlite3_column_bytes(row, 2);
    Digest digest = digest_of(value, length);
    if (sqlite3_column_bytes(row, 1) == CHECKSUM_BYTES && memcmp(checksum, digest.bytes, CHECKSUM_BYTES) == 0)
        return g_bytes_new(value, length);
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "an entry for %s in the store %s is damaged", key->function,
                store->path);
    return NULL;
}

GBytes *store_get(Store *store, const EntryKey *key, GError **error)
{
    if (!database_lock(store, error))
        return NULL;
    int64_t used = 0;
    GBytes *value = read_value(store, key, &used, error);
    if (value && used < seconds_now() - USE_RESOLUTION)
        note_use(store, key);
    database_unlock(store);
    return value;
}

static bool write_value(Store *store, const EntryKey *key, GBytes *value, GError **error)
{
    size_t length = 0;
    const void *bytes = g_bytes_get_data(value, &length);
    Digest digest = digest_of(bytes, length);
    g_autoptr(sqlite3_stmt) insert = prepare_for(store, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", key);
    sqlite3_bind_int64(insert, USED_PARAMETER, seconds_now());
    sqlite3_bind_blob(insert, USED_PARAMETER + 1, digest.bytes, CHECKSUM_BYTES, SQLITE_STATIC);
    return (sqlite3_bind_blob64(insert, USED_PARAMETER + 2, bytes ? bytes : "", length, SQLITE_STATIC) == SQLITE_OK &&
            sqlite3_step(insert) == SQLITE_DONE) ||
           database_fail(store, "write to", error);
}

bool store_put(Store *store, const EntryKey *key, GBytes *value, GError **error)
{
    if (!database_lock(store, error))
        return false;
    bool written = write_value(store, key, value, error);
    database_unlock(store);
    return written;
}
