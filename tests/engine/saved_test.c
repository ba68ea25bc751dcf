// Derived rules from one run to the next.
#include <string.h>

#include "rules/store/packed.h"
#include "strategies/sharing/saved.h"
#include "strategies/sharing/sharing.h"
#include "tests/engine/running.h"
#include "tests/support/unit.h"

#define SLOW "slow n = sum [1 .. n] + mark 0\n"
#define USERS \
    "data T = T Integer [Integer] deriving Show\ntwice f x = f (f x)\nwrap (n : _) x = T (slow n) [x, -(2 ^ 70)]\n"

// Returns how often `slow` ran.
static uint64_t run_with(const Scratch *scratch, StrategyKind kind, const char *program, const char *expression,
                         const char *expected)
{
    g_autoptr(Run) run = run_new(program, expression, strategy_default(kind));
    CU_ASSERT_TRUE(sharing_load(run->machine, scratch->store, NULL));
    g_autofree char *outcome = run_outcome(run, UNLIMITED, UNLIMITED);
    CU_ASSERT_STRING_EQUAL(outcome, expected);
    CU_ASSERT_TRUE(sharing_save(run->machine, scratch->store, NULL));
    return run->marks[0];
}

static void a_second_run_repeats_nothing(void)
{
    const StrategyKind pairs[][2] = {
        {STRATEGY_MEMO, STRATEGY_MEMO}, {STRATEGY_ULTIMATE, STRATEGY_ULTIMATE}, {STRATEGY_ULTIMATE, STRATEGY_AUTO}};
    const char *expected = "(21,T 10 [1,-1180591620717411303424])";
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(Scratch) scratch = scratch_new();
        CU_ASSERT_EQUAL(run_with(scratch, pairs[i][0], SLOW USERS, "(twice slow 3, wrap [4] 1)", expected), 3);
        CU_ASSERT_EQUAL(run_with(scratch, pairs[i][1], SLOW USERS, "(twice slow 3, wrap [4] 1)", expected), 0);
        CU_ASSERT_EQUAL(run_with(scratch, pairs[i][1], SLOW USERS, "twice slow 4", "55"), 1);
    }
}

static void an_edit_costs_only_the_rules_that_depend_on_it(void)
{
    g_autoptr(Scratch) scratch = scratch_new();
    CU_ASSERT_EQUAL(run_with(scratch, STRATEGY_ULTIMATE, SLOW USERS, "twice slow 3", "21"), 2);
    CU_ASSERT_EQUAL(run_with(scratch, STRATEGY_ULTIMATE, "other = 1\n" USERS SLOW, "twice slow 3", "21"), 0);
    // `twice` is unchanged, but its rule has `slow` in its left-hand side.
    CU_ASSERT_EQUAL(run_with(scratch, STRATEGY_ULTIMATE, "slow n = n + mark 0\n" USERS, "twice slow 3", "3"), 1);
}

static double unpack(Program *program, Function *function, GBytes *bytes)
{
    uint64_t work = 0;
    Scanner scanner = {.symbols = program->symbols, .work = &work};
    g_autoptr(GHashTable) symbols = rules_symbols_by_name(program);
    Keys *keys = keys_new(program->symbols, &program->keys_issued, &work);
    double cost =
        rules_unpack(&(Unpacking){program, rule_store_new(100), keys, &scanner, symbols, UNLIMITED}, function, bytes);
    keys_free(keys);
    scanner_clear(&scanner);
    return cost;
}

static void damaged_rules_are_passed_over(void)
{
    Strategy strategy = strategy_default(STRATEGY_PARTIAL);
    strategy.share = (const char *const[]){"wrap:1", NULL};
    g_autoptr(Run) run = run_new(SLOW USERS, "(wrap [4] 1, wrap [5, 6] 2)", strategy);
    g_free(run_outcome(run, UNLIMITED, UNLIMITED));
    g_autoptr(GPtrArray) rules = rule_store_list(sharing_rules(run->machine));
    g_autoptr(GBytes) whole = rules_pack(run->module->program, rules);
    double cost = unpack(run->module->program, run_function(run, "wrap"), whole);
    CU_ASSERT(cost > 0);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned poorer = 0;
    for (unsigned round = 0; round < 2000; round++) {
        gsize size = g_bytes_get_size(whole);
        guchar *bytes = g_memdup2(g_bytes_get_data(whole, NULL), size);
        bytes[g_rand_int_range(random, 0, (gint32)size)] ^= 1 << g_rand_int_range(random, 0, 8);
        g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
        poorer += unpack(run->module->program, run_function(run, "wrap"), damaged) < cost;
    }
    CU_ASSERT(poorer > 0);
}

int main(void)
{
    heap_enter();
    CU_TestInfo tests[] = {
        UNIT_TEST(a_second_run_repeats_nothing),
        UNIT_TEST(an_edit_costs_only_the_rules_that_depend_on_it),
        UNIT_TEST(damaged_rules_are_passed_over),
        CU_TEST_INFO_NULL,
    };
    return unit_run("saved rules", tests);
}
