// Mends a store whose file is cut off or has damaged pages; private to this folder.
#pragma once
#include "rules/store/sqlite/database.h"

// Copies the file aside, replaces its contents by the rows that are whole, and leaves a notice. The store must be
// locked and not connected. `error` holds what showed the damage, and stays as it is if the file is not a store.
bool salvage(StoreFile *store, GError **error);
