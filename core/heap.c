#include "core/heap.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    FIRST_HEAP_BYTES = 2 << 20,
    // The nursery is the least that is allocated between two collections. It is a multiple of the live data, within
    // these bounds.
    NURSERY_PER_LIVE = 8,
    SMALLEST_NURSERY_BYTES = 3 << 19,
    LARGEST_NURSERY_BYTES = 3 << 20,
    // A run that has marked its live data many times over may have a larger nursery.
    MARKED_PER_NURSERY = 8,
    AIM_PER_NURSERY = 16,
    VAST_NURSERY_BYTES = 128 << 20,
    RESERVE_BYTES = 16 << 20,
    SCRUBBED_BYTES = 16 << 10,
    RELAXED_DIVISOR = 2, // the collector runs after allocating 2 / divisor times the live data
    FRUGAL_DIVISOR = 4,  // used once the heap is larger than VAST_HEAP_BYTES
    TIGHT_DIVISOR = 12,  // used once the heap is half of what is allowed
    VAST_HEAP_BYTES = 1 << 30,
    PAGE_BYTES = 4 << 10, // the collector's page, from which it makes one free list
    SHUNNED_MARKS = 1 << 13,
    HUGE_PAGE_BYTES = 2 << 20,
    LARGE_HEAP_BYTES = 16 << 20, // from here on the heap grows by huge pages
};

void **heap_free_lists;

static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned entries;
static _Thread_local struct GC_stack_base stack_base; // cached: on the main thread, finding it reads /proc

static HeapScanner *scanners;
static GPtrArray *weak_arrays;
// The pages from which no small block is handed out; see `shun_pages_on_stack`.
static struct {
    GArray *pages;                 // page numbers
    uint8_t hashed[SHUNNED_MARKS]; // a filter over `pages`, so that most other pages need no search
} shunned;
static void
    *innermost_holder; // the lowest address of the C stack that may hold a block, during a call of the collector
static size_t marked_outside;
static size_t marked_so_far; // bytes, in all collections
static size_t aim = SIZE_MAX;
static void *reserve;
static bool exhausted;

// The collector takes any word on the C stack for a pointer if it lies within a block, and one false pointer to a cell
// of a stream holds all the cells after it. Three things keep that from happening:
//
// - Frames that hold no block are not scanned: the collector's own, and the interpreter's.
// - No small block is handed out from a page that a word on the stack pointed into when the stack was last looked at.
//   So a word that stays there never comes to point at a later cell. The collector's own black list has gaps.
// - Nor is one from the page at a multiple of 4 GB. A small int written over half of an old pointer points there, and
//   that is by far the commonest false pointer.
__attribute__((no_sanitize_address)) static void shun_pages_on_stack(void *from)
{
    memset(heap_free_lists, 0, HEAP_SIZE_CLASSES * sizeof(void *));
    memset(shunned.hashed, 0, sizeof shunned.hashed);
    g_array_set_size(shunned.pages, (guint)((uintptr_t *)stack_base.mem_base - (uintptr_t *)from));
    uintptr_t *pages = (uintptr_t *)shunned.pages->data;
    guint count = 0;
    for (const uintptr_t *word = from; word < (uintptr_t *)stack_base.mem_base; word++) {
        if (*word >= PAGE_BYTES) {
            pages[count] = *word / PAGE_BYTES;
            shunned.hashed[pages[count++] % SHUNNED_MARKS] = true;
        }
    }
    g_array_set_size(shunned.pages, count);
}

static bool is_shunned(const void *block)
{
    uintptr_t page = (uintptr_t)block / PAGE_BYTES;
    for (guint i = 0; shunned.hashed[page % SHUNNED_MARKS] && i < shunned.pages->len; i++) {
        if (g_array_index(shunned.pages, uintptr_t, i) == page)
            return true;
    }
    return (uint32_t)(uintptr_t)block < PAGE_BYTES;
}

// Decides how much is allocated before the next collection.
static void pace(void)
{
    marked_so_far += heap_survivors();
    size_t earned = MIN(marked_so_far / MARKED_PER_NURSERY, MIN(aim / AIM_PER_NURSERY, VAST_NURSERY_BYTES));
    size_t largest = MAX(earned, LARGEST_NURSERY_BYTES);
    size_t nursery = CLAMP(NURSERY_PER_LIVE * heap_survivors(), SMALLEST_NURSERY_BYTES, largest);
    // The collector paces itself by the heap alone, so a deep stack would be scanned far too often.
    GC_set_min_bytes_allocd(MAX(nursery, marked_outside));
    size_t size = heap_size();
    GC_set_free_space_divisor(size > aim / 2           ? TIGHT_DIVISOR
                              : size > VAST_HEAP_BYTES ? FRUGAL_DIVISOR
                                                       : RELAXED_DIVISOR);
}

static void mark_other_roots(void)
{
    marked_outside = 0;
    for (HeapScanner *scanner = scanners; scanner; scanner = scanner->next)
        scanner->scan(scanner);
    void *holder = innermost_holder ? innermost_holder : __builtin_frame_address(0);
    shun_pages_on_stack(holder);
    GC_push_all_eager(holder, stack_base.mem_base);
    pace();
}

