// A store's tables, and the way to them from those of an earlier format; private to this folder.
#pragma once
#include "rules/store/database.h"

#define APPLICATION_ID 1098149731 // "Atoc"

// Sets `error` to say that the file is not a store. Returns false.
bool format_refuse(const Store *store, GError **error);

// Makes a new connection ready for use, and sets the store's version. An empty database gets its tables. An earlier
// format is migrated if the store was opened with STORE_CREATE and can be written.
bool format_prepare(Store *store, GError **error);
