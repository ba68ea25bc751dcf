// A store's tables, and the way to them from those of an earlier format; private to this folder.
#pragma once
#include "rules/store/sqlite/database.h"

#define APPLICATION_ID 1098149731 // "Atoc"
#define ENTRY_COLUMNS "kind, function, code, arguments, occurrence, used, checksum, value, by_digest"
#define NOTE_COLUMNS "function, code, topic, item, checksum, value"

// These two return false with the connection's error set.
bool format_add_tables(sqlite3 *database, int version); // brings one of that version to the latest
bool format_start_log(sqlite3 *database);

// Sets `error` to say that the file is not a store. Returns false.
bool format_refuse(const StoreFile *store, GError **error);

// Makes a new connection ready for use, and sets the store's version. An empty database gets its tables. An earlier
// format is migrated if the store was not opened with STORE_EXISTING, and can be written.
bool format_prepare(StoreFile *store, GError **error);
