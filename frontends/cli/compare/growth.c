// Each order of growth, here called a law, has a test of its own. A cost is usually a sum of terms. While one term
// takes over from another, the slope of the sum on log-log axes passes through every value between theirs. So no test
// accepts a slope that is still moving away from its law.
#include "frontends/cli/compare/growth.h"

#include <glib.h>
#include <math.h>

enum {
    MOST_PICKED = 4,
    HIGHEST_DEGREE = 6,

    // At smaller sizes, the base cases of a recursion shape the counts.
    LEAST_SMALLEST = 4,

    BISECTIONS = 60,
};

#define STEEP 4.5          // a slope on log-log axes
#define POWER_SPACING 1.5  // the least ratio of neighbouring sizes, for a power
#define STEEP_SPACING 1.08 // the same ratio, for an exponential
#define ROUNDING 1e-9

static const Growth unknown = {GROWTH_UNKNOWN, 0};

// The points with the largest sizes whose sizes lie well apart, in descending order.
typedef struct {
    Point at[MOST_PICKED];
    size_t count;
} Picked;

static double slope_between(Point from, Point to)
{
    return log(to.y / from.y) / log(to.x / from.x);
}

// Picks points from the largest size down. It stops where the cost does not rise with the size, since the smaller
// points then follow another law.
static Picked pick(const Point *points, size_t count, double spacing)
{
    Picked picked = {{points[count - 1]}, 1};
    for (size_t i = count - 1; i-- > 0 && picked.count < MOST_PICKED;) {
        Point last = picked.at[picked.count - 1];
        if (points[i].x * spacing > last.x)
            continue;
        if (points[i].y >= last.y)
            break;
        picked.at[picked.count++] = points[i];
    }
    return picked;
}

// Returns the distance, on a logarithmic axis of sizes, from the midpoint of the lower two points to that of the upper
// two.
static double shift_of(const Point *three)
{
    return log(three[0].x / three[2].x) / 2;
}

// Returns the k for which c + a * exp(k * t) passes through three points, whose t are `upper`, `middle` and `lower`.
static double rate_through(const Point *three, double upper, double middle, double lower)
{
    double wanted = (three[0].y - three[1].y) / (three[1].y - three[2].y);
    double low = -20.0;
    double high = 21.0; // the bounds are uneven so that no midpoint is 0, which would divide by zero
    for (int i = 0; i < BISECTIONS; i++) {
        double rate = (low + high) / 2;
        bool is_below = expm1(rate * (upper - middle)) / -expm1(rate * (lower - middle)) < wanted;
        *(is_below ? &low : &high) = rate;
    }
    return low;
}

// Fits c + a * n^k to three points, and returns k. That is 0 for c + a * log n.
static double power_through(const Point *three)
{
    return rate_through(three, log(three[0].x), log(three[1].x), log(three[2].x));
}

// Fits c + a * b^n to three points, and returns log b.
static double log_base_through(const Point *three)
{
    return rate_through(three, three[0].x, three[1].x, three[2].x);
}

// Fits a * n^k * b^n to three points. Returns log b, and sets `*power` to k.
static double log_base_beside_power(const Point *three, double *power)
{
    double upper = (three[0].x - three[1].x) / log(three[0].x / three[1].x);
    double lower = (three[1].x - three[2].x) / log(three[1].x / three[2].x);
    double rate = (slope_between(three[1], three[0]) - slope_between(three[2], three[1])) / (upper - lower);
    *power = slope_between(three[1], three[0]) - rate * upper;
    return rate;
}

double growth_steepness(const Point *points, size_t count)
{
    if (count < 2)
        return 2;
    Picked picked = pick(points, count, STEEP_SPACING);
    if (picked.count < 2)
        return slope_between(points[count - 2], points[count - 1]);
    return MAX(slope_between(picked.at[1], picked.at[0]), picked.count > 2 ? power_through(picked.at) : 0);
}

// Whether degree + 2 points lie on a polynomial of that degree. Its differences must be positive, and the last of them
// at least 1 for each step of n, as they are for any polynomial that counts something. Without that test, a few stairs
// of a rounded logarithm could pass for a polynomial.
static bool lie_on_polynomial(const Point *points, unsigned degree)
{
    double differences[HIGHEST_DEGREE + 2];
    for (unsigned i = 0; i < degree + 2; i++)
        differences[i] = points[i].y;
    for (unsigned order = 1; order <= degree; order++) {
        for (unsigned i = 0; i + order < degree + 2; i++) {
            differences[i] = order * (differences[i + 1] - differences[i]) / (points[i + order].x - points[i].x);
            if (differences[i] < 1 - ROUNDING)
                return false;
        }
    }
    return fabs(differences[1] - differences[0]) < ROUNDING * (degree > 0 ? differences[0] : 1);
}

