// The store as one SQLite file.
#pragma once
#include "rules/store/store.h"

void file_prepare_process(void); // once, before any is opened
Store *file_open(const char *path, StoreOpening opening, GError **error);
