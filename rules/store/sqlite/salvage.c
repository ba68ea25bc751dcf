// The whole rows are gathered in a temporary database, which then replaces the file's contents in one transaction.
// The file stays where it is, so other processes that have it open go on with the mended one.
#include "rules/store/sqlite/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rules/store/sqlite/format.h"
#include "rules/store/sqlite/pages.h"

enum { SAMPLE_BYTES = 1 << 20 }; // of a file without a header, in which a store's row must be found

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

// The shapes of a store's rows. Those written in format 1 lack the last field.
static const struct {
    const char *types;
    int checksum; // the value follows it
    const char *insert;
} shapes[] = {
    {"ttbbiibb", 6, "REPLACE INTO entries (rowid, " ENTRY_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)"},
    {"ttbbiibbi", 6, "REPLACE INTO entries (rowid, " ENTRY_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
    {"tbbbbb", 4, "REPLACE INTO notes (rowid, " NOTE_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?)"},
};

// Returns NULL unless the row has one of those shapes and its checksum agrees.
static const char *insert_for(const FoundRow *row)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const RowField *checksum = &row->fields[shapes[i].checksum], *value = checksum + 1;
        if (strcmp(row->types, shapes[i].types) == 0 &&
            checksum_agrees(checksum->bytes, checksum->length, value->bytes, value->length))
            return shapes[i].insert;
    }
    return NULL;
}

static bool is_foreign(const FoundRow *row, G_GNUC_UNUSED void *unused)
{
    return !insert_for(row);
}

static bool is_a_store(int descriptor)
{
    char *bytes = g_malloc(SAMPLE_BYTES);
    ssize_t length = pread(descriptor, bytes, SAMPLE_BYTES, 0);
    g_autoptr(GBytes) sample = g_bytes_new_take(bytes, MAX(length, 0));
    uint32_t application, version;
    if (pages_read_header(sample, &application, &version))
        return application == APPLICATION_ID && version <= STORE_VERSION;
    return !pages_visit_rows(sample, NULL, is_foreign, NULL);
}

static bool insert_row(const FoundRow *row, void *database)
{
    const char *sql = insert_for(row);
    if (!sql)
        return true;
    g_autoptr(sqlite3_stmt) insert = NULL;
    sqlite3_prepare_v2(database, sql, -1, &insert, NULL);
    sqlite3_bind_int64(insert, 1, row->id);
    for (int i = 0; row->types[i]; i++) {
        const RowField *field = &row->fields[i];
        if (row->types[i] == 'i')
            sqlite3_bind_int64(insert, i + 2, field->integer);
        else if (row->types[i] == 't')
            sqlite3_bind_text(insert, i + 2, (const char *)field->bytes, (int)field->length, SQLITE_STATIC);
        else
            sqlite3_bind_blob(insert, i + 2, field->bytes, (int)field->length, SQLITE_STATIC);
    }
    return sqlite3_step(insert) == SQLITE_DONE;
}

