// What a kind of store implements; private to this folder and those inside it. The methods do what the functions of
// the same names in store.h, notes.h and upkeep.h say.
#pragma once
#include "rules/store/notes.h"
#include "rules/store/row.h"
#include "rules/store/upkeep.h"

enum {
    CHECKSUM_BYTES = 8,
    USE_RESOLUTION = 3600, // seconds within which another use of an entry is not worth a write
    PAGE_ROWS = 2000,      // a page of `read_rows` ends after so many rows,
    PAGE_BYTES = 16 << 20, // or with the row that takes it past this size
};

// How far `read_rows` has come. It starts as zeros.
typedef struct {
    int table;
    int64_t after, last;
} RowCursor;

typedef struct {
    void (*close)(Store *store); // frees what `Store` itself does not hold

    // These five are optional.
    int (*version)(Store *store);
    char *(*take_notice)(Store *store);
    uint64_t (*mark)(Store *store);
    bool (*is_safe)(Store *store, uint64_t mark);
    void (*wait)(Store *store, uint64_t mark);

    // For a store that was opened for a run.
    GBytes *(*get)(Store *store, const EntryKey *key, GError **error);
    bool (*put)(Store *store, const EntryKey *key, GBytes *value, GError **error);
    bool (*next)(Store *store, const EntryKey *key, int64_t *found, GError **error);
    bool (*has_named)(Store *store, const EntryKey *key, bool *found, GError **error);
    bool (*swap)(Store *store, const EntryKey *key, uint32_t other, GError **error);
    bool (*read_label)(Store *store, EntryKey *key, GError **error);
    bool (*relabel)(Store *store, const EntryKey *key, GError **error);
    bool (*move)(Store *store, const EntryKey *old, const EntryKey *key, GError **error);
    bool (*get_notes)(Store *store, Digest topic, GBytes *item, GArray *found, GError **error);
    bool (*put_note)(Store *store, const EntryKey *owner, Digest topic, Note note, GError **error);

    // For one that was opened for upkeep.
    bool (*groups)(Store *store, GArray *groups, GError **error);
    bool (*prune)(Store *store, const StoreSelection *selection, bool only_count, uint64_t *count, GError **error);

    // Fills the empty `rows` with the next page, oldest first. It stays empty at the end.
    bool (*read_rows)(Store *store, RowCursor *cursor, GPtrArray *rows, GError **error);
    bool (*write_rows)(Store *store, const GPtrArray *rows, GError **error); // all of them or none
} StoreMethods;

struct Store {
    const StoreMethods *methods;
    char *name;     // as the user gave it, but for any password
    char *location; // the same for all that are open on one store
};

bool checksum_agrees(const void *checksum, size_t checksum_length, const void *value, size_t length);
int64_t seconds_now(void);
void store_report_damage(const Store *store, const EntryKey *key, GError **error);
