#include <string.h>

#include "rules/store/sqlite/database.h"
#include "rules/store/sqlite/methods.h"

// Selects the entries that differ only in their occurrence, by digest or by whole key. SQLite has an index for each.
#define NAMED "kind = ?1 AND function = ?2 AND code = ?3 AND arguments = ?4 AND NOT by_digest"
#define DIGESTED "arguments = ?4 AND by_digest"
#define FOR_KEY(key, before, after) ((key)->by_digest ? before DIGESTED after : before NAMED after)

enum { AFTER_KEY = 6 }; // the first parameter that the key does not take

static sqlite3_stmt *prepare_for(StoreFile *store, const char *sql, const EntryKey *key)
{
    sqlite3_stmt *statement = database_prepare(store, sql);
    sqlite3_bind_text(statement, 1, entry_kind_name(key->kind), -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, key->function, -1, SQLITE_STATIC);
    sqlite3_bind_blob(statement, 3, &key->code, sizeof key->code, SQLITE_STATIC);
    sqlite3_bind_blob(statement, 4, &key->arguments, sizeof key->arguments, SQLITE_STATIC);
    sqlite3_bind_int64(statement, 5, key->occurrence);
    return statement;
}

// The arguments and the outcome of one operation.
typedef struct {
    const EntryKey *key, *old;
    GBytes *value;
    int64_t number;
} Access;

static bool write_with(StoreFile *store, sqlite3_stmt *statement, GError **error)
{
    return sqlite3_step(statement) == SQLITE_DONE || database_fail(store, "write to", error);
}

// Failing is harmless: a store that cannot be written still answers.
static void note_use(StoreFile *store, const EntryKey *key)
{
    g_autoptr(Statement) update =
        prepare_for(store, FOR_KEY(key, "UPDATE entries SET used = ?6 WHERE ", " AND occurrence = ?5"), key);
    sqlite3_bind_int64(update, AFTER_KEY, seconds_now());
    sqlite3_step(update);
}

// The row's own arguments are compared too, since a damaged index could lead to another row.
static bool read_value(StoreFile *store, void *data, GError **error)
{
    Access *access = data;
    const EntryKey *key = access->key;
    const char *sql =
        FOR_KEY(key, "SELECT used, checksum, value FROM entries WHERE rowid = (SELECT rowid FROM entries WHERE ",
                " AND occurrence = ?5) AND arguments = ?4");
    g_autoptr(Statement) row = prepare_for(store, sql, key);
    int status = sqlite3_step(row);
    if (status != SQLITE_ROW)
        return status == SQLITE_DONE || database_fail(store, "read", error);
    bool is_due = sqlite3_column_int64(row, 0) < seconds_now() - USE_RESOLUTION;
    access->value = database_column_value(row, 1);
    sqlite3_reset(row);
    if (!access->value)
        store_report_damage(&store->base, key, error);
    else if (is_due)
        note_use(store, key);
    return access->value != NULL;
}

GBytes *file_get(Store *store, const EntryKey *key, GError **error)
{
    Access access = {.key = key};
    database_do(store, read_value, &access, error);
    return access.value;
}