// Whether the sizes span enough to trust a fit. A program that halves its input has a cost that is flat or straight
// between two powers of two.
static bool is_wide(double smallest, double largest)
{
    return largest >= 2 * smallest && exp2(floor(log2(smallest)) + 1) + 1 < largest;
}

// Recognizes counts that are exactly a polynomial, whatever its lower terms.
static Growth exact_polynomial(const Point *points, size_t count)
{
    double largest = points[count - 1].x;
    for (unsigned degree = 0; degree <= HIGHEST_DEGREE && degree + 2 <= count; degree++) {
        for (size_t first = count - degree - 1; first-- > 0 && lie_on_polynomial(points + first, degree);) {
            if (first + degree + (degree == 0 || degree > 3 ? 3 : 2) <= count &&
                is_wide(points[first].x, degree == 0 ? largest / 2 : largest))
                return (Growth){GROWTH_POLYNOMIAL, degree};
        }
    }
    return unknown;
}

// Recognizes three counts that are exactly c + a * n^k, for a whole k.
static Growth exact_power(const Point *three)
{
    double power = power_through(three);
    bool fits = power > 1.5 && power < HIGHEST_DEGREE + 0.5 && fabs(power - round(power)) < ROUNDING;
    return fits ? (Growth){GROWTH_POLYNOMIAL, round(power)} : unknown;
}

// Recognizes slopes that are near a whole number and come nearer, as they do when the leading term has taken over.
static Growth whole_power(const Point *three, Precision precision)
{
    double upper = slope_between(three[1], three[0]);
    double lower = slope_between(three[2], three[1]);
    double degree = round(upper);
    if (degree < 1 || degree > HIGHEST_DEGREE || fabs(upper - degree) > 0.1 ||
        fabs(upper - lower) > 0.15 * shift_of(three))
        return unknown;
    if (precision == PRECISION_NOISY)
        return (Growth){GROWTH_POLYNOMIAL, upper};

    // A slope above the degree comes from a lower term that is negative if it falls, and from a higher term if not.
    double excess = power_through(three) - degree;
    bool falls = upper > degree && (upper - degree) * exp(0.7 * shift_of(three)) <= lower - degree;
    return excess > -0.15 && excess < (falls ? 0.05 : 0.004) ? (Growth){GROWTH_POLYNOMIAL, upper} : unknown;
}

// Recognizes n^degree log n, where the cost divided by n^degree rises evenly with log n.
static Growth logarithmic(const Point *three)
{
    double slope = slope_between(three[1], three[0]);
    double degree = floor(slope);
    Point scaled[3];
    for (int i = 0; i < 3; i++)
        scaled[i] = (Point){three[i].x, three[i].y / pow(three[i].x, degree)};
    double share = (slope - degree) * log(three[0].x * three[1].x) / 2; // 1 if there is no lower term
    bool fits = degree <= 3 && three[0].x >= (degree == 0 ? 16 : 4) * three[2].x && scaled[1].y > scaled[2].y &&
                (degree == 0 || share > 0.25) && share < 1.4 && fabs(power_through(scaled)) < 0.15;
    return fits ? (Growth){GROWTH_LOGARITHMIC, degree} : unknown;
}

// Recognizes a fractional power, such as a square root or the cost of divide and conquer. The power must be steady over
// four sizes.
static Growth fractional_power(const Point *four)
{
    double power = power_through(four);
    double fraction = power - floor(power);
    bool fits = power > 0 && power < STEEP && fraction > 0.45 && fraction < 0.85 && four[0].x >= 8 * four[3].x &&
                fabs(power - power_through(four + 1)) < 0.02 * shift_of(four) &&
                fabs(power - slope_between(four[1], four[0])) < 0.1;
    return fits ? (Growth){GROWTH_POLYNOMIAL, power} : unknown;
}

// Uneven costs that scatter narrowly about one line on log-log axes, whose slope is near a whole number.
static Growth scattered_power(const Point *four)
{
    Point upper = {sqrt(four[0].x * four[1].x), sqrt(four[0].y * four[1].y)};
    Point lower = {sqrt(four[2].x * four[3].x), sqrt(four[2].y * four[3].y)};
    double slope = slope_between(lower, upper);
    double degree = round(slope);
    bool fits = degree >= 1 && degree <= HIGHEST_DEGREE && fabs(slope - degree) < 0.08 && four[0].x >= 8 * four[3].x;
    for (int i = 0; i < 4; i++)
        fits &= fabs(log(four[i].y / upper.y) - slope * log(four[i].x / upper.x)) < 0.06;
    return fits ? (Growth){GROWTH_POLYNOMIAL, slope} : unknown;
}

