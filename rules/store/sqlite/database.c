#include "rules/store/sqlite/database.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

#include "rules/store/sqlite/file.h"
#include "rules/store/sqlite/format.h"
#include "rules/store/sqlite/locks.h"
#include "rules/store/sqlite/methods.h"
#include "rules/store/sqlite/salvage.h"

enum { BUSY_MILLISECONDS = 60000 };

bool database_fail(StoreFile *store, const char *doing, GError **error)
{
    int code = sqlite3_errcode(store->database);
    store->is_damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    if (code == SQLITE_NOTADB)
        return format_refuse(store, error);
    int number = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->database) : 0;
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot %s the store %s: %s", doing, store->base.name,
                number ? g_strerror(number) : sqlite3_errmsg(store->database));
    return false;
}

Statement *database_prepare(StoreFile *store, const char *sql)
{
    Statement *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement && sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(store->statements, (void *)sql, statement);
    return statement;
}

void statement_release(Statement *statement)
{
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
}

static void statement_free(void *statement)
{
    sqlite3_finalize(statement);
}

bool database_run(StoreFile *store, const char *sql)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool database_bind_value(sqlite3_stmt *statement, int parameter, GBytes *value)
{
    size_t length = 0;
    const void *bytes = g_bytes_get_data(value, &length);
    Digest digest = digest_of(bytes, length);
    sqlite3_bind_blob(statement, parameter, digest.bytes, CHECKSUM_BYTES, SQLITE_TRANSIENT);
    return sqlite3_bind_blob64(statement, parameter + 1, bytes ? bytes : "", length, SQLITE_STATIC) == SQLITE_OK;
}

GBytes *database_column_value(sqlite3_stmt *row, int column)
{
    const void *checksum = sqlite3_column_blob(row, column);
    const void *value = sqlite3_column_blob(row, column + 1);
    size_t length = sqlite3_column_bytes(row, column + 1);
    bool is_whole = checksum_agrees(checksum, sqlite3_column_bytes(row, column), value, length);
    return is_whole ? g_bytes_new(value, length) : NULL;
}

// SQLite takes a file of one byte for an empty database, and would wait on a pipe for ever.
static bool may_be_database(const char *location)
{
    struct stat status;
    return stat(location, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size != 1);
}

int database_connect(const char *location, int flags, sqlite3 **database)
{
    int status = sqlite3_open_v2(location, database, flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status != SQLITE_OK)
        return status;
    sqlite3_db_config(*database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(*database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return sqlite3_busy_timeout(*database, BUSY_MILLISECONDS);
}

static bool connect_database(StoreFile *store, GError **error)
{
    if (!may_be_database(store->base.location))
        return format_refuse(store, error);
    bool creates = store->opening == STORE_CREATE && store->version == 0;
    if (database_connect(store->base.location, creates ? SQLITE_OPEN_CREATE : 0, &store->database) != SQLITE_OK)
        return database_fail(store, "open", error);

    // Deleted rows are overwritten, so that salvaging does not bring them back.
    const char *settings = "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cell_size_check = ON";
    return format_prepare(store, error) && (database_run(store, settings) || database_fail(store, "open", error));
}

// The last connection to close would write the log into the file and delete it. A damaged file is to stay as it is.
static void disconnect(StoreFile *store)
{
    if (store->database && store->is_damaged)
        sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    g_hash_table_remove_all(store->statements);
    sqlite3_close(g_steal_pointer(&store->database));
}

// SQLite allows a child neither to use nor to close a connection of its parent's. Nor is a new one safe beside it,
// since the connections of a process share their record of its locks. So no connection is open during a fork.
static GMutex stores_lock;
static GList *stores;

static void before_fork(void)
{
    g_mutex_lock(&stores_lock);
    for (GList *link = stores; link; link = link->next) {
        StoreFile *store = link->data;
        g_mutex_lock(&store->lock);
        disconnect(store);
    }
}

static void after_fork(void)
{
    for (GList *link = stores; link; link = link->next)
        g_mutex_unlock(&((StoreFile *)link->data)->lock);
    g_mutex_unlock(&stores_lock);
}

// Handlers run before a fork in the reverse of this order, and closing a connection needs the locks.
void file_prepare_process(void)
{
    locks_install();
    pthread_atfork(before_fork, after_fork, after_fork);
}

static bool attempt(StoreFile *store, DatabaseWork *work, void *data, GError **error)
{
    store->is_damaged = false;
    if (!store->database && !connect_database(store, error)) {
        disconnect(store);
        return false;
    }
    bool done = !work || work(store, data, error);
    if (!sqlite3_get_autocommit(store->database))
        database_run(store, "ROLLBACK");
    return done;
}

bool database_do(Store *base, DatabaseWork *work, void *data, GError **error)
{
    StoreFile *store = (StoreFile *)base;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    locks_cover_new_files(true);
    GError *failure = NULL;
    bool done = attempt(store, work, data, &failure);
    if (!done && store->is_damaged && !store->is_past_mending) {
        disconnect(store);
        if (salvage(store, &failure)) {
            g_clear_error(&failure);
            done = attempt(store, work, data, &failure);
        }
        store->is_past_mending = !done;
    }
    locks_cover_new_files(false);
    if (failure)
        g_propagate_error(error, failure);
    return done;
}

static void close_file(Store *base)
{
    StoreFile *store = (StoreFile *)base;
    g_mutex_lock(&stores_lock);
    stores = g_list_remove(stores, store);
    disconnect(store);
    g_mutex_unlock(&stores_lock);
    g_mutex_clear(&store->lock);
    g_hash_table_unref(store->statements);
    g_free(store->notice);
}

static int get_version(Store *base)
{
    StoreFile *store = (StoreFile *)base;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    return store->version;
}

static char *take_notice(Store *base)
{
    StoreFile *store = (StoreFile *)base;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->lock);
    return g_steal_pointer(&store->notice);
}

static const StoreMethods methods = {
    .close = close_file,
    .version = get_version,
    .take_notice = take_notice,
    .get = file_get,
    .put = file_put,
    .next = file_next,
    .has_named = file_has_named,
    .swap = file_swap,
    .read_label = file_read_label,
    .relabel = file_relabel,
    .move = file_move,
    .get_notes = file_get_notes,
    .put_note = file_put_note,
    .groups = file_groups,
    .prune = file_prune,
    .read_rows = file_read_rows,
    .write_rows = file_write_rows,
};

Store *file_open(const char *path, StoreOpening opening, GError **error)
{
    StoreFile *store = g_new0(StoreFile, 1);
    store->base = (Store){&methods, g_strdup(path), g_canonicalize_filename(path, NULL)};
    store->opening = opening == STORE_EXISTING ? STORE_EXISTING : STORE_CREATE;
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, statement_free);
    g_mutex_init(&store->lock);
    g_mutex_lock(&stores_lock);
    stores = g_list_prepend(stores, store);
    g_mutex_unlock(&stores_lock);
    g_autoptr(Store) opened = &store->base;
    return database_do(opened, NULL, NULL, error) ? g_steal_pointer(&opened) : NULL;
}