static bool write_value(StoreFile *store, void *data, GError **error)
{
    const Access *access = data;
    g_autoptr(Statement) insert =
        prepare_for(store, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", access->key);
    sqlite3_bind_int64(insert, AFTER_KEY, seconds_now());
    sqlite3_bind_int(insert, AFTER_KEY + 3, access->key->by_digest);
    return database_bind_value(insert, AFTER_KEY + 1, access->value) ? write_with(store, insert, error)
                                                                     : database_fail(store, "write to", error);
}

bool file_put(Store *store, const EntryKey *key, GBytes *value, GError **error)
{
    return database_do(store, write_value, &(Access){.key = key, .value = value}, error);
}

// Sets the access's number to that of the first row, or to -1.
static bool read_number(StoreFile *store, const char *sql, Access *access, GError **error)
{
    g_autoptr(Statement) row = prepare_for(store, sql, access->key);
    int status = sqlite3_step(row);
    access->number = status == SQLITE_ROW ? sqlite3_column_int64(row, 0) : -1;
    return status == SQLITE_ROW || status == SQLITE_DONE || database_fail(store, "read", error);
}

static bool read_next(StoreFile *store, void *data, GError **error)
{
    Access *access = data;
    const char *sql =
        FOR_KEY(access->key, "SELECT occurrence FROM entries WHERE ", " AND occurrence >= ?5 ORDER BY 1 LIMIT 1");
    return read_number(store, sql, access, error);
}

bool file_next(Store *store, const EntryKey *key, int64_t *found, GError **error)
{
    Access access = {.key = key, .number = -1};
    bool read = database_do(store, read_next, &access, error);
    *found = access.number;
    return read;
}

static bool read_named(StoreFile *store, void *data, GError **error)
{
    const char *sql = "SELECT 0 FROM entries INDEXED BY named_entries"
                      " WHERE kind = ?1 AND function = ?2 AND NOT by_digest";
    return read_number(store, sql, data, error);
}

bool file_has_named(Store *store, const EntryKey *key, bool *found, GError **error)
{
    Access access = {.key = key, .number = -1};
    bool read = database_do(store, read_named, &access, error);
    *found = access.number == 0;
    return read;
}

// No two rows may have the same occurrence even for a moment, so one of them is first moved to -1.
static bool swap_entries(StoreFile *store, void *data, GError **error)
{
    const Access *access = data;
    const int64_t moves[][2] = {
        {access->number, -1},
        {access->key->occurrence, access->number},
        {-1, access->key->occurrence},
    };
    if (!database_run(store, "BEGIN IMMEDIATE"))
        return database_fail(store, "write to", error);
    g_autoptr(Statement) update =
        prepare_for(store, "UPDATE entries SET occurrence = ?7 WHERE " DIGESTED " AND occurrence = ?6", access->key);
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        sqlite3_bind_int64(update, AFTER_KEY, moves[i][0]);
        sqlite3_bind_int64(update, AFTER_KEY + 1, moves[i][1]);
        if (!write_with(store, update, error))
            return false;
        sqlite3_reset(update);
    }
    return database_run(store, "COMMIT") || database_fail(store, "write to", error);
}

bool file_swap(Store *store, const EntryKey *key, uint32_t other, GError **error)
{
    return database_do(store, swap_entries, &(Access){.key = key, .number = other}, error);
}

static bool read_label(StoreFile *store, void *data, GError **error)
{
    EntryKey *key = data;
    g_autoptr(Statement) row =
        prepare_for(store, "SELECT code FROM entries WHERE " DIGESTED " AND occurrence = ?5", key);
    int status = sqlite3_step(row);
    const void *code = status == SQLITE_ROW ? sqlite3_column_blob(row, 0) : NULL;
    if (code && sqlite3_column_bytes(row, 0) == sizeof key->code)
        memcpy(&key->code, code, sizeof key->code);
    return status == SQLITE_ROW || status == SQLITE_DONE || database_fail(store, "read", error);
}

bool file_read_label(Store *store, EntryKey *key, GError **error)
{
    return database_do(store, read_label, key, error);
}

static bool relabel_entry(StoreFile *store, void *data, GError **error)
{
    const char *sql = "UPDATE entries SET function = ?2, code = ?3"
                      " WHERE " DIGESTED " AND occurrence = ?5 AND (function != ?2 OR code != ?3)";
    g_autoptr(Statement) update = prepare_for(store, sql, ((Access *)data)->key);
    return write_with(store, update, error);
}

bool file_relabel(Store *store, const EntryKey *key, GError **error)
{
    return database_do(store, relabel_entry, &(Access){.key = key}, error);
}

static bool move_entry(StoreFile *store, void *data, GError **error)
{
    const Access *access = data;
    const char *sql = "UPDATE OR REPLACE entries SET code = ?6, arguments = ?7, occurrence = ?8, by_digest = 1"
                      " WHERE " NAMED " AND occurrence = ?5";
    g_autoptr(Statement) update = prepare_for(store, sql, access->old);
    sqlite3_bind_blob(update, AFTER_KEY, &access->key->code, sizeof(Digest), SQLITE_STATIC);
    sqlite3_bind_blob(update, AFTER_KEY + 1, &access->key->arguments, sizeof(Digest), SQLITE_STATIC);
    sqlite3_bind_int64(update, AFTER_KEY + 2, access->key->occurrence);
    return write_with(store, update, error);
}

bool file_move(Store *store, const EntryKey *old, const EntryKey *key, GError **error)
{
    return database_do(store, move_entry, &(Access){.key = key, .old = old}, error);
}