// Copies a file to a new one with the same permissions, and returns the copy's bytes; or NULL, with `errno` set.
static GBytes *copy_file(const char *from, const char *to)
{
    struct stat status;
    int source = open(from, O_RDONLY | O_CLOEXEC);
    bool has_source = source >= 0 && fstat(source, &status) == 0;
    int copy = has_source ? open(to, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & ACCESSPERMS) : -1;
    ssize_t sent = copy >= 0 ? 1 : -1;
    while (sent > 0)
        sent = TEMP_FAILURE_RETRY(sendfile(copy, source, NULL, SAMPLE_BYTES));
    g_autoptr(GMappedFile) mapped = sent == 0 && fsync(copy) == 0 ? g_mapped_file_new_from_fd(copy, false, NULL) : NULL;
    int number = errno;
    if (copy >= 0 && !mapped)
        unlink(to);
    if (copy >= 0)
        close(copy);
    if (source >= 0)
        close(source);
    errno = number;
    return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

typedef struct {
    StoreFile *store;
    sqlite3 *damaged, *whole;
    char *suffix; // of the name under which the damaged file is kept
} Salvage;

// Each of the functions below that returns a text returns NULL, or why it failed.

static const char *gather_rows(Salvage *salvage)
{
    const char *location = sqlite3_db_filename(salvage->damaged, "main"); // the log is beside a link's target
    g_autofree char *kept = NULL;
    for (unsigned number = 1; !kept || g_file_test(kept, G_FILE_TEST_EXISTS); number++) {
        g_free(salvage->suffix);
        g_free(kept);
        salvage->suffix = number == 1 ? g_strdup(".damaged") : g_strdup_printf(".damaged-%u", number);
        kept = g_strconcat(salvage->store->base.location, salvage->suffix, NULL);
    }
    g_autofree char *log_name = g_strconcat(location, "-wal", NULL);
    g_autofree char *kept_log = g_strconcat(kept, "-wal", NULL);
    unlink(kept_log);
    g_autoptr(GBytes) log = copy_file(log_name, kept_log);
    g_autoptr(GBytes) file = log || errno == ENOENT ? copy_file(location, kept) : NULL;
    if (!file)
        return g_strerror(errno);
    if (log && g_bytes_get_size(log) == 0)
        unlink(kept_log);
    bool gathered = sqlite3_exec(salvage->whole, "BEGIN", NULL, NULL, NULL) == SQLITE_OK &&
                    pages_visit_rows(file, log, insert_row, salvage->whole) &&
                    sqlite3_exec(salvage->whole, "COMMIT", NULL, NULL, NULL) == SQLITE_OK;
    return gathered ? NULL : sqlite3_errstr(sqlite3_errcode(salvage->whole));
}

// The first step of the backup copies nothing. It keeps other writers out while the rows are gathered.
static const char *replace_contents(Salvage *salvage)
{
    sqlite3_db_config(salvage->damaged, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL); // the header may be past reading
    sqlite3_backup *backup = sqlite3_backup_init(salvage->damaged, "main", salvage->whole, "main");
    int status = backup ? sqlite3_backup_step(backup, 0) : sqlite3_errcode(salvage->damaged);
    const char *problem = status == SQLITE_OK ? gather_rows(salvage) : sqlite3_errstr(status);
    if (!problem && (status = sqlite3_backup_step(backup, -1)) != SQLITE_DONE)
        problem = sqlite3_errstr(status);
    sqlite3_backup_finish(backup);
    sqlite3_db_config(salvage->damaged, SQLITE_DBCONFIG_RESET_DATABASE, 0, NULL);
    if (!problem)
        format_start_log(salvage->damaged);
    return problem;
}

// Returns the first column of the first row, or -1.
static int64_t query(sqlite3 *database, const char *sql)
{
    g_autoptr(sqlite3_stmt) row = NULL;
    sqlite3_prepare_v2(database, sql, -1, &row, NULL);
    return sqlite3_step(row) == SQLITE_ROW ? sqlite3_column_int64(row, 0) : -1;
}

static const char *mend(StoreFile *store)
{
    g_autoptr(sqlite3) damaged = NULL;
    g_autoptr(sqlite3) whole = NULL;
    int status = database_connect(store->base.location, 0, &damaged);
    if (status != SQLITE_OK)
        return sqlite3_errstr(status);
    sqlite3_db_config(damaged, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (query(damaged, "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)") == 1)
        return NULL; // another process has mended it

    int64_t page_size = query(damaged, "PRAGMA page_size");
    g_autofree char *sizing = g_strdup_printf("PRAGMA page_size = %" PRId64, page_size);
    if (sqlite3_open("", &whole) != SQLITE_OK || sqlite3_exec(whole, sizing, NULL, NULL, NULL) != SQLITE_OK ||
        !format_add_tables(whole, 0))
        return sqlite3_errstr(sqlite3_errcode(whole));

    Salvage salvage = {store, damaged, whole, NULL};
    const char *problem = replace_contents(&salvage);
    if (!problem) {
        g_free(store->notice);
        store->notice = g_strdup_printf("the store %s was damaged; it keeps the entries that were whole (%" PRId64
                                        "), and the damaged file is now %s%s",
                                        store->base.name, query(whole, "SELECT count(*) FROM entries"),
                                        store->base.name, salvage.suffix);
    }
    g_free(salvage.suffix);
    return problem;
}

bool salvage(StoreFile *store, GError **error)
{
    int descriptor = open(store->base.location, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    // This lock, of which SQLite knows nothing, lets one process salvage at a time.
    bool is_ours = is_a_store(descriptor) && TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) == 0;
    const char *problem = is_ours ? mend(store) : NULL;
    close(descriptor);
    if (problem) {
        g_clear_error(error);
        g_set_error(error, ATONCE_ERROR, ERROR_SYSTEM, "the store %s is damaged, and cannot be mended here: %s",
                    store->base.name, problem);
    }
    return is_ours && !problem;
}
