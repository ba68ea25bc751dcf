// libatonce, through its public header alone.
#include <atonce.h>
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/unit.h"

#define FIB "fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)\n"
#define PATIENCE (120 * G_TIME_SPAN_SECOND)

// Calls of `join` wait until `company` of them have begun.
typedef struct {
    GMutex lock;
    GCond changed;
    unsigned company, begun, running, most_running;
} Meeting;

static int join(void *data, const char *const *arguments, char **result)
{
    Meeting *meeting = data;
    gint64 deadline = g_get_monotonic_time() + PATIENCE;
    g_mutex_lock(&meeting->lock);
    meeting->begun++;
    meeting->running++;
    meeting->most_running = MAX(meeting->most_running, meeting->running);
    g_cond_broadcast(&meeting->changed);
    while (meeting->begun < meeting->company && g_cond_wait_until(&meeting->changed, &meeting->lock, deadline))
        continue;
    meeting->running--;
    g_mutex_unlock(&meeting->lock);

    g_autofree char *joined = g_strconcat(arguments[0], arguments[1], NULL);
    *result = strdup(joined);
    return strcmp(arguments[0], "bad") == 0;
}

static Atonce *engine_with_join(Meeting *meeting, AtonceAnnotation annotation, unsigned limit, const char *program)
{
    Atonce *engine = atonce_new();
    CU_ASSERT_EQUAL(atonce_define(engine, "glue", 2, annotation, limit, join, meeting), ATONCE_DONE);
    CU_ASSERT_EQUAL(atonce_load(engine, "a.hs", program), ATONCE_DONE);
    return engine;
}

static bool prints(Atonce *engine, const char *expression, const char *expected)
{
    return atonce_run(engine, expression, NULL) == ATONCE_DONE && strcmp(atonce_output(engine), expected) == 0;
}

static bool fails(const Atonce *engine, AtonceStatus status, AtonceStatus expected, const char *reason)
{
    return status == expected && strstr(atonce_message(engine), reason);
}

static void rules_last_from_run_to_run(void)
{
    Atonce *engine = atonce_new();
    CU_ASSERT_EQUAL(atonce_set(engine, "strategy", "memo"), ATONCE_DONE);
    CU_ASSERT_EQUAL(atonce_load(engine, "fib.hs", FIB), ATONCE_DONE);
    CU_ASSERT(prints(engine, "fib 80", "23416728348467685\n"));
    uint64_t first = atonce_counter(engine, "steps");
    CU_ASSERT(prints(engine, "fib 80", "23416728348467685\n"));
    CU_ASSERT(atonce_counter(engine, "steps") - first < first / 10);
    CU_ASSERT_EQUAL(atonce_counter(engine, "nothing"), 0);
    CU_ASSERT_STRING_EQUAL(atonce_version(), ATONCE_VERSION);
    atonce_free(engine);
}

static void a_program_reads_its_input(void)
{
    Atonce *engine = atonce_new();
    CU_ASSERT_EQUAL(atonce_load(engine, "a.HS", "main = interact reverse"), ATONCE_DONE);
    CU_ASSERT_EQUAL(atonce_run(engine, NULL, "añb"), ATONCE_DONE);
    CU_ASSERT_STRING_EQUAL(atonce_output(engine), "bña");
    CU_ASSERT_EQUAL(atonce_run(engine, NULL, atonce_output(engine)), ATONCE_DONE);
    CU_ASSERT_STRING_EQUAL(atonce_output(engine), "añb");
    atonce_free(engine);
}

static void a_failure_leaves_the_engine_usable(void)
{
    Atonce *engine = atonce_new();
    CU_ASSERT(fails(engine, atonce_run(engine, "1", NULL), ATONCE_INVALID, "no program"));
    CU_ASSERT(fails(engine, atonce_set(engine, "store", "a.db"), ATONCE_INVALID, "'store' is not an option"));
    CU_ASSERT(fails(engine, atonce_set(engine, "strategy", "eager"), ATONCE_INVALID, "fully-lazy"));
    CU_ASSERT_EQUAL(atonce_set(engine, "max-steps", "1000"), ATONCE_DONE);
    CU_ASSERT_EQUAL(atonce_load(engine, "fib.hs", FIB), ATONCE_DONE);
    CU_ASSERT(fails(engine, atonce_load(engine, "a.hs", "x = y"), ATONCE_INVALID, "a.hs:1:5:"));
    CU_ASSERT(fails(engine, atonce_load(engine, "missing.rec", NULL), ATONCE_INVALID, "cannot read"));
    CU_ASSERT(fails(engine, atonce_load(engine, "a.py", ""), ATONCE_INVALID, "language"));
    CU_ASSERT(fails(engine, atonce_run(engine, "fob 1", NULL), ATONCE_INVALID, "did you mean 'fib'"));
    CU_ASSERT(fails(engine, atonce_run(engine, "error \"oops\"", NULL), ATONCE_FAILED, "oops"));
    CU_ASSERT(fails(engine, atonce_run(engine, "length [1 ..]", NULL), ATONCE_LIMIT, "steps"));
    CU_ASSERT(prints(engine, "fib 7", "13\n"));
    CU_ASSERT_STRING_EQUAL(atonce_message(engine), "");
    atonce_free(engine);
}

