#include "rules/store/database.h"

#include <pthread.h>
#include <sys/stat.h>

#define APPLICATION_ID 1098149731 // "Atoc"

enum { BUSY_MILLISECONDS = 60000, BUSY_PAUSE_MILLISECONDS = 5 };

// clang-format off
static const char schema[] =
    "CREATE TABLE entries ("
    " kind TEXT NOT NULL, function TEXT NOT NULL, code BLOB NOT NULL, arguments BLOB NOT NULL,"
    " occurrence INTEGER NOT NULL, used INTEGER NOT NULL, checksum BLOB NOT NULL, value BLOB NOT NULL,"
    " PRIMARY KEY (kind, function, code, arguments, occurrence));"
    "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) ";"
    "PRAGMA user_version = " G_STRINGIFY(STORE_VERSION) ";";
// clang-format on

bool database_fail(Store *store, const char *doing, GError **error)
{
    int code = sqlite3_errcode(store->database);
    int number = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(store->database) : 0;
    g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "cannot %s the store %s: %s", doing, store->path,
                number ? g_strerror(number) : sqlite3_errmsg(store->database));
    return false;
}

sqlite3_stmt *database_prepare(Store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL);
    return statement;
}

bool database_run(Store *store, const char *sql)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static bool refuse(const Store *store, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s is not a store of atonce's; it was left as it is", store->path);
    return false;
}

// Succeeds for a store that this release can read, and for a database with nothing in it.
static bool inspect(Store *store, bool *empty, GError **error)
{
    g_autoptr(sqlite3_stmt) row =
        database_prepare(store, "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master),"
                                " (SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = 'entries')"
                                " FROM pragma_application_id, pragma_user_version");
    if (!row || sqlite3_step(row) != SQLITE_ROW) {
        bool foreign = sqlite3_errcode(store->database) == SQLITE_NOTADB;
        return foreign ? refuse(store, error) : database_fail(store, "read", error);
    }
    int application = sqlite3_column_int(row, 0);
    int version = sqlite3_column_int(row, 1);
    *empty = application == 0 && version == 0 && sqlite3_column_int(row, 2) == 0;
    if (application == APPLICATION_ID && version > STORE_VERSION) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "the store %s has format version %d, and this atonce reads up to %d; upgrade atonce", store->path,
                    version, STORE_VERSION);
        return false;
    }
    return *empty || (application == APPLICATION_ID && sqlite3_column_int(row, 3) == 1) || refuse(store, error);
}

// With a write-ahead log, readers and a writer do not hold each other up. SQLite does not wait for the lock that
// this change needs.
static bool start_log(Store *store)
{
    for (int waited = 0; !database_run(store, "PRAGMA journal_mode = WAL"); waited += BUSY_PAUSE_MILLISECONDS) {
        if (sqlite3_errcode(store->database) != SQLITE_BUSY || waited >= BUSY_MILLISECONDS)
            return false;
        sqlite3_sleep(BUSY_PAUSE_MILLISECONDS);
    }
    return true;
}

static bool create(Store *store, GError **error)
{
    if (!start_log(store) || !database_run(store, "BEGIN IMMEDIATE"))
        return database_fail(store, "create", error);
    bool empty = false;
    if (!inspect(store, &empty, error)) // another process may have come first
        return false;
    return ((!empty || database_run(store, schema)) && database_run(store, "COMMIT")) ||
           database_fail(store, "create", error);
}

// SQLite takes a file of one byte for an empty database, and would wait on a pipe for ever.
static bool may_be_database(const char *location)
{
    struct stat status;
    return stat(location, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size != 1);
}

static bool connect_database(Store *store, StoreOpening opening, GError **error)
{
    if (!may_be_database(store->location))
        return refuse(store, error);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (opening == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(store->location, &store->database, flags, NULL) != SQLITE_OK)
        return database_fail(store, "open", error);

    // Whatever else a file from elsewhere defines stays inert.
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);

    bool empty = false;
    if (!inspect(store, &empty, error) || (empty && !create(store, error)))
        return false;
    return database_run(store, "PRAGMA synchronous = NORMAL") || database_fail(store, "open", error);
}

static void disconnect(Store *store)
{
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
        Store *store = link->data;
        g_mutex_lock(&store->lock);
        disconnect(store);
    }
}

static void after_fork(void)
{
    for (GList *link = stores; link; link = link->next)
        database_unlock(link->data);
    g_mutex_unlock(&stores_lock);
}

static void guard_forks(void)
{
    pthread_atfork(before_fork, after_fork, after_fork);
}

static bool lock_and_connect(Store *store, StoreOpening opening, GError **error)
{
    g_mutex_lock(&store->lock);
    if (store->database || connect_database(store, opening, error))
        return true;
    disconnect(store);
    database_unlock(store);
    return false;
}

Store *store_open(const char *path, StoreOpening opening, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->location = g_canonicalize_filename(path, NULL);
    g_mutex_init(&store->lock);
    g_mutex_lock(&stores_lock);
    stores = g_list_prepend(stores, store);
    g_mutex_unlock(&stores_lock);
    if (!lock_and_connect(store, opening, error))
        return NULL;
    database_unlock(store);
    return g_steal_pointer(&store);
}

void store_close(Store *store)
{
    if (!store)
        return;
    g_mutex_lock(&stores_lock);
    stores = g_list_remove(stores, store);
    disconnect(store);
    g_mutex_unlock(&stores_lock);
    g_mutex_clear(&store->lock);
    g_free(store->location);
    g_free(store->path);
    g_free(store);
}

bool database_lock(Store *store, GError **error)
{
    return lock_and_connect(store, STORE_EXISTING, error);
}

void database_unlock(Store *store)
{
    g_mutex_unlock(&store->lock);
}
