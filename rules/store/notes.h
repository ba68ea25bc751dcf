// Notes: what a store keeps beside its entries in order to find them. A topic has a value for each of its items.
// A note belongs to a function and a code, and is pruned with their last entry. Losing one may cost a call, but never
// changes an answer.
//
// The notes whose topic is their own code list the parts of that code, such as the helpers that ran, each with a
// digest. They decide which entries are stale: those with a part that a later note has changed. The part with the
// empty name holds the code that an entry of format 1 would have.
#pragma once
#include "rules/store/store.h"

typedef struct {
    GBytes *item, *value;
} Note;

// Returns an array of Note, oldest first, which the caller frees: all of the topic's, or if `item` is not NULL that
// one's. Damaged notes are left out.
GArray *notes_get(Store *store, Digest topic, GBytes *item, GError **error);

// Replaces any note with this topic and item. Of `owner`, the function and the code count.
bool notes_put(Store *store, const EntryKey *owner, Digest topic, Note note, GError **error);
