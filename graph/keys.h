// Keys: one word for a closed graph, such that equal keys mean equal values. Taking a key never evaluates.
//
// A value that is no node is its own key. Constructors and numbers are hash-consed, so a rebuilt `x : xs` has the
// key of the first; anything else has a key of its own. A node remembers its key, which makes the cost amortised
// O(1). Unequal keys say nothing: a field may have been a thunk when one of them was taken.
#pragma once
#include "graph/node.h"

typedef uintptr_t Key;
typedef struct Keys Keys;

#define NO_KEY ((Key)0)

// `issued` counts the keys given to nodes of these symbols, by any table. Each node keyed is added to `work`.
Keys *keys_new(const Symbols *symbols, uint32_t *issued, uint64_t *work);
void keys_free(Keys *keys);

Key keys_of_node(Keys *keys, Node *node);

// The key of a resolved value, or NO_KEY if it has none yet.
static inline Key keys_known(Value value)
{
    return value_is_node(value) ? (Key)value_node(value)->key << TAG_BITS : value;
}

// Whether a resolved value is evaluated, and has its key.
static inline bool value_is_ripe(Value value)
{
    return keys_known(value) && value_is_evaluated(value);
}

// Marks the nodes that it keys as closed. Returns NO_KEY once all keys have been issued.
static inline Key keys_of(Keys *keys, Value value)
{
    value = value_resolve(value);
    return keys_known(value) ? keys_known(value) : keys_of_node(keys, value_node(value));
}

// The key of a node that has one, or of a constructor whose fields are all ripe, and so closed; otherwise NO_KEY.
Key keys_of_shallow(Keys *keys, Node *node);

// From now on, taking one key hash-conses this many nodes at most; those further down get keys of their own.
void keys_set_reach(Keys *keys, uint64_t nodes);

size_t keys_size(const Keys *keys);

// Frees the table's memory. Keys stay valid, but a graph keyed later gets another key than its equal did.
void keys_forget(Keys *keys);

// One round of a hash over keys. The high half of the result is the better.
static inline uint64_t keys_mix(uint64_t hash, Key key)
{
    hash = (hash ^ key) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

// The way back from keys to values, for listing and saving rules that hold keys alone. It is valid until the next key
// is taken. What has a key of its own, or has been forgotten, comes back as a record without fields. A node that
// comes back has its key.
typedef struct KeyValues KeyValues;
KeyValues *key_values_new(const Keys *keys);
void key_values_free(KeyValues *values);
Value key_values_get(const KeyValues *values, Key key);
