// The store: results and derived rules in one SQLite file, which several threads and processes may use at once.
// docs/store.md gives the format. It holds bytes under digests, and nothing in it is ever run as a program.
//
// What `store_put` has kept survives the process being killed. A failure leaves all that was there before.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

#define STORE_VERSION 1

#define ENTRY_KINDS(X)        \
    X(PURE, "pure")           \
    X(UNORDERED, "unordered") \
    X(RULES, "rules")

typedef enum {
#define X(name, text) ENTRY_##name,
    ENTRY_KINDS(X)
#undef X
        ENTRY_KIND_COUNT,
} EntryKind;

const char *entry_kind_name(EntryKind kind);
bool entry_kind_parse(const char *name, EntryKind *kind);

typedef struct {
    uint8_t bytes[32];
} Digest;

Digest digest_of(const void *bytes, size_t length); // SHA-256

typedef struct {
    EntryKind kind;
    const char *function;
    Digest code;         // of all that defines the function
    Digest arguments;    // for rules, of the strategy that derived them
    uint32_t occurrence; // how many equal unordered calls came before it in its run; otherwise 0
} EntryKey;

typedef struct Store Store;

typedef enum { STORE_EXISTING, STORE_CREATE } StoreOpening;

// Fails, and changes nothing, if the file is not a store or is of a later version.
Store *store_open(const char *path, StoreOpening opening, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

// Returns NULL if there is no such entry, or with an error if the store or the entry is damaged.
GBytes *store_get(Store *store, const EntryKey *key, GError **error);

// Replaces any entry with this key.
bool store_put(Store *store, const EntryKey *key, GBytes *value, GError **error);
