#include "graph/keys.h"

#include <string.h>

#include "graph/real.h"

enum { FIRST_CAPACITY = 256, LAST_ID = (1 << KEY_BITS) - 1, MOST_REBUILT_FIELDS = 64 };

// Only pairs are hash-consed: a node is its symbol paired with each field's key in turn, or with two at a time where
// both fit half a word.
typedef struct {
    uint64_t right;
    uint32_t left; // the id of a pair, or one of the starts below
    uint32_t id : KEY_BITS;
    uint32_t is_double : 1; // `right` holds two keys
} Pair;

#define START_CONSTRUCTOR(symbol) (1U << 31 | (symbol))
#define START_INTEGER(negative) (1U << 30 | (negative))
#define START_REAL(kind) (1U << 30 | 2 | (kind))

// A node whose fields before `next` have their keys.
typedef struct {
    Node *node;
    uint32_t next, size;
} KeyVisit;

struct Keys {
    const Symbols *symbols;
    uint32_t *issued;
    uint64_t *work;
    uint64_t reach, left;
    Pair *pairs; // in the order of their ids, so each comes after its parts
    size_t count, capacity;

    // Open addressing, with two slots for each pair that there is room for. A slot holds one more than a pair's index
    // in the bits that index the slots, and the rest of its hash in the others.
    uint32_t *slots;
    KeyVisit *path;
    size_t path_capacity;
};

Keys *keys_new(const Symbols *symbols, uint32_t *issued, uint64_t *work)
{
    Keys *keys = g_new0(Keys, 1);
    keys->symbols = symbols;
    keys->issued = issued;
    keys->work = work;
    keys->reach = UINT64_MAX;
    return keys;
}

void keys_free(Keys *keys)
{
    keys_forget(keys);
    g_free(keys);
}

void keys_set_reach(Keys *keys, uint64_t nodes)
{
    keys->reach = nodes;
}

size_t keys_size(const Keys *keys)
{
    return keys->count;
}

void keys_forget(Keys *keys)
{
    g_clear_pointer(&keys->pairs, g_free);
    g_clear_pointer(&keys->slots, g_free);
    g_clear_pointer(&keys->path, g_free);
    keys->count = keys->capacity = keys->path_capacity = 0;
}

static uint32_t fresh_id(Keys *keys)
{
    return *keys->issued < LAST_ID ? ++*keys->issued : 0;
}

static inline uint32_t hash_of(uint32_t left, uint64_t right)
{
    return (uint32_t)(keys_mix(keys_mix(left, 0), right) >> 32);
}

static inline uint32_t slot_mask(const Keys *keys)
{
    return (uint32_t)(2 * keys->capacity - 1);
}

// If the system has no room for more pairs, those that are there are forgotten.
static void grow(Keys *keys)
{
    size_t capacity = MAX(2 * keys->capacity, FIRST_CAPACITY);
    Pair *pairs = g_try_renew(Pair, keys->pairs, capacity);
    keys->pairs = pairs ? pairs : keys->pairs;
    uint32_t *slots = pairs ? g_try_new0(uint32_t, 2 * capacity) : NULL;
    if (!slots) {
        memset(keys->slots, 0, 2 * keys->capacity * sizeof(uint32_t));
        keys->count = 0;
        return;
    }
    heap_prefer_huge_pages(slots, 2 * capacity * sizeof(uint32_t));
    g_free(keys->slots);
    keys->slots = slots;
    keys->capacity = capacity;
    uint32_t mask = slot_mask(keys);
    for (uint32_t i = 0; i < keys->count; i++) {
        uint32_t hash = hash_of(pairs[i].left, pairs[i].right);
        uint32_t at = hash & mask;
        while (slots[at])
            at = (at + 1) & mask;
        slots[at] = (hash & ~mask) | (i + 1);
    }
}

// Finds or adds a pair, and returns its id. Returns 0 if `left` is 0, or if the ids have run out.
static inline uint32_t pair_id(Keys *keys, uint32_t left, uint64_t right, bool is_double)
{
    if (left == 0)
        return 0;
    if (keys->count == keys->capacity)
        grow(keys);
    uint32_t hash = hash_of(left, right);
    uint32_t mask = slot_mask(keys);
    uint32_t at = hash & mask;
    for (; keys->slots[at]; at = (at + 1) & mask) {
        uint32_t index = (keys->slots[at] ^ (hash & ~mask)) - 1;
        const Pair *pair = index < mask ? &keys->pairs[index] : NULL;
        if (pair && pair->left == left && pair->right == right && pair->is_double == is_double)
            return pair->id;
    }
    uint32_t id = fresh_id(keys);
    if (id) {
        keys->pairs[keys->count++] = (Pair){right, left, id, is_double};
        keys->slots[at] = (hash & ~mask) | (uint32_t)keys->count;
    }
    return id;
}

