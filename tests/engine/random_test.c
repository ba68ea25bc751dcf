// Random programs give the same value or error under every strategy as under `lazy`, and no strategy but `name`
// evaluates a marked expression more often. To try more: random_test FIRST_SEED COUNT
#include <stdlib.h>
#include <string.h>

#include "strategies/sharing/saved.h"
#include "tests/engine/generator.h"
#include "tests/engine/running.h"
#include "tests/support/unit.h"

enum { LAZY_STEPS = 100000, STEPS_FACTOR = 20 };

static guint32 first_seed = 1;
static guint32 programs = 30;

typedef struct {
    Strategy strategy;
    uint64_t stride;
    bool stored; // it runs with the rules of the variants before it
} Variant;

#define BOUNDED(kind, depth, level, rules)         \
    {                                              \
        STRATEGY_##kind, NULL, depth, level, rules \
    }
#define PLAIN(kind) BOUNDED(kind, 1, UNLIMITED, UNLIMITED)
#define PARTIAL(...)                                                                        \
    {                                                                                       \
        STRATEGY_PARTIAL, (const char *const[]){__VA_ARGS__, NULL}, 1, UNLIMITED, UNLIMITED \
    }

static const Variant variants[] = {
    {PLAIN(NAME), UNLIMITED, false},
    {PLAIN(LAZY), 7, false},
    {PLAIN(FULLY_LAZY), UNLIMITED, false},
    {PLAIN(MEMO), UNLIMITED, true},
    {PLAIN(MEMO), 31, true},
    {BOUNDED(MEMO, 1, 2, 5), UNLIMITED, false},
    {PARTIAL("f0:1", "f1:1,3", "f2:2,4", "f3"), UNLIMITED, true},
    {PARTIAL("f0:1,2,3", "f1:1", "f3:1,4"), 53, false},
    {PLAIN(ULTIMATE), UNLIMITED, true},
    {PLAIN(ULTIMATE), 41, false},
    {BOUNDED(ULTIMATE, 0, UNLIMITED, UNLIMITED), UNLIMITED, false},
    {BOUNDED(ULTIMATE, 5, UNLIMITED, 20), UNLIMITED, true},
    {BOUNDED(ULTIMATE, 1, 2, UNLIMITED), UNLIMITED, false},
    {PLAIN(AUTO), UNLIMITED, true},
    {PLAIN(AUTO), UNLIMITED, false},
};

static bool agrees(const char *program, const Variant *variant, Store *store, const Run *lazy, const char *expected)
{
    bool by_name = variant->strategy.kind == STRATEGY_NAME;
    g_autoptr(Run) run = run_new(program, "result", variant->strategy);
    if (variant->stored)
        CU_ASSERT_TRUE(sharing_load(run->machine, store, NULL));
    g_autofree char *outcome = run_outcome(run, (uint64_t)LAZY_STEPS * (by_name ? 1 : STEPS_FACTOR), variant->stride);
    if (variant->stored)
        CU_ASSERT_TRUE(sharing_save(run->machine, store, NULL));

    bool same = outcome ? strcmp(outcome, expected) == 0 : by_name;
    if (!same)
        fprintf(stderr, "\nlazy gave %s\nthis gave %s\n", expected, outcome ? outcome : "no answer");
    // A rule that is dropped while a call waits on it is derived again.
    for (unsigned i = 0; i < MARKS && !by_name && variant->strategy.max_rules == UNLIMITED; i++)
        same &= run->marks[i] <= lazy->marks[i];
    return same;
}

static void every_strategy_agrees_with_lazy(void)
{
    unsigned values = 0;
    unsigned errors = 0;
    for (guint32 seed = first_seed; seed < first_seed + programs; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *program = generate_program(random);
        g_autoptr(Run) lazy = run_new(program, "result", strategy_default(STRATEGY_LAZY));
        g_autofree char *expected = run_outcome(lazy, LAZY_STEPS, UNLIMITED);
        if (!expected || strstr(expected, "depends on itself"))
            continue;
        ++*(strstr(expected, "error") ? &errors : &values);

        g_autoptr(Scratch) scratch = scratch_new();
        for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
            if (!agrees(program, &variants[i], scratch->store, lazy, expected)) {
                fprintf(stderr, "seed %u, variant %zu:\n%s", seed, i, program);
                CU_FAIL_FATAL("a strategy disagrees with lazy");
            }
        }
    }
    CU_ASSERT(values > programs / 5);
    CU_ASSERT(errors > programs / 10);
}

int main(int count, char **arguments)
{
    if (count == 3) {
        first_seed = (guint32)strtoul(arguments[1], NULL, 10);
        programs = (guint32)strtoul(arguments[2], NULL, 10);
    }
    heap_enter();
    CU_TestInfo tests[] = {UNIT_TEST(every_strategy_agrees_with_lazy), CU_TEST_INFO_NULL};
    return unit_run("random programs", tests);
}
