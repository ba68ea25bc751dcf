#include "frontends/cli/compare/growth.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

// A constant plus a polynomial also bends upward on log-log axes, but no steeper than the polynomial's degree.
#define LEAST_EXPONENTIAL_SLOPE 2.1

static bool can_compare(Point from, Point to)
{
    return from.x > 0 && to.x > from.x && from.y > 0 && to.y > 0;
}

static double power_between(Point from, Point to)
{
    return log(to.y / from.y) / log(to.x / from.x);
}

static double log_base_between(Point from, Point to)
{
    return log(to.y / from.y) / (to.x - from.x);
}

// Which of the two laws, fitted to the last two points, comes closer to the one before them?
static bool looks_exponential(Point first, Point middle, Point last)
{
    double rise = log(middle.y / first.y);
    double as_power = power_between(middle, last) * log(middle.x / first.x);
    double as_exponential = log_base_between(middle, last) * (middle.x - first.x);
    return power_between(middle, last) > LEAST_EXPONENTIAL_SLOPE && fabs(as_exponential - rise) < fabs(as_power - rise);
}

Growth growth_of(const Point *points, size_t count)
{
    if (count < 2 || !can_compare(points[count - 2], points[count - 1]))
        return (Growth){.kind = GROWTH_UNKNOWN};
    Point middle = points[count - 2];
    Point last = points[count - 1];
    if (count > 2 && can_compare(points[count - 3], middle) && looks_exponential(points[count - 3], middle, last))
        return (Growth){GROWTH_EXPONENTIAL, exp(log_base_between(middle, last))};
    return (Growth){GROWTH_POLYNOMIAL, power_between(middle, last)};
}

char *growth_text(Growth growth)
{
    if (growth.kind == GROWTH_UNKNOWN)
        return g_strdup("");
    return g_strdup_printf(growth.kind == GROWTH_POLYNOMIAL ? "n^%.2f" : "%.2f^n", growth.rate);
}
