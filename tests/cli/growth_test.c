#include <glib.h>
#include <math.h>

#include "frontends/cli/compare/growth.h"
#include "tests/support/unit.h"

static Growth measured(double (*cost)(double), double first, double middle, double last)
{
    const Point points[] = {{first, cost(first)}, {middle, cost(middle)}, {last, cost(last)}};
    return growth_of(points, G_N_ELEMENTS(points));
}

static double cube(double n)
{
    return 5 * n * n * n;
}

static double line_with_overhead(double n)
{
    return 3000 + 10 * n;
}

static void a_power_is_found_at_even_and_at_growing_distances(void)
{
    const Growth growths[] = {measured(cube, 10, 11, 12), measured(cube, 10, 100, 1000)};
    for (size_t i = 0; i < G_N_ELEMENTS(growths); i++) {
        CU_ASSERT_EQUAL(growths[i].kind, GROWTH_POLYNOMIAL);
        CU_ASSERT_DOUBLE_EQUAL(growths[i].rate, 3, 1e-9);
    }
}

static void an_exponential_is_found_with_its_base(void)
{
    Growth growth = measured(exp2, 4, 6, 12);
    CU_ASSERT_EQUAL(growth.kind, GROWTH_EXPONENTIAL);
    CU_ASSERT_DOUBLE_EQUAL(growth.rate, 2, 1e-9);
}

static void overhead_does_not_pass_for_an_exponential(void)
{
    CU_ASSERT_EQUAL(measured(line_with_overhead, 10, 20, 30).kind, GROWTH_POLYNOMIAL);
}

static void too_little_says_nothing(void)
{
    CU_ASSERT_EQUAL(growth_of((Point[]){{1, 1}}, 1).kind, GROWTH_UNKNOWN);
    CU_ASSERT_EQUAL(growth_of((Point[]){{0, 1}, {1, 2}}, 2).kind, GROWTH_UNKNOWN);
}

int main(void)
{
    CU_TestInfo tests[] = {
        UNIT_TEST(a_power_is_found_at_even_and_at_growing_distances),
        UNIT_TEST(an_exponential_is_found_with_its_base),
        UNIT_TEST(overhead_does_not_pass_for_an_exponential),
        UNIT_TEST(too_little_says_nothing),
        CU_TEST_INFO_NULL,
    };
    return unit_run("growth", tests);
}
