// An entry or a note on its way into a store, or from one to another. Rows do not change, so threads may share them.
#pragma once
#include "rules/store/store.h"

typedef struct {
    EntryKey key;    // a note has its owner's function and code, and its topic as `arguments`
    GBytes *item;    // a note's; NULL for an entry
    GBytes *value;   // NULL if it is damaged, or if the row stands for an entry's removal
    bool is_damaged; // its checksum did not agree
    int64_t used;    // in seconds since 1970
} Row;

// Copies the function's name, and takes references to the bytes.
Row *row_new(Row fields);
Row *row_ref(Row *row);
void row_unref(Row *row); // takes NULL too
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_unref)

GPtrArray *rows_new(void);       // an array that owns its rows
size_t row_size(const Row *row); // about what it takes in memory