static void a_program_that_exits_ends_only_its_run(void)
{
    Atonce *engine = atonce_new();
    CU_ASSERT_EQUAL(atonce_load(engine, "a.hs", "import System.Exit\n"), ATONCE_DONE);
    CU_ASSERT_EQUAL(atonce_run(engine, "exitWith (ExitFailure 2) :: IO ()", NULL), ATONCE_FAILED);
    CU_ASSERT_STRING_EQUAL(atonce_message(engine), "the program exited with status 2");
    CU_ASSERT(prints(engine, "print 1 >> exitSuccess >> print 2", "1\n"));
    atonce_free(engine);
}

static void endless_output_meets_the_limit_on_memory(void)
{
    Atonce *engine = atonce_new();
    CU_ASSERT_EQUAL(atonce_set(engine, "max-memory", "16M"), ATONCE_DONE);
    CU_ASSERT_EQUAL(atonce_load(engine, "a.hs", "main = putStr (repeat 'x')"), ATONCE_DONE);
    CU_ASSERT(fails(engine, atonce_run(engine, NULL, NULL), ATONCE_LIMIT, "memory"));
    atonce_free(engine);
}

static void independent_calls_overlap_up_to_the_limit(void)
{
    Meeting meeting = {.company = 3};
    Atonce *engine =
        engine_with_join(&meeting, ATONCE_UNORDERED, 3, "main = mapM_ (putStr . glue \"é\" . show) [1 .. 7]");
    CU_ASSERT(prints(engine, NULL, "é1é2é3é4é5é6é7"));
    CU_ASSERT_EQUAL(atonce_counter(engine, "calls"), 7);
    atonce_free(engine);
    CU_ASSERT_EQUAL(meeting.most_running, 3);
}

static void equal_calls_are_made_once_only_if_pure(void)
{
    for (AtonceAnnotation annotation = ATONCE_UNORDERED; annotation <= ATONCE_PURE; annotation++) {
        Meeting meeting = {0};
        Atonce *engine = engine_with_join(&meeting, annotation, 0, "");
        CU_ASSERT(prints(engine, "map (glue \"a\") [\"b\", \"b\"]", "[\"ab\",\"ab\"]\n"));
        atonce_free(engine);
        CU_ASSERT_EQUAL(meeting.begun, annotation == ATONCE_PURE ? 1 : 2);
    }
}

static void a_call_that_fails_gives_its_reason(void)
{
    Meeting meeting = {0};
    Atonce *engine = engine_with_join(&meeting, ATONCE_UNORDERED, 1, "xs = map (`glue` \" luck\") [\"bad\", \"good\"]");
    CU_ASSERT(fails(engine, atonce_run(engine, "xs", NULL), ATONCE_FAILED, "glue: bad luck"));
    CU_ASSERT(prints(engine, "last xs", "\"good luck\"\n"));
    atonce_free(engine);
}

static void a_wrong_definition_is_refused(void)
{
    Atonce *engine = engine_with_join(NULL, ATONCE_PURE, 0, "");
    CU_ASSERT(fails(engine, atonce_define(engine, "glue", 2, ATONCE_PURE, 0, join, NULL), ATONCE_INVALID, "already"));
    CU_ASSERT(fails(engine, atonce_define(engine, "A b", 2, ATONCE_PURE, 0, join, NULL), ATONCE_INVALID, "one word"));
    CU_ASSERT(fails(engine, atonce_define(engine, "f", 0, ATONCE_PURE, 0, join, NULL), ATONCE_INVALID, "arguments"));
    CU_ASSERT_EQUAL(atonce_define(engine, "map", 2, ATONCE_PURE, 0, join, NULL), ATONCE_DONE);
    CU_ASSERT(fails(engine, atonce_load(engine, "a.hs", ""), ATONCE_INVALID, "'map' is already a built-in"));
    atonce_free(engine);
}

static void *sum_with_an_engine(void *unused)
{
    (void)unused;
    Atonce *engine = atonce_new();
    bool right = atonce_load(engine, "a.hs", "") == ATONCE_DONE;
    for (int i = 0; i < 5; i++)
        right &= prints(engine, "sum (reverse [1 .. 100000])", "5000050000\n");
    atonce_free(engine);
    return GINT_TO_POINTER(right);
}

static void each_thread_may_have_an_engine(void)
{
    GThread *threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, sum_with_an_engine, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        CU_ASSERT(GPOINTER_TO_INT(g_thread_join(threads[i])));
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(each_thread_may_have_an_engine), // first, so that the collector starts on a thread that ends
        UNIT_TEST(rules_last_from_run_to_run),
        UNIT_TEST(a_program_reads_its_input),
        UNIT_TEST(a_failure_leaves_the_engine_usable),
        UNIT_TEST(a_program_that_exits_ends_only_its_run),
        UNIT_TEST(endless_output_meets_the_limit_on_memory),
        UNIT_TEST(independent_calls_overlap_up_to_the_limit),
        UNIT_TEST(equal_calls_are_made_once_only_if_pure),
        UNIT_TEST(a_call_that_fails_gives_its_reason),
        UNIT_TEST(a_wrong_definition_is_refused),
        CU_TEST_INFO_NULL,
    };
    return unit_run("library", tests);
}
