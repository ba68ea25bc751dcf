#include "rules/store/sqlite/format.h"

enum { LOG_MILLISECONDS = 60000, LOG_PAUSE_MILLISECONDS = 5 };

// clang-format off
#define NOTES_TABLE \
    "TABLE notes (" \
    " function TEXT NOT NULL, code BLOB NOT NULL, topic BLOB NOT NULL, item BLOB NOT NULL," \
    " checksum BLOB NOT NULL, value BLOB NOT NULL, PRIMARY KEY (topic, item));"

#define ENTRIES_BY_DIGEST \
    "ALTER TABLE entries ADD COLUMN by_digest INTEGER NOT NULL DEFAULT 0;" \
    "CREATE UNIQUE INDEX entries_by_digest ON entries (arguments, occurrence) WHERE by_digest;" \
    "CREATE INDEX named_entries ON entries (kind, function) WHERE NOT by_digest;"

// Each script migrates from the version that is its index to the next. A new file, of version 0, goes through them all.
static const char *const migrations[STORE_VERSION] = {
    "CREATE TABLE entries ("
    " kind TEXT NOT NULL, function TEXT NOT NULL, code BLOB NOT NULL, arguments BLOB NOT NULL,"
    " occurrence INTEGER NOT NULL, used INTEGER NOT NULL, checksum BLOB NOT NULL, value BLOB NOT NULL,"
    " PRIMARY KEY (kind, function, code, arguments, occurrence));"
    "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";",

    ENTRIES_BY_DIGEST "CREATE " NOTES_TABLE,
};

// A file of version 1 that is only looked into, or cannot be written, stays as it is. Temporary tables, which hide
// the file's own of the same name, supply what it lacks.
static const char for_upkeep[] = "CREATE TEMP " NOTES_TABLE;
static const char for_reading[] =
    "CREATE TEMP TABLE entries AS SELECT * FROM main.entries;"
    "CREATE UNIQUE INDEX entries_by_name ON entries (kind, function, code, arguments, occurrence);"
    ENTRIES_BY_DIGEST "CREATE TEMP " NOTES_TABLE "PRAGMA query_only = ON;";
// clang-format on

bool format_refuse(const StoreFile *store, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s is not a store of atonce's; it was left as it is",
                store->base.name);
    return false;
}

// Succeeds for a store that this release can read, and for a database with nothing in it, whose version is 0.
static bool inspect(StoreFile *store, GError **error)
{
    g_autoptr(Statement) row =
        database_prepare(store, "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master),"
                                " (SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = 'entries')"
                                " FROM pragma_application_id, pragma_user_version");
    if (!row || sqlite3_step(row) != SQLITE_ROW)
        return database_fail(store, "read", error);
    int application = sqlite3_column_int(row, 0);
    store->version = sqlite3_column_int(row, 1);
    if (application == APPLICATION_ID && store->version > STORE_VERSION) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "the store %s has format version %d, and this atonce reads up to %d; upgrade atonce",
                    store->base.name, store->version, STORE_VERSION);
        return false;
    }
    bool is_empty = application == 0 && store->version == 0 && sqlite3_column_int(row, 2) == 0;
    bool is_store = application == APPLICATION_ID && store->version > 0 && sqlite3_column_int(row, 3) == 1;
    return is_empty || is_store || format_refuse(store, error);
}

static bool run(sqlite3 *database, const char *sql)
{
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool format_add_tables(sqlite3 *database, int version)
{
    for (; version < STORE_VERSION; version++) {
        if (!run(database, migrations[version]))
            return false;
    }
    return run(database, "PRAGMA user_version = " G_STRINGIFY(STORE_VERSION));
}

// With a write-ahead log, readers and a writer do not hold each other up. SQLite does not wait for the lock that
// this change needs.
bool format_start_log(sqlite3 *database)
{
    for (int waited = 0; !run(database, "PRAGMA journal_mode = WAL"); waited += LOG_PAUSE_MILLISECONDS) {
        if (sqlite3_errcode(database) != SQLITE_BUSY || waited >= LOG_MILLISECONDS)
            return false;
        sqlite3_sleep(LOG_PAUSE_MILLISECONDS);
    }
    return true;
}

// All of it happens or none, even if the process is killed.
static bool migrate(StoreFile *store, GError **error)
{
    const char *doing = store->version == 0 ? "create" : "upgrade";
    if (!format_start_log(store->database) || !database_run(store, "BEGIN IMMEDIATE"))
        return database_fail(store, doing, error);
    if (!inspect(store, error)) // another process may have come first
        return false;
    if (!format_add_tables(store->database, store->version) || !database_run(store, "COMMIT"))
        return database_fail(store, doing, error);
    store->version = STORE_VERSION;
    return true;
}

bool format_prepare(StoreFile *store, GError **error)
{
    if (!inspect(store, error))
        return false;
    if (store->version == STORE_VERSION)
        return true;
    if (store->version == 0)
        return migrate(store, error);
    if (store->opening == STORE_EXISTING)
        return database_run(store, for_upkeep) || database_fail(store, "open", error);
    if (migrate(store, NULL))
        return true;
    database_run(store, "ROLLBACK");
    return (!store->is_damaged && database_run(store, for_reading)) || database_fail(store, "upgrade", error);
}
