// What a process knows of a store on a server, so that most look-ups need no round trip. The caller does the locking.
//
// A hit is known from rows that were fetched along with an earlier one. A miss is known from the *census*: the first
// eight bytes of every address on the server, which arrive a page at a time, in their order.
#pragma once
#include "rules/store/row.h"

// A write of this process has a serial number, from 1 on. Its order is that number after LOCAL_ORDER.
#define LOCAL_ORDER (INT64_C(1) << 62)

typedef struct {
    Row *row;
    int64_t order; // of writing
    int64_t used;  // as far as this process knows
} Cached;

void cached_sort_by_order(GArray *rows); // of Cached

// The rows of one address.
typedef struct {
    Digest address;
    GArray *rows;       // of Cached, by occurrence or by item
    bool is_whole;      // the server has no others
    bool is_prefetched; // it came unasked, and has yet to be used
    unsigned fills;     // how often it has been fetched
    unsigned waiters;   // threads that wait for it, which keep it in the cache
} Group;

typedef struct Cache Cache;
Cache *cache_new(void);

Group *cache_group(Cache *cache, Digest address); // made if need be

// The index of the first row that is not below this item, or for NULL this occurrence.
guint group_search(const Group *group, uint32_t occurrence, GBytes *item);
Cached *group_find(const Group *group, uint32_t occurrence, GBytes *item); // or NULL

// Takes a reference. A row from the server does not replace a write that is still on its way there.
void cache_put(Cache *cache, Group *group, Row *row, int64_t order);

// Empties a group for the rows that have been fetched, but for the writes after the serial number `arrived`.
void cache_begin_fill(Cache *cache, Group *group, uint64_t arrived);

// Returns false if the census is complete. Otherwise sets `*from` to the first eight bytes of the next page.
bool cache_census_wants(const Cache *cache, uint64_t *from);

// `page` has eight bytes for each address from `from` on.
void cache_census_add(Cache *cache, uint64_t from, GBytes *page, bool is_last);

bool cache_is_full(const Cache *cache);

// Drops the census and all rows, but for the writes after the serial number `arrived`.
void cache_forget(Cache *cache, uint64_t arrived);

GPtrArray *cache_rows(const Cache *cache); // all that are not damaged, in the order of writing
