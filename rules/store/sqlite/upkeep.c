#include "rules/store/sqlite/database.h"
#include "rules/store/sqlite/methods.h"

// The notes that list the parts of a code (see rules/store/notes.h), and whether a later one has that part changed.
#define PARTS                                                                                                    \
    "WITH parts AS (SELECT function, code, item, value,"                                                         \
    " first_value(value) OVER (PARTITION BY function, item ORDER BY rowid DESC) AS latest"                       \
    " FROM notes WHERE topic = code),"                                                                           \
    " codes AS (SELECT function, code, max(value != latest AND item != x'') AS stale FROM parts GROUP BY 1, 2)," \
    " former AS (SELECT function, latest FROM parts WHERE item = x'' GROUP BY 1) "

// Every entry, and whether it is stale. A code without parts is compared as a whole: with the function's code in format
// 1 if that is noted, and otherwise with the code of the function's entry that was used last.
#define MARKED_ENTRIES                                                                                     \
    "(" PARTS "SELECT entries.rowid AS id, kind, function, used, length(value) AS bytes,"                  \
    " coalesce(codes.stale, code != former.latest, code != first_value(code) OVER"                         \
    " (PARTITION BY kind, function, codes.stale IS NULL ORDER BY used DESC, entries.rowid DESC)) AS stale" \
    " FROM entries LEFT JOIN codes USING (function, code) LEFT JOIN former USING (function))"

#define SELECTED                                                                                  \
    " FROM " MARKED_ENTRIES " WHERE (?1 IS NULL OR function GLOB ?1 OR function GLOB '*.' || ?1)" \
    " AND (?2 IS NULL OR kind = ?2) AND (?3 = 0 OR used < ?3) AND (stale OR NOT ?4)"

static bool read_groups(StoreFile *store, void *data, GError **error)
{
    GArray *groups = g_array_set_size(data, 0);
    g_autoptr(Statement) row =
        database_prepare(store, "SELECT function, kind, count(*), sum(stale), sum(bytes), max(used)"
                                " FROM " MARKED_ENTRIES " GROUP BY 1, 2 ORDER BY 1, 2");
    int status;
    while ((status = sqlite3_step(row)) == SQLITE_ROW) {
        StoreGroup group = {
            .function = g_strdup((const char *)sqlite3_column_text(row, 0)),
            .kind = g_strdup((const char *)sqlite3_column_text(row, 1)),
            .entries = sqlite3_column_int64(row, 2),
            .stale = sqlite3_column_int64(row, 3),
            .bytes = sqlite3_column_int64(row, 4),
            .used = sqlite3_column_int64(row, 5),
        };
        g_array_append_val(groups, group);
    }
    return status == SQLITE_DONE || database_fail(store, "read", error);
}

bool file_groups(Store *store, GArray *groups, GError **error)
{
    return database_do(store, read_groups, groups, error);
}

static sqlite3_stmt *prepare_for(StoreFile *store, const char *sql, const StoreSelection *selection)
{
    sqlite3_stmt *statement = database_prepare(store, sql);
    sqlite3_bind_text(statement, 1, selection->function, -1, SQLITE_STATIC);
    sqlite3_bind_text(statement, 2, selection->kind, -1, SQLITE_STATIC);
    sqlite3_bind_int64(statement, 3, selection->used_before);
    sqlite3_bind_int(statement, 4, selection->stale);
    return statement;
}

typedef struct {
    const StoreSelection *selection;
    uint64_t count;
} Pruning;

static bool count_selected(StoreFile *store, void *data, GError **error)
{
    Pruning *pruning = data;
    g_autoptr(Statement) row = prepare_for(store, "SELECT count(*)" SELECTED, pruning->selection);
    if (sqlite3_step(row) != SQLITE_ROW)
        return database_fail(store, "read", error);
    pruning->count = sqlite3_column_int64(row, 0);
    return true;
}

static bool remove_selected(StoreFile *store, void *data, GError **error)
{
    Pruning *pruning = data;
    g_autoptr(Statement) removal =
        prepare_for(store, "DELETE FROM entries WHERE rowid IN (SELECT id" SELECTED ")", pruning->selection);
    if (sqlite3_step(removal) != SQLITE_DONE)
        return database_fail(store, "prune", error);
    pruning->count += sqlite3_changes(store->database);
    return database_run(store, "DELETE FROM notes WHERE (function, code) NOT IN (SELECT function, code FROM entries);"
                               "VACUUM") ||
           database_fail(store, "shrink", error);
}

bool file_prune(Store *store, const StoreSelection *selection, bool only_count, uint64_t *count, GError **error)
{
    Pruning pruning = {selection, 0};
    bool done = database_do(store, only_count ? count_selected : remove_selected, &pruning, error);
    *count = pruning.count;
    return done;
}
