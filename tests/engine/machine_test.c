// The machine's promise: however an evaluation ends, what it had done is in the graph.
#include <string.h>

#include "tests/engine/running.h"
#include "tests/support/unit.h"

static const char program[] = "climb n x = if n == 0 then x else 1 + climb (n - 1) x\n"
                              "both x = let y = mark 0 + x in y + y\n"
                              "nested n = n == 0 || [nested (n - 1)] == [True]\n"
                              "knot = let x = x + 1 in x\n";

static Run *lazy(const char *expression)
{
    return run_new(program, expression, strategy_default(STRATEGY_LAZY));
}

static void a_stuck_evaluation_carries_on_where_it_was(void)
{
    g_autoptr(Run) run = lazy("()");
    Node *unknown = node_new(NODE_VARIABLE, 0, 0);
    Value call =
        value_build(run_function(run, "climb")->symbol, (Value[]){value_of_small(500000), value_of_node(unknown)});
    Value result;
    CU_ASSERT_EQUAL(machine_reduce(run->machine, call, &result, NULL), REDUCTION_STUCK);
    CU_ASSERT_EQUAL(result, value_of_node(unknown));

    uint64_t steps = machine_counters(run->machine)->steps;
    heap_collect();
    node_redirect(unknown, value_of_small(7));
    CU_ASSERT_EQUAL(machine_evaluate(run->machine, call, NULL), value_of_small(500007));
    CU_ASSERT_EQUAL(machine_counters(run->machine)->steps - steps, 500000);
}

static void stopping_at_every_step_repeats_nothing(void)
{
    g_autoptr(Run) run = lazy("both (climb 20 1)");
    g_autofree char *outcome = run_outcome(run, 1000, 1);
    CU_ASSERT_STRING_EQUAL(outcome, "42");
    CU_ASSERT_EQUAL(run->marks[0], 1);
}

static void stopping_costs_no_steps(void)
{
    g_autoptr(Run) whole = lazy("nested 20");
    g_autoptr(Run) stopped = lazy("nested 20");
    g_free(run_outcome(whole, 1000, UNLIMITED));
    g_autofree char *outcome = run_outcome(stopped, 1000, 1);
    CU_ASSERT_STRING_EQUAL_FATAL(outcome ? outcome : "", "True");
    CU_ASSERT_EQUAL(machine_counters(stopped->machine)->steps, machine_counters(whole->machine)->steps);
}

static void a_thunk_that_failed_fails_again(void)
{
    g_autoptr(Run) run = lazy("climb 3 (error \"no\")");
    Value graph = value_build(run->expression->symbol, NULL);
    for (unsigned i = 0; i < 2; i++) {
        g_autoptr(GError) error = NULL;
        CU_ASSERT_EQUAL_FATAL(machine_evaluate(run->machine, graph, &error), NO_VALUE);
        CU_ASSERT_EQUAL(error->code, ERROR_PROGRAM);
        CU_ASSERT_PTR_NOT_NULL(strstr(error->message, "no"));
    }
}

static void a_value_that_depends_on_itself_is_reported(void)
{
    for (StrategyKind kind = STRATEGY_LAZY; kind < STRATEGY_COUNT; kind++) {
        Strategy strategy = strategy_default(kind);
        strategy.share = (const char *const[]){"climb:1", NULL};
        g_autoptr(Run) run = run_new(program, "climb 2 knot", strategy);
        g_autofree char *outcome = run_outcome(run, 1000, UNLIMITED);
        CU_ASSERT_PTR_NOT_NULL(outcome ? strstr(outcome, "depends on itself") : NULL);
    }
}

static void by_name_a_loop_without_steps_stops_at_the_limit(void)
{
    const char *const loops[] = {"knot", "let x = x in x + 1", "let { a = b && True; b = a || False } in a"};
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
        g_autoptr(Run) run = run_new(program, loops[i], strategy_default(STRATEGY_NAME));
        g_autofree char *outcome = run_outcome(run, 1000, UNLIMITED);
        CU_ASSERT_PTR_NULL(outcome);
        CU_ASSERT(machine_counters(run->machine)->steps < 1000);
    }
}

int main(void)
{
    heap_enter();
    CU_TestInfo tests[] = {
        UNIT_TEST(a_stuck_evaluation_carries_on_where_it_was),
        UNIT_TEST(stopping_at_every_step_repeats_nothing),
        UNIT_TEST(stopping_costs_no_steps),
        UNIT_TEST(a_thunk_that_failed_fails_again),
        UNIT_TEST(a_value_that_depends_on_itself_is_reported),
        UNIT_TEST(by_name_a_loop_without_steps_stops_at_the_limit),
        CU_TEST_INFO_NULL,
    };
    return unit_run("machine", tests);
}
