#include "frontends/prolog/runtime/variants.h"

#include <string.h>

#include "graph/integer.h"
#include "graph/keys.h"

enum { FIRST_CAPACITY = 256, LAST_KEY = (1 << KEY_BITS) - 1 };
enum { NOTE_CANONICAL, NOTE_WITNESS, NOTE_BOUND, NOTE_WORDS };

struct Variants {
    Value *slots; // open addressing
    uint32_t *hashes;
    size_t count, capacity;
    Values notes;       // indexed by a node's key; each note holds what that node remembers
    uint32_t forgotten; // keys up to this one are stale
};

Variants *variants_new(void)
{
    return heap_allocate(sizeof(Variants));
}

void variants_forget(Variants *variants)
{
    *variants = (Variants){.forgotten = variants->forgotten + (uint32_t)(variants->notes.count / NOTE_WORDS)};
}

static Value *note_of(const Variants *variants, const Node *node)
{
    uint32_t key = node->key;
    return key > variants->forgotten ? variants->notes.items + (size_t)(key - variants->forgotten - 1) * NOTE_WORDS
                                     : NULL;
}

// Returns NULL if no key is left.
static Value *add_note(Variants *variants, Node *node)
{
    size_t key = variants->forgotten + variants->notes.count / NOTE_WORDS + 1;
    if (key > LAST_KEY)
        return NULL;
    for (int i = 0; i < NOTE_WORDS; i++)
        values_push(&variants->notes, NO_VALUE);
    node->key = key;
    return note_of(variants, node);
}

void variants_note(Variants *variants, Node *node, Value canonical, Value witness)
{
    if (!witness) {
        node->key = value_node(canonical)->key;
        node->closed = true;
        return;
    }
    Value *note = note_of(variants, node);
    if (!note && !(note = add_note(variants, node)))
        return;
    note[NOTE_CANONICAL] = canonical;
    note[NOTE_WITNESS] = witness;
    note[NOTE_BOUND] = value_node(witness)->fields[VARIABLE_BOUND];
    value_node(witness)->closed = true; // keeps it on the trail
}

Value variants_recall(const Variants *variants, const Node *node, Value *witness)
{
    const Value *note = note_of(variants, node);
    if (!note || (note[NOTE_WITNESS] && value_node(note[NOTE_WITNESS])->fields[VARIABLE_BOUND] != note[NOTE_BOUND]))
        return NO_VALUE;
    *witness = note[NOTE_WITNESS];
    return note[NOTE_CANONICAL];
}

static void grow(Variants *variants)
{
    size_t capacity = MAX(4 * variants->capacity, FIRST_CAPACITY);
    Value *slots = heap_allocate(capacity * sizeof(Value));
    uint32_t *hashes = heap_allocate_data(capacity * sizeof(uint32_t));
    for (size_t i = 0; i < variants->capacity; i++) {
        if (!variants->slots[i])
            continue;
        size_t at = variants->hashes[i] & (capacity - 1);
        while (slots[at])
            at = (at + 1) & (capacity - 1);
        slots[at] = variants->slots[i];
        hashes[at] = variants->hashes[i];
    }
    variants->slots = slots;
    variants->hashes = hashes;
    variants->capacity = capacity;
}

static uint32_t hash_of(const Node *node, uint32_t arity, const Value *fields)
{
    uint64_t hash = keys_mix(0, node->head);
    for (uint32_t i = 0; i < arity; i++)
        hash = keys_mix(hash, fields[i]);
    if (node_kind(node) == NODE_BIGNUM) {
        IntegerView view;
        mpz_srcptr number = integer_view(&view, value_of_node(node));
        hash = keys_mix(hash, mpz_fdiv_ui(number, UINT32_MAX - 4)); // the modulus is a prime
    }
    return (uint32_t)(keys_mix(hash, 0) >> 32);
}

static bool is_equal(const Node *canonical, const Node *node, uint32_t arity, const Value *fields)
{
    if (node_kind(node) == NODE_BIGNUM)
        return node_kind(canonical) == NODE_BIGNUM &&
               integer_compare(value_of_node(canonical), value_of_node(node)) == 0;
    return canonical->head == node->head && memcmp(canonical->fields, fields, arity * sizeof(Value)) == 0;
}

Value variants_intern(Variants *variants, Node *node, uint32_t arity, const Value *fields)
{
    if (3 * variants->count >= 2 * variants->capacity)
        grow(variants);
    uint32_t hash = hash_of(node, arity, fields);
    size_t at = hash & (variants->capacity - 1);
    for (; variants->slots[at]; at = (at + 1) & (variants->capacity - 1)) {
        if (variants->hashes[at] == hash && is_equal(value_node(variants->slots[at]), node, arity, fields))
            return variants->slots[at];
    }

    bool is_ground = true;
    bool is_own = true; // the node has these very fields, so it can serve
    for (uint32_t i = 0; i < arity; i++) {
        is_ground &= value_is_node(fields[i]) ? value_node(fields[i])->closed : !value_is_handle(fields[i]);
        is_own &= node->fields[i] == fields[i];
    }
    if (!is_own) {
        node = node_new(NODE_CONSTRUCTOR, node_number(node), arity);
        memcpy(node->fields, fields, arity * sizeof(Value));
    }
    if (is_ground) {
        Value *note = add_note(variants, node);
        if (!note)
            return NO_VALUE;
        note[NOTE_CANONICAL] = value_of_node(node);
        node->closed = true;
    }
    variants->count++;
    variants->hashes[at] = hash;
    return variants->slots[at] = value_of_node(node);
}
