// What keeps a block alive, and what does not.
#include "core/heap.h"

#include <stdint.h>

#include "tests/support/unit.h"

enum { CELL_GRANULES = 2, CELLS = 2000000, CONSTANT_SPACE = 16 << 20 };

typedef struct Cell {
    struct Cell *next;
} Cell;

static Cell **latest; // a root

// Makes a list of 64 MB, of which only the last cell is held at any time.
G_GNUC_NO_INLINE static void stream(void)
{
    for (unsigned i = 0; i < CELLS; i++) {
        Cell *cell = heap_allocate_small((size_t)CELL_GRANULES * HEAP_GRANULE);
        if (*latest)
            (*latest)->next = cell;
        *latest = cell;
    }
    *latest = NULL;
}

static void a_false_pointer_to_the_next_cell_holds_no_stream(void)
{
    heap_allocate_small((size_t)CELL_GRANULES * HEAP_GRANULE);
    void *volatile next = heap_free_lists[CELL_GRANULES];
    heap_disarm_stack();
    stream();
    CU_ASSERT_PTR_NOT_NULL(next);
    CU_ASSERT(heap_size() < CONSTANT_SPACE);
}

static void false_pointers_all_over_the_heap_hold_no_stream(void)
{
    volatile uintptr_t words[64];
    uintptr_t inside = (uintptr_t)heap_allocate(HEAP_GRANULE);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = inside - (2 << 20) + i * 65537;
    heap_disarm_stack();
    stream();
    CU_ASSERT_NOT_EQUAL(words[0], 0);
    CU_ASSERT(heap_size() < CONSTANT_SPACE);
}

G_GNUC_NO_INLINE static void stream_below_a_stale_pointer(void *holder)
{
    Cell *volatile stale = *latest = heap_refill_above(CELL_GRANULES, holder);
    for (unsigned i = 0; i < CELLS / 100; i++) {
        while ((*latest)->next)
            *latest = (*latest)->next;
        (*latest)->next = heap_refill_above(CELL_GRANULES, holder);
    }
    CU_ASSERT_PTR_NOT_NULL(stale);
    *latest = NULL;
}

static void frames_below_the_holder_hold_nothing(void)
{
    stream_below_a_stale_pointer(__builtin_frame_address(0));
    CU_ASSERT(heap_size() < CONSTANT_SPACE);
}

static void a_weak_array_loses_what_nothing_else_holds(void)
{
    GPtrArray *array = heap_weak_array_new();
    for (unsigned i = 0; i < 1000; i++)
        g_ptr_array_add(array, heap_allocate(HEAP_GRANULE));
    *latest = array->pdata[500];
    heap_collect();
    CU_ASSERT(array->len < 10);
    CU_ASSERT(g_ptr_array_find(array, *latest, NULL));
    heap_weak_array_free(array);
    *latest = NULL;
}

int main(void)
{
    heap_enter();
    latest = heap_allocate_root(sizeof(void *));
    CU_TestInfo tests[] = {
        UNIT_TEST(a_false_pointer_to_the_next_cell_holds_no_stream),
        UNIT_TEST(false_pointers_all_over_the_heap_hold_no_stream),
        UNIT_TEST(frames_below_the_holder_hold_nothing),
        UNIT_TEST(a_weak_array_loses_what_nothing_else_holds),
        CU_TEST_INFO_NULL,
    };
    return unit_run("heap", tests);
}
