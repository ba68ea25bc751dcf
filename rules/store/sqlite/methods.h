// A file's StoreMethods; private to this folder.
#pragma once
#include "rules/store/backend.h"

GBytes *file_get(Store *store, const EntryKey *key, GError **error);
bool file_put(Store *store, const EntryKey *key, GBytes *value, GError **error);
bool file_next(Store *store, const EntryKey *key, int64_t *found, GError **error);
bool file_has_named(Store *store, const EntryKey *key, bool *found, GError **error);
bool file_swap(Store *store, const EntryKey *key, uint32_t other, GError **error);
bool file_read_label(Store *store, EntryKey *key, GError **error);
bool file_relabel(Store *store, const EntryKey *key, GError **error);
bool file_move(Store *store, const EntryKey *old, const EntryKey *key, GError **error);

bool file_get_notes(Store *store, Digest topic, GBytes *item, GArray *found, GError **error);
bool file_put_note(Store *store, const EntryKey *owner, Digest topic, Note note, GError **error);

bool file_groups(Store *store, GArray *groups, GError **error);
bool file_prune(Store *store, const StoreSelection *selection, bool only_count, uint64_t *count, GError **error);

bool file_read_rows(Store *store, RowCursor *cursor, GPtrArray *rows, GError **error);
bool file_write_rows(Store *store, const GPtrArray *rows, GError **error);
