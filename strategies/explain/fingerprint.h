// Hashes of graphs as they stand, for telling how often equal arguments occur. Taking one evaluates nothing.
//
// Unlike a key (graph/keys.h), a fingerprint is the same for two thunks that make the same call and for two arrays with
// the same elements, and two that are equal only make it very likely that their graphs are.
#pragma once
#include "graph/node.h"

typedef struct {
    uint64_t content;
    uint64_t with_array_identity; // as `content`, but an array equals only itself
} Fingerprint;

// Remembers the nodes that it has seen, which must stay alive and unchanged until it is freed or has forgotten them.
typedef struct Fingerprinter Fingerprinter;

// Called for a field of a constructor that holds a thunk.
typedef void LazyFieldSeen(void *data, const Symbol *constructor, uint32_t field);

// `seen` may be NULL.
Fingerprinter *fingerprinter_new(const Symbols *symbols, LazyFieldSeen *seen, void *data);
void fingerprinter_free(Fingerprinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fingerprinter, fingerprinter_free)

// Forgets the nodes seen so far. From now on it reads this many fields; a node past those equals only itself.
void fingerprinter_restart(Fingerprinter *printer, size_t fields);

Fingerprint fingerprint_of(Fingerprinter *printer, Value value);

static inline uint64_t fingerprint_mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more ^ hash >> 29) * 0x9E3779B97F4A7C15U + more;
    return (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
}
