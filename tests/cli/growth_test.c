// Fitting orders of growth. `growth_test SEED COUNT` tries more random costs.
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "frontends/cli/compare/growth.h"
#include "tests/support/unit.h"

enum { MOST_SIZES = 8 };

static guint32 seed = 1;
static unsigned trials = 20000;

typedef struct {
    GrowthKind kind; // GROWTH_UNKNOWN stands for a factorial, which no order describes
    double rate;
} Law;

// In rising order.
static const Law laws[] = {
    {GROWTH_POLYNOMIAL, 0},    {GROWTH_LOGARITHMIC, 0},     {GROWTH_POLYNOMIAL, 0.5}, {GROWTH_POLYNOMIAL, 1},
    {GROWTH_LOGARITHMIC, 1},   {GROWTH_POLYNOMIAL, 2},      {GROWTH_POLYNOMIAL, 3},   {GROWTH_POLYNOMIAL, 4},
    {GROWTH_EXPONENTIAL, 1.3}, {GROWTH_EXPONENTIAL, 1.618}, {GROWTH_EXPONENTIAL, 2},  {GROWTH_EXPONENTIAL, 3},
    {GROWTH_UNKNOWN, 0},
};
enum { CONSTANT, LOG, ROOT, LINE, LINE_LOG, SQUARE, CUBE, FOURTH, GOLDEN = 9, DOUBLING, FACTORIAL = 12, LAWS };

static double term(Law law, double n)
{
    if (law.kind == GROWTH_UNKNOWN)
        return tgamma(n + 1);
    if (law.kind == GROWTH_EXPONENTIAL)
        return pow(law.rate, n);
    return pow(n, law.rate) * (law.kind == GROWTH_LOGARITHMIC ? log2(n) : 1);
}

// A cost is a weight for each law.
static Growth fitted(const double *weights, const double *sizes, Precision precision)
{
    Point points[MOST_SIZES];
    size_t count = 0;
    for (; count < MOST_SIZES && sizes[count] > 0; count++) {
        double cost = 0;
        for (int i = 0; i < LAWS; i++)
            cost += weights[i] > 0 ? weights[i] * term(laws[i], sizes[count]) : 0;
        points[count] = (Point){sizes[count], round(cost)};
    }
    return growth_of(points, count, precision);
}

static void expect(const char *expected, const double *weights, const double *sizes)
{
    g_autofree char *text = growth_text(fitted(weights, sizes, PRECISION_EXACT));
    if (!g_str_equal(text, expected))
        fprintf(stderr, "expected '%s', got '%s'\n", expected, text);
    CU_ASSERT_STRING_EQUAL(text, expected);
}

#define COST(...) ((const double[LAWS]){__VA_ARGS__})
#define SIZES(...) ((const double[MOST_SIZES]){__VA_ARGS__})

static void plain_cases_get_their_orders(void)
{
    expect("n^0.00", COST([CONSTANT] = 7), SIZES(10, 100, 1000));
    expect("log n", COST([CONSTANT] = 20, [LOG] = 9), SIZES(10, 100, 1000));
    expect("n^0.50", COST([CONSTANT] = 9, [ROOT] = 5), SIZES(1e4, 1e5, 1e6, 1e7));
    expect("n^1.00", COST([CONSTANT] = 3000, [LINE] = 10), SIZES(10, 20, 30));
    expect("n log n", COST([CONSTANT] = 5, [LINE] = 9, [LINE_LOG] = 4), SIZES(100, 200, 400));
    expect("n^1.99", COST([CONSTANT] = 5, [LINE] = 9, [SQUARE] = 4), SIZES(10, 100, 1000));
    expect("n^2.00", COST([CONSTANT] = 1e6, [LINE] = 9000, [SQUARE] = 1), SIZES(10, 20, 30, 40));
    expect("n^3.00", COST([CONSTANT] = 1e6, [CUBE] = 5), SIZES(10, 20, 40));
    expect("1.62^n", COST([CONSTANT] = 1, [GOLDEN] = 3), SIZES(16, 20, 24));
    expect("2.00^n", COST([CONSTANT] = 1e6, [DOUBLING] = 3), SIZES(6, 8, 10, 12));
}

static void sizes_that_cannot_tell_get_none(void)
{
    expect("", COST([SQUARE] = 1), SIZES(100, 1000));
    expect("", COST([CUBE] = 5), SIZES(10, 11, 12));
    expect("", COST([DOUBLING] = 5), SIZES(1, 2, 3, 4));
    expect("", COST([CONSTANT] = 4e4, [LINE] = 9, [SQUARE] = 4), SIZES(50, 100, 150));
    expect("", COST([FACTORIAL] = 1), SIZES(6, 7, 8, 9, 10));
    CU_ASSERT_EQUAL(growth_of(NULL, 0, PRECISION_EXACT).kind, GROWTH_UNKNOWN);
    CU_ASSERT_EQUAL(growth_of((Point[]){{0, 1}, {10, 11}, {30, 31}}, 3, PRECISION_EXACT).kind, GROWTH_UNKNOWN);
}

