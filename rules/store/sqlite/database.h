// The SQLite connection under a store; private to this folder.
#pragma once
#include <sqlite3.h>

#include "rules/store/backend.h"

typedef struct {
    Store base; // its location is absolute, so that SQLite never reads that as a URI or as ":memory:"
    StoreOpening opening;

    GMutex lock;            // held over any use of the fields below
    sqlite3 *database;      // NULL from a fork until the next use
    GHashTable *statements; // by the address of their text
    int version;            // of the file's format
    bool is_damaged;        // SQLite has found the file's structure broken
    bool is_past_mending;   // salvaging has failed, and is not tried again
    char *notice;           // see `store_take_notice`
} StoreFile;

// One that the connection keeps. Releasing it makes it ready for its next use.
typedef sqlite3_stmt Statement;
void statement_release(Statement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Statement, statement_release)

// As sqlite3_open_v2. Whatever a file from elsewhere defines besides its tables stays inert.
int database_connect(const char *location, int flags, sqlite3 **database);

typedef bool DatabaseWork(StoreFile *store, void *data, GError **error);

// Does `work` under the lock, connected. If it finds the file damaged, the file is salvaged and it is done again.
// A transaction that it leaves open is rolled back.
bool database_do(Store *base, DatabaseWork *work, void *data, GError **error);

// Sets `error` to the connection's last failure, as "cannot DOING the store PATH: why". Returns false.
bool database_fail(StoreFile *store, const char *doing, GError **error);

// `sql` is a constant. Returns NULL on failure. SQLite's own functions take NULL as a statement that fails.
Statement *database_prepare(StoreFile *store, const char *sql);
bool database_run(StoreFile *store, const char *sql);

// Binds a value's checksum to `parameter`, and the value, which must outlive the statement, to the next one.
bool database_bind_value(sqlite3_stmt *statement, int parameter, GBytes *value);

// Returns the value that follows its checksum in `column`, or NULL if they do not agree.
GBytes *database_column_value(sqlite3_stmt *row, int column);