static Growth power_law(const Picked *picked, Precision precision)
{
    if (picked->count < 3 || picked->at[0].x < 3 * picked->at[2].x)
        return unknown;
    Growth growth = precision == PRECISION_NOISY ? unknown : exact_power(picked->at);
    if (!growth.kind && precision != PRECISION_ROUGH)
        growth = whole_power(picked->at, precision);
    if (!growth.kind && precision == PRECISION_EXACT)
        growth = logarithmic(picked->at);
    if (!growth.kind && precision == PRECISION_EXACT && picked->count == 4)
        growth = fractional_power(picked->at);
    if (!growth.kind && precision == PRECISION_NOISY && picked->count == 4)
        growth = scattered_power(picked->at);
    return growth;
}

// Whether two estimates of the logarithm of an exponential's base agree. For a polynomial the estimate falls as fast as
// the sizes rise, and for a factorial it rises. The drift that is allowed changes the base by about 0.1 at most.
static bool base_holds(double upper, double lower, const Point *three)
{
    double shift = log((three[0].x + three[1].x) / (three[1].x + three[2].x));
    return upper > 0 && lower > 0 && fabs(log(upper / lower)) < MIN(0.06, 0.1 / (upper * exp(upper))) * shift;
}

// Recognizes a * n^k * b^n where k is a multiple of a half, which is how binomial and Catalan numbers grow.
static Growth exponential_beside_power(const Point *four)
{
    double upper = 0;
    double lower = 0;
    double rate = log_base_beside_power(four, &upper);
    bool fits = fabs(rate - log_base_beside_power(four + 1, &lower)) < 0.01 * rate && fabs(upper - lower) < 0.04 &&
                fabs(upper) > 0.25 && fabs(upper) < 2.25 && fabs(remainder(upper, 0.5)) < 0.08;
    return fits ? (Growth){GROWTH_EXPONENTIAL, exp(rate)} : unknown;
}

// A constant plus a polynomial also bends upward on log-log axes, but no steeper than the polynomial's degree.
static Growth exponential(const Picked *picked)
{
    const Point *at = picked->at;
    if (picked->count == 4 && power_through(at) > STEEP && power_through(at + 1) > STEEP - 0.5 &&
        base_holds(log_base_through(at), log_base_through(at + 1), at))
        return (Growth){GROWTH_EXPONENTIAL, exp(log_base_through(at))};
    if (picked->count < 3 || slope_between(at[1], at[0]) <= STEEP || slope_between(at[2], at[1]) <= STEEP - 0.5)
        return unknown;
    Growth growth = picked->count == 4 ? exponential_beside_power(at) : unknown;
    if (growth.kind)
        return growth;
    double upper = log(at[0].y / at[1].y) / (at[0].x - at[1].x);
    double lower = log(at[1].y / at[2].y) / (at[1].x - at[2].x);
    return base_holds(upper, lower, at) ? (Growth){GROWTH_EXPONENTIAL, exp(upper)} : unknown;
}

// Whether the sizes that were passed over lie near the curve through the largest two that were picked.
static bool is_smooth(const Point *points, size_t count, const Picked *picked, Growth growth)
{
    Point top = picked->at[0];
    Point below = picked->at[1];
    for (size_t i = count - 1; i-- > 0 && points[i].x > below.x;) {
        double part = growth.kind == GROWTH_EXPONENTIAL ? (points[i].x - below.x) / (top.x - below.x)
                                                        : log(points[i].x / below.x) / log(top.x / below.x);
        if (fabs(log(points[i].y / below.y) - part * log(top.y / below.y)) > 0.25)
            return false;
    }
    return true;
}

Growth growth_of(const Point *points, size_t count, Precision precision)
{
    for (; count > 0 && points->x < 1; count--)
        points++;
    if (count < 3)
        return unknown;
    bool is_tiny = precision != PRECISION_NOISY && points[count - 1].x < GROWTH_LEAST_LARGEST;
    Growth growth = precision == PRECISION_NOISY || is_tiny ? unknown : exact_polynomial(points, count);
    if (growth.kind)
        return growth;

    for (; count > 1 && precision != PRECISION_NOISY && points->x < LEAST_SMALLEST; count--)
        points++;
    Picked picked = pick(points, count, POWER_SPACING);
    growth = is_tiny ? unknown : power_law(&picked, precision);
    if (!growth.kind && precision != PRECISION_ROUGH) {
        picked = pick(points, count, STEEP_SPACING);
        growth = exponential(&picked);
    }
    return growth.kind && is_smooth(points, count, &picked, growth) ? growth : unknown;
}

char *growth_text(Growth growth)
{
    if (growth.kind == GROWTH_UNKNOWN)
        return g_strdup("");
    if (growth.kind != GROWTH_LOGARITHMIC)
        return g_strdup_printf(growth.kind == GROWTH_POLYNOMIAL ? "n^%.2f" : "%.2f^n", growth.rate);
    if (growth.rate > 1)
        return g_strdup_printf("n^%.0f log n", growth.rate);
    return g_strdup(growth.rate > 0 ? "n log n" : "log n");
}
