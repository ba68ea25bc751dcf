// What the strategies derive, and what a full store keeps.
#include <string.h>

#include "rules/listing.h"
#include "strategies/sharing/sharing.h"
#include "tests/engine/running.h"
#include "tests/support/unit.h"

static const char program[] = "fib 0 = 0\nfib 1 = 1\nfib n = fib (n - 1) + fib (n - 2)\n"
                              "power n x = if n == 0 then 1 else x * power (n - 1) x\n"
                              "churn n x y = if x < 0 then 0 else if n == 0 then x + y else churn (n - 1) (x + n) y\n"
                              "swap (a, b) = (b, a)\n";

static Run *finished(const char *expression, Strategy strategy, const char *expected)
{
    Run *run = run_new(program, expression, strategy);
    g_autofree char *outcome = run_outcome(run, 1000000, UNLIMITED);
    CU_ASSERT_PTR_NOT_NULL_FATAL(outcome);
    CU_ASSERT_STRING_EQUAL(outcome, expected);
    return run;
}

static const Rule *rule_written(const Run *run, const char *wanted)
{
    g_autoptr(GPtrArray) rules = rules_listed(sharing_rules(run->machine), true);
    g_autoptr(RulePrinter) printer = rule_printer_new(run->module->program, PRINT_AS_LISTING);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < rules->len; i++) {
        g_autofree char *text = rule_text(printer, run->module->program, rules->pdata[i]);
        if (strcmp(text, wanted) == 0)
            return rules->pdata[i];
        g_string_append_printf(all, "%s\n", text);
    }
    fprintf(stderr, "\n'%s' is not among:\n%s", wanted, all->str);
    CU_FAIL_FATAL("a rule is missing");
    return NULL;
}

static uint64_t lazy_steps(const char *expression, const char *expected)
{
    g_autoptr(Run) run = finished(expression, strategy_default(STRATEGY_LAZY), expected);
    return machine_counters(run->machine)->steps;
}

static void a_rule_has_its_level_and_its_level_0_cost(void)
{
    uint64_t cost = lazy_steps("fib 10 `seq` ()", "()") - lazy_steps("fib 0 `seq` ()", "()") + 1;
    for (StrategyKind kind = STRATEGY_MEMO; kind <= STRATEGY_ULTIMATE; kind += STRATEGY_ULTIMATE - STRATEGY_MEMO) {
        g_autoptr(Run) run = finished("fib 12", strategy_default(kind), "144");
        const Rule *rule = rule_written(run, "fib 10 = 55");
        CU_ASSERT_EQUAL(rule->level, 10);
        CU_ASSERT_EQUAL(rule->uses, 1);
        CU_ASSERT_EQUAL(rule->cost, cost);
    }
}

static void rules_keep_what_they_do_not_read(void)
{
    g_autoptr(Run) run = finished("(swap (1, 2), churn 4 0 5)", strategy_default(STRATEGY_ULTIMATE), "((2,1),15)");
    CU_ASSERT_EQUAL(rule_written(run, "swap (x, y) = (y, x)")->level, 1);
    CU_ASSERT_TRUE(rule_written(run, "churn 4 0 y = churn 0 10 y")->forwards);
}

static void dynamic_arguments_stay_variables(void)
{
    Strategy partial = strategy_default(STRATEGY_PARTIAL);
    partial.share = (const char *const[]){"power:1", NULL};
    g_autoptr(Run) run = finished("power 2 3 + power 2 4", partial, "25");
    CU_ASSERT_EQUAL(rule_written(run, "power 2 x = x * power (2 - 1) x")->uses, 1);
}

static void a_full_store_keeps_its_most_useful_rules(void)
{
    for (StrategyKind kind = STRATEGY_MEMO; kind <= STRATEGY_ULTIMATE; kind += STRATEGY_ULTIMATE - STRATEGY_MEMO) {
        Strategy strategy = strategy_default(kind);
        strategy.max_rules = 12;
        g_autoptr(Run) run = finished("fib 90", strategy, "2880067194370816120");
        CU_ASSERT(sharing_rules(run->machine)->count <= strategy.max_rules);
        CU_ASSERT(machine_counters(run->machine)->steps < 2000);
    }
}

static void a_bound_of_zero_derives_nothing(void)
{
    Strategy strategies[] = {strategy_default(STRATEGY_ULTIMATE), strategy_default(STRATEGY_MEMO)};
    strategies[0].max_rules = strategies[1].max_level = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(strategies); i++) {
        g_autoptr(Run) run = finished("fib 12", strategies[i], "144");
        CU_ASSERT_EQUAL(machine_counters(run->machine)->rules, 0);
        CU_ASSERT_EQUAL(machine_counters(run->machine)->steps, lazy_steps("fib 12", "144"));
    }
}

int main(void)
{
    heap_enter();
    CU_TestInfo tests[] = {
        UNIT_TEST(a_rule_has_its_level_and_its_level_0_cost), UNIT_TEST(rules_keep_what_they_do_not_read),
        UNIT_TEST(dynamic_arguments_stay_variables),          UNIT_TEST(a_full_store_keeps_its_most_useful_rules),
        UNIT_TEST(a_bound_of_zero_derives_nothing),           CU_TEST_INFO_NULL,
    };
    return unit_run("derived rules", tests);
}
