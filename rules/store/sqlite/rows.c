// Whole rows, read a page at a time and written many at once.
#include <string.h>

#include "rules/store/sqlite/database.h"
#include "rules/store/sqlite/methods.h"

// The columns of what is read, and from 1 on the parameters of what is written.
enum { ID, KIND, FUNCTION, CODE, ARGUMENTS, OCCURRENCE, BY_DIGEST, USED, ITEM, CHECKSUM };
enum { ENTRIES, NOTES, TABLE_COUNT };

#define PAGE " WHERE rowid > ? ORDER BY rowid LIMIT ?"
#define SELECT_ENTRIES(by_digest)                                           \
    "SELECT rowid, kind, function, code, arguments, occurrence, " by_digest \
    ", used, NULL, checksum, value FROM entries" PAGE

typedef struct {
    RowCursor start, end;
    GPtrArray *rows;
} Paging;

static bool read_digest(sqlite3_stmt *found, int column, Digest *digest)
{
    const void *bytes = sqlite3_column_blob(found, column);
    bool fits = sqlite3_column_bytes(found, column) == sizeof *digest;
    if (fits)
        memcpy(digest, bytes, sizeof *digest);
    return fits;
}

static Row *read_row(sqlite3_stmt *found, bool is_note)
{
    const char *kind = (const char *)sqlite3_column_text(found, KIND);
    const void *item_bytes = sqlite3_column_blob(found, ITEM);
    g_autoptr(GBytes) item = is_note ? g_bytes_new(item_bytes, sqlite3_column_bytes(found, ITEM)) : NULL;
    g_autoptr(GBytes) value = database_column_value(found, CHECKSUM);
    EntryKey key = {
        .function = (const char *)sqlite3_column_text(found, FUNCTION),
        .occurrence = sqlite3_column_int64(found, OCCURRENCE),
        .by_digest = sqlite3_column_int(found, BY_DIGEST),
    };
    bool is_whole = value && key.function && kind && entry_kind_parse(kind, &key.kind) &&
                    read_digest(found, CODE, &key.code) && read_digest(found, ARGUMENTS, &key.arguments);
    return row_new((Row){key, item, is_whole ? value : NULL, !is_whole, sqlite3_column_int64(found, USED)});
}

static const char *select_for(const StoreFile *store, int table)
{
    if (table == NOTES)
        return "SELECT rowid, 'pure', function, code, topic, 0, 0, 0, item, checksum, value FROM notes" PAGE;
    return store->version == 1 ? SELECT_ENTRIES("0") : SELECT_ENTRIES("by_digest");
}

static bool read_page(StoreFile *store, void *data, GError **error)
{
    Paging *paging = data;
    g_ptr_array_set_size(paging->rows, 0);
    for (paging->end = paging->start; paging->end.table < TABLE_COUNT;) {
        g_autoptr(Statement) found = database_prepare(store, select_for(store, paging->end.table));
        sqlite3_bind_int64(found, 1, paging->end.after);
        sqlite3_bind_int(found, 2, PAGE_ROWS);
        int status = SQLITE_ROW;
        for (size_t bytes = 0; bytes < PAGE_BYTES && (status = sqlite3_step(found)) == SQLITE_ROW;) {
            Row *row = read_row(found, paging->end.table == NOTES);
            g_ptr_array_add(paging->rows, row);
            bytes += row_size(row);
            paging->end.after = sqlite3_column_int64(found, ID);
        }
        if (status != SQLITE_ROW && status != SQLITE_DONE)
            return database_fail(store, "read", error);
        if (paging->rows->len > 0)
            break;
        paging->end = (RowCursor){.table = paging->end.table + 1};
    }
    return true;
}

bool file_read_rows(Store *store, RowCursor *cursor, GPtrArray *rows, GError **error)
{
    Paging paging = {*cursor, *cursor, rows};
    bool read = database_do(store, read_page, &paging, error);
    *cursor = paging.end;
    return read;
}

static const char *statement_for(const Row *row)
{
    if (row->item)
        return "REPLACE INTO notes VALUES (?2, ?3, ?4, ?8, ?9, ?10)";
    if (row->value)
        return "REPLACE INTO entries VALUES (?1, ?2, ?3, ?4, ?5, ?7, ?9, ?10, ?6)";
    return row->key.by_digest ? "DELETE FROM entries WHERE arguments = ?4 AND occurrence = ?5 AND by_digest"
                              : "DELETE FROM entries WHERE kind = ?1 AND function = ?2 AND code = ?3"
                                " AND arguments = ?4 AND occurrence = ?5";
}

static bool write_row(StoreFile *store, const Row *row)
{
    g_autoptr(Statement) write = database_prepare(store, statement_for(row));
    sqlite3_bind_text(write, KIND, entry_kind_name(row->key.kind), -1, SQLITE_STATIC);
    sqlite3_bind_text(write, FUNCTION, row->key.function, -1, SQLITE_STATIC);
    sqlite3_bind_blob(write, CODE, &row->key.code, sizeof(Digest), SQLITE_STATIC);
    sqlite3_bind_blob(write, ARGUMENTS, &row->key.arguments, sizeof(Digest), SQLITE_STATIC);
    sqlite3_bind_int64(write, OCCURRENCE, row->key.occurrence);
    sqlite3_bind_int(write, BY_DIGEST, row->key.by_digest);
    sqlite3_bind_int64(write, USED, row->used);
    size_t length = 0;
    const void *item = row->item ? g_bytes_get_data(row->item, &length) : NULL;
    sqlite3_bind_blob64(write, ITEM, length > 0 ? item : "", length, SQLITE_STATIC);
    return (!row->value || database_bind_value(write, CHECKSUM, row->value)) && sqlite3_step(write) == SQLITE_DONE;
}

static bool write_all(StoreFile *store, void *data, GError **error)
{
    const GPtrArray *rows = data;
    bool written = database_run(store, "BEGIN IMMEDIATE");
    for (guint i = 0; written && i < rows->len; i++)
        written = write_row(store, rows->pdata[i]);
    return (written && database_run(store, "COMMIT")) || database_fail(store, "write to", error);
}

bool file_write_rows(Store *store, const GPtrArray *rows, GError **error)
{
    return database_do(store, write_all, (void *)rows, error);
}