// The collector always scans a few of its own frames, whose gaps would show what was on the stack before.
G_GNUC_NO_INLINE static void scrub_stack(void)
{
    char unused[SCRUBBED_BYTES];
    explicit_bzero(unused, sizeof unused);
}

static void drop_unmarked(GPtrArray *array)
{
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        if (GC_is_marked(array->pdata[i]))
            array->pdata[kept++] = array->pdata[i];
    }
    g_ptr_array_set_size(array, (gint)kept);
}

static void on_collection_event(GC_EventType event)
{
    if (event == GC_EVENT_START) {
        scrub_stack();
    } else if (event == GC_EVENT_MARK_END) {
        for (guint i = 0; i < weak_arrays->len; i++)
            drop_unmarked(weak_arrays->pdata[i]);
    }
}

// After a fork, the gate may be held by a thread that does not exist in the child.
static void reopen_gate_in_child(void)
{
    if (entries == 0)
        pthread_mutex_init(&gate, NULL);
}

// The collector takes two signals, SIGPWR and SIGXCPU, to stop and restart other threads. Only the thread that is
// inside is ever registered, so it never sends them, and they go back to the program.
static void initialize_without_signals(void)
{
    const int taken[] = {GC_get_suspend_signal(), GC_get_thr_restart_signal()};
    struct sigaction actions[G_N_ELEMENTS(taken)];
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        sigaction(taken[i], NULL, &actions[i]);
    GC_init();
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        sigaction(taken[i], &actions[i], NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static void start_collector(void)
{
    GC_set_all_interior_pointers(0);
    GC_set_no_dls(1);
    GC_set_markers_count(1);
    GC_set_handle_fork(1);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_min_bytes_allocd(SMALLEST_NURSERY_BYTES);
    GC_set_dont_precollect(1);
    initialize_without_signals();
    GC_clear_roots();
    GC_allow_register_threads();
    GC_expand_hp(FIRST_HEAP_BYTES);
    heap_free_lists = GC_malloc_uncollectable(HEAP_SIZE_CLASSES * sizeof(void *));
    shunned.pages = g_array_new(FALSE, FALSE, sizeof(uintptr_t));
    weak_arrays = g_ptr_array_new();
    GC_set_push_other_roots(mark_other_roots);
    GC_set_on_collection_event(on_collection_event);
    GC_get_stack_base(&stack_base);
    // The first collection binds library functions, and the dynamic linker then spills every vector register onto the
    // stack that is being scanned. While the heap is empty, no stale pointer among them can keep anything alive.
    GC_gcollect();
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

// Rounds the range out to whole pages. Advice that split one of malloc's mappings would force realloc to copy.
void heap_prefer_huge_pages(void *start, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)start % (size_t)getpagesize();
    if (bytes >= 2 * (size_t)HUGE_PAGE_BYTES)
        madvise((char *)start - offset, offset + bytes, MADV_HUGEPAGE);
#endif
}

// Calls the collector, which will scan the C stack from `holder` up.
G_GNUC_NO_INLINE static void *allocate_below(void *holder, void *(*allocate)(size_t), size_t bytes)
{
    innermost_holder = holder ? holder : __builtin_frame_address(0);
    size_t size = heap_size();
    void *block = allocate(bytes);
    if (!block) {
        exhausted = true;
        g_clear_pointer(&reserve, g_free);
        block = allocate(bytes);
    }
    if (!block)
        g_error("out of memory: %zu bytes were refused, after the reserve", bytes);
    innermost_holder = NULL;
    // The collector does not say where it adds memory. But when it grows the heap, the new block lies at the start of
    // what it added.
    if (heap_size() > MAX(size, LARGE_HEAP_BYTES))
        heap_prefer_huge_pages(block, heap_size() - size);
    return block;
}

static void *allocate_with(void *(*allocate)(size_t), size_t bytes)
{
    __builtin_unwind_init(); // puts the callers' registers into this frame
    void *volatile block = allocate_below(NULL, allocate, bytes);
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

static void *allocate_list(size_t bytes)
{
    void *list;
    do
        list = GC_malloc_many(bytes);
    while (list && is_shunned(list));
    return list;
}

void *heap_refill(size_t granules)
{
    return allocate_with(allocate_list, granules * HEAP_GRANULE);
}

void *heap_refill_above(size_t granules, void *holder)
{
    return allocate_below(holder, allocate_list, granules * HEAP_GRANULE);
}

size_t heap_size(void)
{
    return GC_get_heap_size();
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

void heap_disarm_stack(void)
{
    shun_pages_on_stack(__builtin_frame_address(0));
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

GPtrArray *heap_weak_array_new(void)
{
    GPtrArray *array = g_ptr_array_new();
    g_ptr_array_add(weak_arrays, array);
    return array;
}

void heap_weak_array_free(GPtrArray *array)
{
    g_ptr_array_remove_fast(weak_arrays, array);
    g_ptr_array_unref(array);
}
