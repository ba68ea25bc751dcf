// The collected heap, on the Boehm collector.
//
// The collector sees the stacks of threads that are inside the heap, and blocks from `heap_allocate_root`. It does not
// see static variables, malloc or GLib containers: one of those is never a node's only owner. Only a pointer to the
// start of a block keeps it alive. There are no finalizers.
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

// The *gate* is the heap's lock. One thread at a time is inside the heap, and only that thread may allocate or touch
// what was allocated. Entering may block, and nests. A thread that has left holds collected blocks through roots alone.
void heap_enter(void);
void heap_leave(void);

// `heap_pause` leaves the heap, however deeply this thread has entered, so that it can wait or run foreign code. It
// returns that depth, with which `heap_resume` enters again.
unsigned heap_pause(void);
void heap_resume(unsigned depth);

// These never return NULL: when the system refuses memory they spend a reserve, and `heap_exhausted` becomes true.
void *heap_allocate(size_t bytes);      // zeroed and scanned
void *heap_allocate_data(size_t bytes); // neither zeroed nor scanned
void *heap_allocate_root(size_t bytes); // zeroed and scanned; lives until `heap_free_root`
void heap_free_root(void *root);

// Small zeroed blocks come from free lists, one per size, linked through their first word.
enum { HEAP_GRANULE = 16, HEAP_SIZE_CLASSES = 9 };
extern void **heap_free_lists; // indexed by granules

// Returns a fresh list of blocks of `granules`.
void *heap_refill(size_t granules);

// Like `heap_refill`, but registers and the C frames below the address `holder` are not scanned, so nothing stale in
// them keeps a block alive. The caller promises that every block they hold is also held elsewhere.
void *heap_refill_above(size_t granules, void *holder);

static inline void *heap_allocate_small(size_t bytes)
{
    size_t granules = (bytes + HEAP_GRANULE - 1) / HEAP_GRANULE;
    if (granules >= HEAP_SIZE_CLASSES)
        return heap_allocate(bytes);
    void **block = heap_free_lists[granules];
    if (!block)
        block = heap_refill(granules);
    heap_free_lists[granules] = *block;
    *block = NULL;
    return block;
}

size_t heap_size(void);      // bytes taken from the system
size_t heap_survivors(void); // about the bytes that the last collection kept
size_t heap_collections(void);
bool heap_exhausted(void);
void heap_collect(void);

// Call it before a long run. No word that is on the C stack now will then keep alive a small block made later.
void heap_disarm_stack(void);

// Asks the system for huge pages for a large table outside the heap, which saves page faults and misses in address
// translation. Call it before the table is filled.
void heap_prefer_huge_pages(void *start, size_t bytes);

// Makes the collector work harder rather than grow past `bytes`.
void heap_aim_below(size_t bytes);

// Memory outside the heap that holds nodes. At each collection `scan` runs and calls `heap_mark_range`; it must not
// allocate from the heap.
typedef struct HeapScanner {
    void (*scan)(struct HeapScanner *scanner);
    struct HeapScanner *next;
} HeapScanner;

void heap_add_scanner(HeapScanner *scanner);
void heap_remove_scanner(HeapScanner *scanner);
void heap_mark_range(void *from, void *to);

// An array of blocks that keeps none alive. A collection removes those that it frees, and keeps the others in order.
GPtrArray *heap_weak_array_new(void);
void heap_weak_array_free(GPtrArray *array);
