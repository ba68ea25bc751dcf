#include "core/heap.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <glib.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>

enum {
    FIRST_HEAP_BYTES = 4 << 20, // more than the cache holds is slower
    NURSERY_BYTES = 3 << 20,    // allocated between collections at the least
    RESERVE_BYTES = 16 << 20,
    SCRUBBED_BYTES = 16 << 10,
    RELAXED_DIVISOR = 2, // the collector runs after allocating 2 / divisor times the live data
    TIGHT_DIVISOR = 12,
};

void **heap_free_lists;

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned entries;
static _Thread_local struct GC_stack_base stack_base; // cached: on the main thread, finding it reads /proc

static HeapScanner *scanners;
static GC_push_other_roots_proc mark_thread_stacks;
static size_t marked_outside;
static size_t aim = SIZE_MAX;
static void *reserve;
static bool exhausted;
static size_t scrubbed_after;

static void mark_other_roots(void)
{
    marked_outside = 0;
    for (HeapScanner *scanner = scanners; scanner; scanner = scanner->next)
        scanner->scan(scanner);
    // The collector paces itself by the heap alone, so a deep stack would be scanned far too often.
    GC_set_min_bytes_allocd(MAX((size_t)NURSERY_BYTES, marked_outside));
    GC_set_free_space_divisor(GC_get_heap_size() > aim / 2 ? TIGHT_DIVISOR : RELAXED_DIVISOR);
    if (mark_thread_stacks)
        mark_thread_stacks();
}

// The thread that forks may not be the one inside, which does not exist in the child.
static void reopen_gate_in_child(void)
{
    if (entries == 0)
        pthread_mutex_init(&gate, NULL);
}

static void start_collector(void)
{
    GC_set_all_interior_pointers(0);
    GC_set_no_dls(1);
    GC_set_markers_count(1);
    GC_set_handle_fork(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_min_bytes_allocd(NURSERY_BYTES);
    GC_set_dont_precollect(1);
    GC_init();
    GC_clear_roots();
    GC_allow_register_threads();
    mark_thread_stacks = GC_get_push_other_roots();
    GC_set_push_other_roots(mark_other_roots);
    // The first collection binds library functions, and the dynamic linker then spills every vector register onto the
    // stack that is being scanned. While the heap is empty, no stale pointer among them can keep anything alive.
    GC_gcollect();
    GC_expand_hp(FIRST_HEAP_BYTES);
    heap_free_lists = heap_allocate_root(HEAP_SIZE_CLASSES * sizeof(void *));
    reserve = g_try_malloc(RESERVE_BYTES);
    pthread_atfork(NULL, NULL, reopen_gate_in_child);
}

void heap_resume(unsigned depth)
{
    if (depth == 0)
        return;
    pthread_mutex_lock(&gate);
    entries = depth;
    if (!heap_free_lists)
        start_collector();
    if (!stack_base.mem_base)
        GC_get_stack_base(&stack_base);
    GC_register_my_thread(&stack_base);
}

// A registered thread that has exited would hang the next collection, so no thread stays registered outside.
unsigned heap_pause(void)
{
    unsigned depth = entries;
    if (depth > 0) {
        GC_unregister_my_thread();
        entries = 0;
        pthread_mutex_unlock(&gate);
    }
    return depth;
}

void heap_enter(void)
{
    if (entries == 0)
        heap_resume(1);
    else
        entries++;
}

void heap_leave(void)
{
    if (entries == 1)
        heap_pause();
    else
        entries--;
}

static void *allocate_with(void *(*allocate)(size_t), size_t bytes)
{
    void *block = allocate(bytes);
    if (block)
        return block;
    exhausted = true;
    g_clear_pointer(&reserve, g_free);
    block = allocate(bytes);
    if (!block)
        g_error("out of memory: %zu bytes were refused, after the reserve", bytes);
    return block;
}

void *heap_allocate(size_t bytes)
{
    return allocate_with(GC_malloc, bytes);
}

void *heap_allocate_data(size_t bytes)
{
    return allocate_with(GC_malloc_atomic, bytes);
}

void *heap_allocate_root(size_t bytes)
{
    return allocate_with(GC_malloc_uncollectable, bytes);
}

void heap_free_root(void *root)
{
    GC_free(root);
}

void *heap_refill(size_t granules)
{
    return allocate_with(GC_malloc_many, granules * HEAP_GRANULE);
}

size_t heap_size(void)
{
    return GC_get_heap_size();
}

size_t heap_allocated(void)
{
    return GC_get_total_bytes();
}

size_t heap_survivors(void)
{
    size_t used = GC_get_heap_size() - GC_get_free_bytes();
    return used - MIN(used, GC_get_bytes_since_gc());
}

size_t heap_collections(void)
{
    return GC_get_gc_no();
}

bool heap_exhausted(void)
{
    if (exhausted && (reserve = g_try_malloc((size_t)4 * RESERVE_BYTES))) {
        reserve = g_realloc(reserve, RESERVE_BYTES);
        exhausted = false;
    }
    return exhausted;
}

void heap_collect(void)
{
    GC_gcollect_and_unmap();
}

G_GNUC_NO_INLINE static void clear_stack(void)
{
    char unused[SCRUBBED_BYTES];
    explicit_bzero(unused, sizeof unused);
}

void heap_scrub(void)
{
    if (scrubbed_after != heap_collections()) {
        scrubbed_after = heap_collections();
        clear_stack();
    }
}

void heap_aim_below(size_t bytes)
{
    aim = bytes;
}

void heap_add_scanner(HeapScanner *scanner)
{
    scanner->next = scanners;
    scanners = scanner;
}

void heap_remove_scanner(HeapScanner *scanner)
{
    HeapScanner **link = &scanners;
    while (*link != scanner)
        link = &(*link)->next;
    *link = scanner->next;
}

void heap_mark_range(void *from, void *to)
{
    marked_outside += (size_t)((char *)to - (char *)from);
    GC_push_all(from, to);
}
