// External calls overlap, and give the same results and counters, with every function compiled as with none.
#include <string.h>

#include "frontends/haskell/haskell.h"
#include "strategies/native/native.h"
#include "strategies/strategy.h"
#include "tests/support/unit.h"

enum { MOST_IN_FLIGHT = 1000, FEW_CALLS = 3 };

// The other end of `ask`. It answers the newest call, and only when the run has nothing left to do but wait.
typedef struct {
    GQueue held;
    guint most_held;
    GString *log; // the questions and the program's output, in order
} Server;

static void hold(ServiceCall *call, const char *const *arguments, void *data)
{
    Server *server = data;
    g_queue_push_tail(&server->held, call);
    server->most_held = MAX(server->most_held, server->held.length);
    g_string_append_printf(server->log, "%s? ", arguments[0]);
}

static bool answer_newest(void *data, const Counters *counters G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    ServiceCall *call = g_queue_pop_tail(&((Server *)data)->held);
    if (call && strcmp(call->arguments[0], "bad") == 0)
        service_fail(call, "refused", false, 0);
    else if (call)
        service_answer(call, call->arguments[0], strlen(call->arguments[0]));
    return true;
}

static bool write_to_log(void *data, const char *bytes, size_t length, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(((Server *)data)->log, bytes, (gssize)length);
    return true;
}

// All that a run has asked, printed and counted.
static char *account_of(const char *program, StrategyKind kind, uint64_t patience)
{
    g_autoptr(GError) error = NULL;
    Server server = {.log = g_string_new(NULL)};
    const Service ask = {"ask", 1, ANNOTATION_UNORDERED, MOST_IN_FLIGHT, .begin = hold, .data = &server};
    const HaskellSettings settings = {.services = (const Service *const[]){&ask}, .service_count = 1};
    g_autoptr(Module) module =
        haskell_load_with(source_new("test.hs", program, strlen(program), NULL), &settings, &error);
    g_assert_no_error(error);
    Function *entry = module_entry(module, NULL, &error);
    g_assert_no_error(error);
    Strategy strategy = strategy_default(kind);
    Limits limits = limits_default();
    g_autoptr(Machine) machine = strategy_machine(&strategy, module->program, &limits, &error);
    g_assert_no_error(error);
    native_set_patience(machine, patience);

    CU_ASSERT(broker_start(module->broker, machine, &(BrokerOptions){.ticker = answer_newest, .data = &server}, NULL));
    haskell_language.run(module, machine, entry, &(Console){.write = write_to_log, .data = &server}, &error);
    while (server.held.length > 0)
        answer_newest(&server, NULL, NULL);
    CU_ASSERT(broker_stop(module->broker, false, NULL));
#ifdef __x86_64__
    if (patience != FEW_CALLS)
        CU_ASSERT_EQUAL(native_compilations(machine) > 0, patience == 0);
#endif
    g_autofree char *counters = counters_to_json(machine_counters(machine));
    g_string_append_printf(server.log, "%s\n%u at once\n%s", error ? error->message : "", server.most_held, counters);
    return g_string_free(server.log, FALSE);
}

// Call by name waits for each call where it is made, so it is only compared with itself.
static void check(const char *program, const char *expected)
{
    static const StrategyKind kinds[] = {STRATEGY_NAME, STRATEGY_LAZY, STRATEGY_ULTIMATE, STRATEGY_AUTO};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *interpreted = account_of(program, kinds[i], UNLIMITED);
        bool is_right = kinds[i] == STRATEGY_NAME || strstr(interpreted, expected);
        CU_ASSERT(is_right);
        if (!is_right)
            fprintf(stderr, "\nunder %s:\n%s\n", strategy_name(kinds[i]), interpreted);
        for (uint64_t patience = 0; patience <= FEW_CALLS; patience += FEW_CALLS) {
            g_autofree char *compiled = account_of(program, kinds[i], patience);
            CU_ASSERT_STRING_EQUAL(compiled, interpreted);
        }
    }
}

static void independent_calls_overlap(void)
{
    check("tree :: Int -> String -> Int\n"
          "tree 0 path = length (ask path)\n"
          "tree n path = tree (n - 1) ('l' : path) + tree (n - 1) ('r' : path)\n"
          "main = print (tree 4 \"\")\n",
          "64\n\n16 at once");
}

static void a_loop_with_reals_waits_for_each_answer(void)
{
    check("walk :: Int -> Double -> Double\n"
          "walk n x | n == 0 = x\n"
          "         | x * 0.5 < 0 = 0\n"
          "         | otherwise = let y = x * 1.5 in y `seq` (walk (n - length (ask (take 1 (show y)))) $! y + 1)\n"
          "main = print (walk 6 2)\n",
          "43.5625\n\n1 at once");
}

static void a_failed_call_ends_the_run_in_its_turn(void)
{
    check("main = mapM_ (putStrLn . reverse . ask) [\"ab\", \"cd\", \"bad\", \"ef\"]\n", "ba\ndc\nask: refused\n");
}

int main(void)
{
    heap_enter();
    CU_TestInfo tests[] = {UNIT_TEST(independent_calls_overlap), UNIT_TEST(a_loop_with_reals_waits_for_each_answer),
                           UNIT_TEST(a_failed_call_ends_the_run_in_its_turn), CU_TEST_INFO_NULL};
    return unit_run("pending calls", tests);
}
