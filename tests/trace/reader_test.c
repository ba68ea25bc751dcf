#include "strategies/trace/reader.h"

#include "tests/support/unit.h"

#define HEADER "{\"atonce_trace\": 1}\n"
#define END "{\"end\": true}\n"
#define CALL(arguments)                                                                                  \
    "{\"function\": \"f\", \"annotation\": \"pure\", \"queued\": 0, \"started\": 0.5, \"resolved\": 1, " \
    "\"arguments\": " arguments "}\n"

static Trace *read_text(const char *text, size_t length, TraceLimits limits, GError **error)
{
    FILE *file = fmemopen((void *)text, length, "r");
    Trace *trace = trace_read(file, "t", limits, error);
    fclose(file);
    return trace;
}

static void values_get_one_spelling_and_keep_their_digits(void)
{
    static const char text[] =
        HEADER CALL("[ 123456789012345678901234567890,1.0 ,{\"\\u0061\" :\"\\ud83d\\ude00\\/\\u001B\\ud800\"},[ ]]")
            END;
    g_autoptr(Trace) trace = read_text(text, strlen(text), trace_limits(), NULL);
    CU_ASSERT_FATAL(trace && trace->count == 1);
    CU_ASSERT_STRING_EQUAL(trace->records[0]->arguments,
                           "[123456789012345678901234567890, 1.0, {\"a\": \"\xF0\x9F\x98\x80/\\u001b\\ud800\"}, []]");
    CU_ASSERT_EQUAL(trace->records[0]->started, 500000);
}

static void a_trace_that_is_cut_anywhere_is_refused(void)
{
    static const char text[] = HEADER CALL("\"caf\xC3\xA9\"") CALL("2") END;
    for (size_t length = strlen(HEADER); length < strlen(text) - 1; length++) {
        g_autoptr(GError) error = NULL;
        CU_ASSERT_PTR_NULL_FATAL(read_text(text, length, trace_limits(), &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error->message, "cut off"));
    }
}

static void expect_limit(TraceLimits limits, const char *message)
{
    static const char text[] = HEADER CALL("1") CALL("\"a longer argument\"") END;
    g_autoptr(GError) error = NULL;
    CU_ASSERT_PTR_NULL_FATAL(read_text(text, strlen(text), limits, &error));
    CU_ASSERT_EQUAL(error->code, ERROR_LIMIT);
    CU_ASSERT_STRING_EQUAL(error->message, message);
}

static void each_limit_is_refused_at_its_line(void)
{
    expect_limit((TraceLimits){1, 1000, 1000}, "t:3:1: a trace may hold at most 1 calls");
    expect_limit((TraceLimits){2, 100, 1000}, "t:3:1: a line of a trace may hold at most 100 bytes");
    expect_limit((TraceLimits){2, 1000, 300}, "t:3:1: there is not enough memory for a trace of this size");
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(values_get_one_spelling_and_keep_their_digits),
        UNIT_TEST(a_trace_that_is_cut_anywhere_is_refused),
        UNIT_TEST(each_limit_is_refused_at_its_line),
        CU_TEST_INFO_NULL,
    };
    return unit_run("reader", tests);
}
