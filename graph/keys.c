#include "graph/keys.h"

#include <string.h>

#include "graph/integer.h"

enum { FIRST_CAPACITY = 256, LAST_ID = (1 << KEY_BITS) - 1 };

// Only pairs are hash-consed: a node is its symbol paired with each field's key in turn.
typedef struct {
    Key right;
    uint32_t left; // the id of a pair, or one of the starts below
    uint32_t id;   // 0 in an empty slot
} Pair;

#define START_CONSTRUCTOR(symbol) (1U << 31 | (symbol))
#define START_INTEGER(negative) (1U << 30 | (negative))

// A node whose fields before `next` are folded into `left`.
typedef struct {
    Node *node;
    uint32_t next, size, left;
} Visit;

struct Keys {
    const Symbols *symbols;
    uint32_t *issued;
    uint64_t *work;
    uint64_t reach, left;
    Pair *pairs;
    size_t count, capacity;
    Visit *path;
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
    g_clear_pointer(&keys->path, g_free);
    keys->count = keys->capacity = keys->path_capacity = 0;
}

static uint32_t fresh_id(Keys *keys)
{
    return *keys->issued < LAST_ID ? ++*keys->issued : 0;
}

static Pair *slot_for(const Keys *keys, uint32_t left, Key right)
{
    uint64_t mixed = ((uint64_t)left * 0x9E3779B97F4A7C15U ^ right) * 0xD6E8FEB86659FD93U;
    for (size_t at = (size_t)(mixed ^ mixed >> 32);; at++) {
        Pair *pair = &keys->pairs[at & (keys->capacity - 1)];
        if (pair->id == 0 || (pair->left == left && pair->right == right))
            return pair;
    }
}

static void grow(Keys *keys)
{
    size_t capacity = MAX(2 * keys->capacity, FIRST_CAPACITY);
    Pair *pairs = g_try_new0(Pair, capacity);
    if (!pairs) {
        memset(keys->pairs, 0, keys->capacity * sizeof(Pair));
        keys->count = 0;
        return;
    }
    Pair *old = keys->pairs;
    size_t old_capacity = keys->capacity;
    keys->pairs = pairs;
    keys->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].id)
            *slot_for(keys, old[i].left, old[i].right) = old[i];
    }
    g_free(old);
}

// Returns 0 if `left` is 0, or no id is left.
static uint32_t pair_id(Keys *keys, uint32_t left, Key right)
{
    if (left == 0)
        return 0;
    if (2 * keys->count >= keys->capacity)
        grow(keys);
    Pair *pair = slot_for(keys, left, right);
    if (pair->id == 0) {
        *pair = (Pair){right, left, fresh_id(keys)};
        keys->count++;
    }
    return pair->id;
}

static uint32_t integer_id(Keys *keys, const Node *node)
{
    IntegerView view;
    mpz_srcptr number = integer_view(&view, value_of_node(node));
    uint32_t id = START_INTEGER(mpz_sgn(number) < 0);
    for (size_t i = 0; i < mpz_size(number); i++)
        id = pair_id(keys, id, mpz_getlimbn(number, (mp_size_t)i));
    return id;
}

// Starts on a constructor, or gives any other node its key. So too a constructor that is met again on a cycle.
static void enter(Keys *keys, Node *node, size_t *depth)
{
    ++*keys->work;
    node->closed = true;
    if (node_kind(node) != NODE_CONSTRUCTOR || node->visited || keys->left == 0) {
        node->key = node_kind(node) == NODE_BIGNUM ? integer_id(keys, node) : fresh_id(keys);
        return;
    }
    if (*depth == keys->path_capacity) {
        keys->path_capacity = MAX(2 * keys->path_capacity, FIRST_CAPACITY);
        keys->path = g_renew(Visit, keys->path, keys->path_capacity);
    }
    keys->left--;
    node->visited = true;
    keys->path[(*depth)++] = (Visit){node, 0, node_size(keys->symbols, node), START_CONSTRUCTOR(node_number(node))};
}

Key keys_of_node(Keys *keys, Node *node)
{
    size_t depth = 0;
    keys->left = keys->reach;
    enter(keys, node, &depth);
    while (depth > 0) {
        Visit *visit = &keys->path[depth - 1];
        if (*keys->issued == LAST_ID)
            visit->left = 0;
        if (visit->left == 0 || visit->next == visit->size) {
            visit->node->visited = false;
            if (!visit->node->key)
                visit->node->key = visit->left;
            depth--;
            continue;
        }
        Value field = value_resolve(visit->node->fields[visit->next]);
        if (value_is_node(field) && !value_node(field)->key) {
            enter(keys, value_node(field), &depth);
        } else {
            visit->left = pair_id(keys, visit->left, keys_of(keys, field));
            visit->next++;
        }
    }
    return (Key)node->key << TAG_BITS;
}