static uint32_t number_id(Keys *keys, const Node *node)
{
    if (node_kind(node) == NODE_REAL)
        return pair_id(keys, START_REAL(node_number(node)), real_bits(value_of_node(node)), false);
    IntegerView view;
    mpz_srcptr number = integer_view(&view, value_of_node(node));
    uint32_t id = START_INTEGER(mpz_sgn(number) < 0);
    for (size_t i = 0; i < mpz_size(number); i++)
        id = pair_id(keys, id, mpz_getlimbn(number, (mp_size_t)i), false);
    return id;
}

// Hash-conses a constructor. Each of its fields has a key already, unless the keys have run out; then it returns 0.
static uint32_t constructor_id(Keys *keys, const Node *node, uint32_t size)
{
    uint32_t id = START_CONSTRUCTOR(node_number(node));
    for (uint32_t i = 0; i < size; i++) {
        uint64_t key = keys_known(value_resolve(node->fields[i]));
        uint64_t next = i + 1 < size ? keys_known(value_resolve(node->fields[i + 1])) : NO_KEY;
        bool is_double = next && (key | next) <= UINT32_MAX;
        id = key ? pair_id(keys, id, is_double ? key | next << 32 : key, is_double) : 0;
        i += is_double;
    }
    return id;
}

// A cell of a list or a pair is the commonest node by far, and mostly needs one look-up.
static Key key_of_two_fields(Keys *keys, Node *node)
{
    Value first = value_resolve(node->fields[0]);
    Value second = value_resolve(node->fields[1]);
    if (!value_is_ripe(first) || !value_is_ripe(second))
        return NO_KEY;
    uint64_t left = keys_known(first);
    uint64_t right = keys_known(second);
    ++*keys->work;
    node->closed = true;
    node->key = (left | right) <= UINT32_MAX
                    ? pair_id(keys, START_CONSTRUCTOR(node_number(node)), left | right << 32, true)
                    : constructor_id(keys, node, 2);
    return (Key)node->key << TAG_BITS;
}

Key keys_of_shallow(Keys *keys, Node *node)
{
    if (node->key || node_kind(node) != NODE_CONSTRUCTOR)
        return (Key)node->key << TAG_BITS;
    uint32_t size = symbols_get(keys->symbols, node_number(node))->arity;
    if (size == 2)
        return key_of_two_fields(keys, node);
    for (uint32_t i = 0; i < size; i++) {
        if (!value_is_ripe(value_resolve(node->fields[i])))
            return NO_KEY;
    }
    ++*keys->work;
    node->closed = true;
    node->key = constructor_id(keys, node, size);
    return (Key)node->key << TAG_BITS;
}

// Begins to visit a constructor's fields. Any other node gets its key at once, and so does a constructor that is met
// again on a cycle or lies beyond the reach.
static void enter(Keys *keys, Node *node, size_t *depth)
{
    ++*keys->work;
    node->closed = true;
    if (node_kind(node) != NODE_CONSTRUCTOR || node->visited || keys->left == 0) {
        node->key = value_is_number(value_of_node(node)) ? number_id(keys, node) : fresh_id(keys);
        return;
    }
    if (*depth == keys->path_capacity) {
        keys->path_capacity = MAX(2 * keys->path_capacity, FIRST_CAPACITY);
        keys->path = g_renew(KeyVisit, keys->path, keys->path_capacity);
    }
    keys->left--;
    node->visited = true;
    keys->path[(*depth)++] = (KeyVisit){node, 0, node_size(keys->symbols, node)};
}

