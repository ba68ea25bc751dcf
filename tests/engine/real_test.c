// Floating-point numbers and integers of 64 bits in the graph. The C library's conversions are the reference.
#include <math.h>
#include <stdlib.h>

#include "graph/keys.h"
#include "graph/real.h"
#include "tests/support/unit.h"

enum { SAMPLES = 3000 };

static char *shown(Value real)
{
    GString *text = g_string_new(NULL);
    real_append(text, real);
    return g_string_free(text, false);
}

static void reals_are_written_as_haskell_shows_them(void)
{
    static const struct {
        RealKind kind;
        double number;
        const char *text;
    } cases[] = {
        {REAL_DOUBLE, 0.0, "0.0"},
        {REAL_DOUBLE, -0.0, "-0.0"},
        {REAL_DOUBLE, 0.1, "0.1"},
        {REAL_DOUBLE, 0.05, "5.0e-2"},
        {REAL_DOUBLE, 1000, "1000.0"},
        {REAL_DOUBLE, 9999999, "9999999.0"},
        {REAL_DOUBLE, 1e7, "1.0e7"},
        {REAL_DOUBLE, 1e23, "9.999999999999999e22"},
        {REAL_DOUBLE, 5e-324, "5.0e-324"},
        {REAL_DOUBLE, 1.7976931348623157e308, "1.7976931348623157e308"},
        {REAL_DOUBLE, -INFINITY, "-Infinity"},
        {REAL_DOUBLE, -NAN, "NaN"},
        {REAL_FLOAT, 0.1, "0.1"},
        {REAL_FLOAT, 16777217, "1.6777216e7"},
        {REAL_FLOAT, 1e-45, "1.0e-45"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = shown(real_new(cases[i].kind, cases[i].number));
        CU_ASSERT_STRING_EQUAL(text, cases[i].text);
    }
}

static uint64_t random_bits(GRand *random)
{
    uint64_t high = g_rand_int(random);
    return high << 32 | g_rand_int(random);
}

static void what_is_written_reads_back(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < SAMPLES; i++) {
        Value wide = real_of_bits(REAL_DOUBLE, random_bits(random) >> (i % 8 == 0 ? 12 : 0));
        Value narrow = real_new(REAL_FLOAT, ldexp(g_rand_double(random), g_rand_int_range(random, -150, 127)));
        g_autofree char *wide_text = shown(wide);
        g_autofree char *narrow_text = shown(narrow);
        CU_ASSERT(isnan(real_of(wide)) || strtod(wide_text, NULL) == real_of(wide));
        CU_ASSERT(strtof(narrow_text, NULL) == real_of(narrow));
    }
}

static void a_ratio_is_rounded_to_the_nearest(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < SAMPLES; i++) {
        int exponent = i % 2 ? g_rand_int_range(random, -350, 320) : g_rand_int_range(random, -60, 30);
        g_autofree char *digits = g_strdup_printf("-%" G_GUINT64_FORMAT, random_bits(random) >> (i % 64) | 1);
        g_autofree char *text = g_strdup_printf("%se%d", digits, exponent);
        g_autofree char *above = g_strdup_printf("%s%.*d", digits, MAX(exponent, 0), 0);
        g_autofree char *below = g_strdup_printf("1%.*d", MAX(-exponent, 0), 0);
        Value numerator = integer_parse(above, 10);
        Value denominator = integer_parse(below, 10);
        CU_ASSERT(real_of(real_of_ratio(REAL_DOUBLE, numerator, denominator)) == strtod(text, NULL));
        CU_ASSERT(real_of(real_of_ratio(REAL_FLOAT, numerator, denominator)) == strtof(text, NULL));
    }
    CU_ASSERT(real_of(real_of_ratio(REAL_DOUBLE, value_of_small(-1), value_of_small(0))) == -INFINITY);
    CU_ASSERT(isnan(real_of(real_of_ratio(REAL_DOUBLE, value_of_small(0), value_of_small(0)))));
}

static void reals_are_keyed_by_their_bits(void)
{
    Symbols *symbols = symbols_new();
    uint32_t issued = 0;
    uint64_t work = 0;
    Keys *keys = keys_new(symbols, &issued, &work);
    Key half = keys_of(keys, real_new(REAL_DOUBLE, 0.5));
    CU_ASSERT_EQUAL(half, keys_of(keys, real_new(REAL_DOUBLE, 0.5)));
    CU_ASSERT_NOT_EQUAL(half, keys_of(keys, real_new(REAL_FLOAT, 0.5)));
    CU_ASSERT_NOT_EQUAL(keys_of(keys, real_new(REAL_DOUBLE, 0.0)), keys_of(keys, real_new(REAL_DOUBLE, -0.0)));
    CU_ASSERT_EQUAL(keys_of(keys, real_new(REAL_DOUBLE, NAN)), keys_of(keys, real_new(REAL_DOUBLE, NAN)));

    KeyValues *values = key_values_new(keys);
    CU_ASSERT(numbers_are_same(key_values_get(values, half), real_new(REAL_DOUBLE, 0.5)));
    key_values_free(values);
    keys_free(keys);
    symbols_free(symbols);
}

static void integers_wrap_at_64_bits(void)
{
    static const char *const pairs[][2] = {
        {"9223372036854775807", "9223372036854775807"},
        {"9223372036854775808", "-9223372036854775808"},
        {"-9223372036854775809", "9223372036854775807"},
        {"18446744073709551615", "-1"},
        {"-36893488147419103233", "-1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        CU_ASSERT(numbers_are_same(integer_wrap(integer_parse(pairs[i][0], 10)), integer_parse(pairs[i][1], 10)));
}

int main(void)
{
    heap_enter();
    CU_TestInfo tests[] = {
        UNIT_TEST(reals_are_written_as_haskell_shows_them),
        UNIT_TEST(what_is_written_reads_back),
        UNIT_TEST(a_ratio_is_rounded_to_the_nearest),
        UNIT_TEST(reals_are_keyed_by_their_bits),
        UNIT_TEST(integers_wrap_at_64_bits),
        CU_TEST_INFO_NULL,
    };
    return unit_run("reals", tests);
}