static void a_rough_count_must_fit_perfectly(void)
{
    const double *cost = COST([CONSTANT] = 5, [LINE] = 9, [SQUARE] = 4);
    CU_ASSERT_EQUAL(fitted(cost, SIZES(10, 100, 1000), PRECISION_ROUGH).kind, GROWTH_UNKNOWN);
    CU_ASSERT_EQUAL(fitted(cost, SIZES(10, 100, 500, 1000), PRECISION_ROUGH).kind, GROWTH_POLYNOMIAL);
}

static void times_may_be_a_little_off(void)
{
    Growth growth = growth_of((Point[]){{10, 0.103}, {20, 0.2}, {40, 0.41}}, 3, PRECISION_NOISY);
    CU_ASSERT_EQUAL(growth.kind, GROWTH_POLYNOMIAL);
    CU_ASSERT_DOUBLE_EQUAL(growth.rate, 1, 0.05);
    CU_ASSERT_EQUAL(growth_of((Point[]){{10, 0.1}, {20, 0.15}, {40, 0.41}}, 3, PRECISION_NOISY).kind, GROWTH_UNKNOWN);
}

// Few or many, close or far apart, tiny or large; but none whose cost could not be run.
static double random_sizes(GRand *random, Law law, double *sizes)
{
    bool doubles = g_rand_boolean(random);
    double step = doubles ? g_rand_int_range(random, 2, 11) : round(exp(g_rand_double_range(random, 0, 5)));
    double size = round(exp(g_rand_double_range(random, 0, term(law, 100) > 1e9 ? 3 : 7)));
    double largest = 0;
    for (int i = 0, count = g_rand_int_range(random, 2, MOST_SIZES); i < count && term(law, size) < 1e10; i++) {
        largest = sizes[i] = size;
        size = doubles ? size * step : size + step;
    }
    return largest;
}

// The constant may be huge. No lower term is above a few times the leading one at the largest size, since a term that
// is still out of sight there cannot be seen by any method.
static void random_weights(GRand *random, int leading, double largest, double *weights)
{
    weights[leading] = g_rand_int_range(random, 3, 50);
    weights[CONSTANT] += round(exp(g_rand_double_range(random, 0, 14)));
    for (int lower = LINE; lower < MIN(leading, FOURTH); lower++) {
        double most = 4 * weights[leading] * term(laws[leading], largest) / MAX(term(laws[lower], largest), 1);
        if (g_rand_boolean(random))
            weights[lower] = floor(fmin(exp(g_rand_double_range(random, 0, 9)), most));
    }
}

static void no_random_cost_gets_a_wrong_order(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    unsigned given = 0;
    unsigned wrong = 0;
    for (unsigned trial = 0; trial < trials; trial++) {
        int leading = g_rand_int_range(random, 0, LAWS);
        Law law = laws[leading];
        double sizes[MOST_SIZES] = {0};
        double weights[LAWS] = {0};
        random_weights(random, leading, random_sizes(random, law, sizes), weights);
        Growth growth = fitted(weights, sizes, PRECISION_EXACT);
        given += growth.kind != GROWTH_UNKNOWN;
        if (growth.kind == GROWTH_UNKNOWN || (growth.kind == law.kind && fabs(growth.rate - law.rate) <= 0.15))
            continue;
        g_autofree char *text = growth_text(growth);
        fprintf(stderr, "law %d is read as %s; sizes", leading, text);
        for (int i = 0; sizes[i] > 0; i++)
            fprintf(stderr, " %.0f", sizes[i]);
        for (int i = 0; i <= leading; i++)
            fprintf(stderr, "%s %.0f", i == 0 ? "; weights" : "", weights[i]);
        fputc('\n', stderr);
        wrong++;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(given > trials / 5);
}

int main(int count, char **words)
{
    if (count == 3) {
        seed = (guint32)strtoul(words[1], NULL, 10);
        trials = (unsigned)strtoul(words[2], NULL, 10);
    }
    CU_TestInfo tests[] = {
        UNIT_TEST(plain_cases_get_their_orders),      UNIT_TEST(sizes_that_cannot_tell_get_none),
        UNIT_TEST(a_rough_count_must_fit_perfectly),  UNIT_TEST(times_may_be_a_little_off),
        UNIT_TEST(no_random_cost_gets_a_wrong_order), CU_TEST_INFO_NULL,
    };
    return unit_run("growth", tests);
}
