#include "rules/store/postgres/cache.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 128 << 20, GROUP_BYTES = 150 };

struct Cache {
    GHashTable *groups; // by their addresses
    size_t bytes;       // of their rows
    GArray *census;     // of uint64_t, in order
    uint64_t counted;   // the census has every prefix below this one
    bool is_counted;    // the census is complete
};

static uint64_t prefix_of(const void *address)
{
    uint64_t prefix;
    memcpy(&prefix, address, sizeof prefix);
    return GUINT64_FROM_BE(prefix);
}

static guint hash_address(const void *address)
{
    return (guint)prefix_of(address);
}

static gboolean addresses_are_equal(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(Digest)) == 0;
}

static void group_free(void *data)
{
    Group *group = data;
    g_array_unref(group->rows);
    g_free(group);
}

Cache *cache_new(void)
{
    Cache *cache = g_new0(Cache, 1);
    cache->groups = g_hash_table_new_full(hash_address, addresses_are_equal, NULL, group_free);
    cache->census = g_array_new(false, false, sizeof(uint64_t));
    return cache;
}

static int compare_prefixes(const void *left, const void *right)
{
    return (*(const uint64_t *)left > *(const uint64_t *)right) - (*(const uint64_t *)left < *(const uint64_t *)right);
}

static bool is_absent(const Cache *cache, const Digest *address)
{
    uint64_t prefix = prefix_of(address);
    return (cache->is_counted || prefix < cache->counted) &&
           !g_array_binary_search(cache->census, &prefix, compare_prefixes, NULL);
}

Group *cache_group(Cache *cache, Digest address)
{
    Group *group = g_hash_table_lookup(cache->groups, &address);
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){address, g_array_new(false, false, sizeof(Cached)), .is_whole = is_absent(cache, &address)};
        g_hash_table_insert(cache->groups, &group->address, group);
    }
    return group;
}

static int compare_row(const Row *row, uint32_t occurrence, GBytes *item)
{
    if (row->item && item)
        return g_bytes_compare(row->item, item);
    return (row->key.occurrence > occurrence) - (row->key.occurrence < occurrence);
}

guint group_search(const Group *group, uint32_t occurrence, GBytes *item)
{
    guint low = 0, high = group->rows->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare_row(g_array_index(group->rows, Cached, middle).row, occurrence, item) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Cached *group_find(const Group *group, uint32_t occurrence, GBytes *item)
{
    guint index = group_search(group, occurrence, item);
    Cached *cached = index < group->rows->len ? &g_array_index(group->rows, Cached, index) : NULL;
    return cached && compare_row(cached->row, occurrence, item) == 0 ? cached : NULL;
}

static void release(Cache *cache, Row *row)
{
    cache->bytes -= row_size(row);
    row_unref(row);
}

void cache_put(Cache *cache, Group *group, Row *row, int64_t order)
{
    Cached *old = group_find(group, row->key.occurrence, row->item);
    if (old && old->order > order)
        return;
    Cached cached = {row_ref(row), order, row->used};
    cache->bytes += row_size(row);
    if (old) {
        release(cache, old->row);
        *old = cached;
    } else {
        g_array_insert_val(group->rows, group_search(group, row->key.occurrence, row->item), cached);
    }
}

static void keep_only_unsent(Cache *cache, Group *group, uint64_t arrived)
{
    guint kept = 0;
    for (guint i = 0; i < group->rows->len; i++) {
        Cached cached = g_array_index(group->rows, Cached, i);
        if (cached.order > LOCAL_ORDER + (int64_t)arrived)
            g_array_index(group->rows, Cached, kept++) = cached;
        else
            release(cache, cached.row);
    }
    g_array_set_size(group->rows, kept);
}

void cache_begin_fill(Cache *cache, Group *group, uint64_t arrived)
{
    keep_only_unsent(cache, group, arrived);
    group->is_whole = true;
    group->fills++;
}

bool cache_census_wants(const Cache *cache, uint64_t *from)
{
    *from = GUINT64_TO_BE(cache->counted);
    return !cache->is_counted;
}

void cache_census_add(Cache *cache, uint64_t from, GBytes *page, bool is_last)
{
    if (GUINT64_FROM_BE(from) != cache->counted) // the cache has been forgotten since the page was asked for
        return;
    size_t length = 0;
    const char *bytes = g_bytes_get_data(page, &length);
    for (size_t at = 0; at + sizeof(uint64_t) <= length; at += sizeof(uint64_t)) {
        cache->counted = prefix_of(bytes + at);
        g_array_append_val(cache->census, cache->counted);
    }
    cache->is_counted = is_last;
}

bool cache_is_full(const Cache *cache)
{
    return cache->bytes + (size_t)g_hash_table_size(cache->groups) * GROUP_BYTES > MOST_BYTES;
}

void cache_forget(Cache *cache, uint64_t arrived)
{
    GHashTableIter groups;
    Group *group;
    for (g_hash_table_iter_init(&groups, cache->groups); g_hash_table_iter_next(&groups, NULL, (void **)&group);) {
        if (group->waiters > 0 && group->is_whole) // its waiters have yet to wake
            continue;
        keep_only_unsent(cache, group, arrived);
        group->is_whole = false;
        if (group->rows->len == 0 && group->waiters == 0)
            g_hash_table_iter_remove(&groups);
    }
    g_array_set_size(cache->census, 0);
    cache->counted = 0;
    cache->is_counted = false;
}

static int compare_orders(const void *left, const void *right)
{
    const Cached *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

void cached_sort_by_order(GArray *rows)
{
    g_array_sort(rows, compare_orders);
}

GPtrArray *cache_rows(const Cache *cache)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Cached));
    GHashTableIter groups;
    Group *group;
    for (g_hash_table_iter_init(&groups, cache->groups); g_hash_table_iter_next(&groups, NULL, (void **)&group);)
        g_array_append_vals(all, group->rows->data, group->rows->len);
    cached_sort_by_order(all);
    GPtrArray *rows = rows_new();
    for (guint i = 0; i < all->len; i++) {
        Row *row = g_array_index(all, Cached, i).row;
        if (!row->is_damaged)
            g_ptr_array_add(rows, row_ref(row));
    }
    return rows;
}
