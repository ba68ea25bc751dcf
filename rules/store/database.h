// The SQLite connection under a store; private to this folder.
#pragma once
#include <sqlite3.h>

#include "rules/store/store.h"

struct Store {
    char *path;        // as the user gave it
    char *location;    // absolute, so that SQLite never reads it as a URI or as ":memory:"
    GMutex lock;       // held over any use of the connection
    sqlite3 *database; // NULL from a fork until the next use
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

// Takes the lock, and after a fork connects again, which may fail.
bool database_lock(Store *store, GError **error);
void database_unlock(Store *store);

// Sets `error` to the connection's last failure, as "cannot DOING the store PATH: why". Returns false.
bool database_fail(Store *store, const char *doing, GError **error);

// Returns NULL on failure. SQLite's own functions take NULL as a statement that fails.
sqlite3_stmt *database_prepare(Store *store, const char *sql);
bool database_run(Store *store, const char *sql);