Key keys_of_node(Keys *keys, Node *node)
{
    size_t depth = 0;
    keys->left = keys->reach;
    enter(keys, node, &depth);
    while (depth > 0) {
        KeyVisit *visit = &keys->path[depth - 1];
        if (visit->next == visit->size) {
            visit->node->visited = false;
            if (!visit->node->key)
                visit->node->key = constructor_id(keys, visit->node, visit->size);
            depth--;
            continue;
        }
        Value field = value_resolve(visit->node->fields[visit->next++]);
        if (!keys_known(field) && *keys->issued < LAST_ID)
            enter(keys, value_node(field), &depth);
    }
    return (Key)node->key << TAG_BITS;
}

struct KeyValues {
    const Symbols *symbols;
    GArray *pairs;
    Value *built; // for each pair that completes a constructor
};

static gint by_id(gconstpointer first, gconstpointer second)
{
    return (((const Pair *)first)->id > ((const Pair *)second)->id) -
           (((const Pair *)first)->id < ((const Pair *)second)->id);
}

static bool find_pair(const KeyValues *values, uint32_t id, guint *index)
{
    return g_array_binary_search(values->pairs, &(Pair){.id = id}, by_id, index);
}

// Collects the right halves from the pair at `index` leftwards, `most` at the most. Returns the start that they follow,
// or 0 if that was not reached.
static uint32_t unfold(const KeyValues *values, guint index, GArray *rights, guint most)
{
    const Pair *pair;
    do {
        pair = &g_array_index(values->pairs, Pair, index);
        if (pair->is_double)
            g_array_append_vals(rights, &(Key){pair->right >> 32}, 1);
        g_array_append_vals(rights, &(Key){pair->is_double ? (uint32_t)pair->right : pair->right}, 1);
    } while (pair->left <= LAST_ID && rights->len < most && find_pair(values, pair->left, &index));
    return pair->left > LAST_ID ? pair->left : 0;
}

static Value number_at(const KeyValues *values, guint index)
{
    g_autoptr(GArray) limbs = g_array_new(FALSE, FALSE, sizeof(Key));
    uint32_t start = unfold(values, index, limbs, G_MAXUINT);
    if (start == START_REAL(REAL_DOUBLE) || start == START_REAL(REAL_FLOAT))
        return real_of_bits(start == START_REAL(REAL_FLOAT) ? REAL_FLOAT : REAL_DOUBLE, g_array_index(limbs, Key, 0));
    if (start != START_INTEGER(0) && start != START_INTEGER(1))
        return NO_VALUE;
    mpz_t number;
    mpz_init(number);
    mpz_import(number, limbs->len, 1, sizeof(Key), 0, 0, limbs->data);
    if (start == START_INTEGER(1))
        mpz_neg(number, number);
    Value value = integer_of_mpz(number);
    mpz_clear(number);
    return value;
}

Value key_values_get(const KeyValues *values, Key key)
{
    if (!value_is_node(key))
        return key;
    Value value = NO_VALUE;
    guint index;
    if (find_pair(values, (uint32_t)(key >> TAG_BITS), &index))
        value = values->built[index] ? values->built[index] : number_at(values, index);
    value = value ? value : value_of_record(record_new(sizeof(Record)));
    if (value_is_node(value))
        value_node(value)->key = (uint32_t)(key >> TAG_BITS);
    return value;
}

static Value constructor_at(const KeyValues *values, guint index)
{
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(Key));
    uint32_t start = unfold(values, index, fields, MOST_REBUILT_FIELDS);
    const Symbol *symbol =
        start & START_CONSTRUCTOR(0) ? symbols_get(values->symbols, start - START_CONSTRUCTOR(0)) : NULL;
    if (!symbol || symbol->arity != fields->len)
        return NO_VALUE;
    Node *node = node_new(NODE_CONSTRUCTOR, symbol->id, symbol->arity);
    node->closed = true;
    for (guint i = 0; i < fields->len; i++)
        node->fields[i] = key_values_get(values, g_array_index(fields, Key, fields->len - 1 - i));
    return value_of_node(node);
}

KeyValues *key_values_new(const Keys *keys)
{
    KeyValues *values = heap_allocate_root(sizeof *values);
    values->symbols = keys->symbols;
    values->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
    g_array_append_vals(values->pairs, keys->pairs, (guint)keys->count);
    values->built = heap_allocate((values->pairs->len + 1) * sizeof(Value));
    for (guint i = 0; i < values->pairs->len; i++)
        values->built[i] = constructor_at(values, i);
    return values;
}

void key_values_free(KeyValues *values)
{
    g_array_unref(values->pairs);
    heap_free_root(values);
}
