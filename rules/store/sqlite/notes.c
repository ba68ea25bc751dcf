#include "rules/store/sqlite/database.h"
#include "rules/store/sqlite/methods.h"

enum { TOPIC = 3, ITEM, CHECKSUM }; // the parameters after the function and the code

typedef struct {
    const EntryKey *owner;
    Digest topic;
    Note note;
    GArray *found;
} NoteAccess;

static sqlite3_stmt *prepare_for(StoreFile *store, const char *sql, const NoteAccess *access)
{
    sqlite3_stmt *statement = database_prepare(store, sql);
    sqlite3_bind_blob(statement, TOPIC, &access->topic, sizeof access->topic, SQLITE_STATIC);
    size_t length = 0;
    const void *item = access->note.item ? g_bytes_get_data(access->note.item, &length) : NULL;
    sqlite3_bind_blob64(statement, ITEM, length > 0 ? item : "", length, SQLITE_STATIC);
    return statement;
}

static bool read_notes(StoreFile *store, void *data, GError **error)
{
    NoteAccess *access = data;
    g_array_set_size(access->found, 0);
    const char *sql = access->note.item ? "SELECT item, checksum, value FROM notes WHERE topic = ?3 AND item = ?4"
                                        : "SELECT item, checksum, value FROM notes WHERE topic = ?3 ORDER BY rowid";
    g_autoptr(Statement) row = prepare_for(store, sql, access);
    int status;
    while ((status = sqlite3_step(row)) == SQLITE_ROW) {
        Note note = {.value = database_column_value(row, 1)};
        if (note.value) {
            const void *item = sqlite3_column_blob(row, 0);
            note.item = g_bytes_new(item, sqlite3_column_bytes(row, 0));
            g_array_append_val(access->found, note);
        }
    }
    return status == SQLITE_DONE || database_fail(store, "read", error);
}

bool file_get_notes(Store *store, Digest topic, GBytes *item, GArray *found, GError **error)
{
    NoteAccess access = {.topic = topic, .note.item = item, .found = found};
    return database_do(store, read_notes, &access, error);
}

static bool write_note(StoreFile *store, void *data, GError **error)
{
    const NoteAccess *access = data;
    g_autoptr(Statement) insert = prepare_for(store, "REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?)", access);
    sqlite3_bind_text(insert, 1, access->owner->function, -1, SQLITE_STATIC);
    sqlite3_bind_blob(insert, 2, &access->owner->code, sizeof(Digest), SQLITE_STATIC);
    return (database_bind_value(insert, CHECKSUM, access->note.value) && sqlite3_step(insert) == SQLITE_DONE) ||
           database_fail(store, "write to", error);
}

bool file_put_note(Store *store, const EntryKey *owner, Digest topic, Note note, GError **error)
{
    return database_do(store, write_note, &(NoteAccess){owner, topic, note, NULL}, error);
}
