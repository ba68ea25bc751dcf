// The store: results and derived rules in a SQLite file or on a PostgreSQL server, which several threads and processes
// may use at once. docs/store.md gives the format. It holds bytes under digests, and nothing in it is ever run as a
// program.
//
// What `store_put` has kept survives the process being killed, once `store_wait` has returned. A failure leaves all
// that was there before.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

#define STORE_VERSION 2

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

    // The entry is found by `arguments` and `occurrence` alone. The rest is then a label, for `store info` and `prune`.
    bool by_digest;
} EntryKey;

typedef struct Store Store;

typedef enum {
    STORE_CREATE,      // for a run; it also brings a file of an earlier format up to date
    STORE_EXISTING,    // for rules/store/upkeep.h only
    STORE_DESTINATION, // the same, but it is created or brought up to date
} StoreOpening;

// `place` is a path or a server's URL. Fails, and changes nothing, if what is there is not a store or is of a later
// version. A server that is away fails only upkeep: a run goes on with a local file, and gets a notice.
Store *store_open(const char *place, StoreOpening opening, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

const char *store_name(const Store *store); // for messages; it holds no password
int store_version(Store *store);            // of its format

// Any use of a store may find its file damaged and salvage it, or find its server gone. This returns, once, a message
// about that for the user, which the caller frees; or NULL.
char *store_take_notice(Store *store);

// A server gets writes in the background, in their order. A mark stands for the entries that have been put so far, and
// `store_wait` returns when those are safe. Closing a store waits for everything. A file never needs waiting for.
#define STORE_EVERYTHING UINT64_MAX // a mark for all the writes so far, of notes too
uint64_t store_mark(Store *store);
bool store_is_safe(Store *store, uint64_t mark); // whether `store_wait` would return at once
void store_wait(Store *store, uint64_t mark);

// Returns NULL if there is no such entry, or with an error if the store or the entry is damaged.
GBytes *store_get(Store *store, const EntryKey *key, GError **error);

// Replaces any entry with this key.
bool store_put(Store *store, const EntryKey *key, GBytes *value, GError **error);

// Sets `*found` to the lowest occurrence from the key's on that has an entry, or to -1.
bool store_next(Store *store, const EntryKey *key, int64_t *found, GError **error);

// Sets `*found` to whether the key's function has an entry of its kind that is not found by digest.
bool store_has_named(Store *store, const EntryKey *key, bool *found, GError **error);

// The rest is for entries that are found by digest. None minds if an entry is missing.

// Exchanges the occurrences of the key's entry and of the equal one with the occurrence `other`.
bool store_swap(Store *store, const EntryKey *key, uint32_t other, GError **error);

// Sets the key's code to the entry's.
bool store_read_label(Store *store, EntryKey *key, GError **error);

// Gives the entry the key's function and code.
bool store_relabel(Store *store, const EntryKey *key, GError **error);

// Gives the entry of `old` this key.
bool store_move(Store *store, const EntryKey *old, const EntryKey *key, GError **error);
