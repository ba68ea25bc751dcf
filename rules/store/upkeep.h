// Looking into a store, trimming it, and copying it.
#pragma once
#include "rules/store/store.h"

// The entries of one function and kind.
typedef struct {
    char *function, *kind;
    uint64_t entries;
    uint64_t stale; // made by code that has since been used in another form
    uint64_t bytes; // of their values
    int64_t used;   // the latest use, in seconds since 1970
} StoreGroup;

// Returns an array of StoreGroup, by function and kind, which the caller frees. Fails if the store is damaged.
GArray *store_groups(Store *store, GError **error);

// Selects the entries that meet every condition given.
typedef struct {
    const char *function; // a name or a pattern with * and ?, with or without its module; or NULL
    const char *kind;     // or NULL
    int64_t used_before;  // in seconds since 1970, or 0
    bool stale;
} StoreSelection;

// Removes the selected entries and gives their space back to the disk; or if `only_count`, changes nothing.
bool store_prune(Store *store, const StoreSelection *selection, bool only_count, uint64_t *count, GError **error);

typedef struct {
    uint64_t copied, damaged; // entries; the damaged ones are left out
} StoreCopy;

// Copies all entries and notes, which replace those that `to` has under the same keys. After a failure some have been
// copied, and copying again does no harm.
bool store_copy(Store *from, Store *to, StoreCopy *counts, GError **error);
