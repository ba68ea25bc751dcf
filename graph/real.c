#include "graph/real.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

G_STATIC_ASSERT(sizeof(double) == sizeof(Value));

typedef struct {
    int precision; // bits of a mantissa
    int lowest;    // the exponent of the last bit of the smallest number
    int highest;   // every finite number is below 2 to this power
} Format;

static const Format formats[] = {
    [REAL_DOUBLE] = {DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG, DBL_MAX_EXP},
    [REAL_FLOAT] = {FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG, FLT_MAX_EXP},
};

Value real_of_bits(RealKind kind, uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return real_new(kind, number);
}

// Multiplies the fraction `above / below` by a power of two.
static void scale(mpz_t above, mpz_t below, long exponent)
{
    mpz_ptr scaled = exponent >= 0 ? above : below;
    mpz_mul_2exp(scaled, scaled, (mp_bitcnt_t)ABS(exponent));
}

// Returns the real that is nearest to `above / below`. Both are positive, and both are overwritten.
static double nearest_to(const Format *format, mpz_t above, mpz_t below)
{
    long magnitude = (long)mpz_sizeinbase(above, 2) - (long)mpz_sizeinbase(below, 2);
    if (magnitude > format->highest)
        return INFINITY;
    scale(above, below, -magnitude);
    long exponent = MAX(magnitude + (mpz_cmp(above, below) >= 0) - format->precision, format->lowest);
    scale(above, below, magnitude - exponent);

    mpz_t rest;
    mpz_init(rest);
    mpz_tdiv_qr(above, rest, above, below);
    mpz_mul_2exp(rest, rest, 1);
    int half = mpz_cmp(rest, below);
    mpz_clear(rest);
    return ldexp(mpz_get_d(above) + (half > 0 || (half == 0 && mpz_odd_p(above))), (int)exponent);
}

Value real_of_ratio(RealKind kind, Value numerator, Value denominator)
{
    IntegerView views[2];
    mpz_t above;
    mpz_t below;
    mpz_init_set(above, integer_view(&views[0], numerator));
    mpz_init_set(below, integer_view(&views[1], denominator));
    bool is_negative = mpz_sgn(above) * (mpz_sgn(below) < 0 ? -1 : 1) < 0;
    mpz_abs(above, above);
    mpz_abs(below, below);
    double number = mpz_sgn(above) ? INFINITY : NAN;
    if (mpz_sgn(below))
        number = mpz_sgn(above) ? nearest_to(&formats[kind], above, below) : 0;
    mpz_clears(above, below, NULL);
    return real_new(kind, is_negative ? -number : number);
}

int64_t real_decode(Value value, int *exponent)
{
    const Format *format = &formats[real_kind(value)];
    double number = real_of(value);
    double fraction = copysign(isnan(number) ? 0.75 : 0.5, number);
    *exponent = format->highest + 1;
    if (isfinite(number))
        fraction = frexp(number, exponent);
    *exponent -= number == 0 ? 0 : format->precision;
    return (int64_t)ldexp(fraction, format->precision);
}

// A number as `rest / unit`. Whatever lies less than `down / unit` below it or `up / unit` above it rounds to it.
typedef struct {
    mpz_t rest, unit, down, up, scratch;
} Interval;

static void interval_start(Interval *interval, Value value)
{
    const Format *format = &formats[real_kind(value)];
    int exponent;
    uint64_t mantissa = (uint64_t)imaxabs(real_decode(value, &exponent));
    if (exponent < format->lowest) {
        mantissa >>= format->lowest - exponent;
        exponent = format->lowest;
    }
    bool is_nearer_below = mantissa == (uint64_t)1 << (format->precision - 1) && exponent > format->lowest;
    mpz_init_set_ui(interval->down, 1);
    mpz_init_set_ui(interval->unit, 4);
    scale(interval->down, interval->unit, exponent);
    mpz_inits(interval->rest, interval->up, interval->scratch, NULL);
    mpz_mul_ui(interval->rest, interval->down, 4 * mantissa);
    mpz_mul_ui(interval->up, interval->down, 2);
    mpz_mul_ui(interval->down, interval->down, is_nearer_below ? 1 : 2);
}

static void interval_enlarge(Interval *interval, unsigned long power_of_ten)
{
    mpz_ui_pow_ui(interval->scratch, 10, power_of_ten);
    mpz_mul(interval->rest, interval->rest, interval->scratch);
    mpz_mul(interval->down, interval->down, interval->scratch);
    mpz_mul(interval->up, interval->up, interval->scratch);
}

static bool interval_passes_one(Interval *interval)
{
    mpz_add(interval->scratch, interval->rest, interval->up);
    return mpz_cmp(interval->scratch, interval->unit) > 0;
}

// Steele and White's free-format printing, with both ends of the interval left out as Haskell has it.
RealDigits real_digits(Value value)
{
    RealDigits result = {"0", 0};
    if (real_of(value) == 0)
        return result;
    Interval interval;
    interval_start(&interval, value);
    result.exponent = (int)floor(log10(fabs(real_of(value)))) - 1;
    interval_enlarge(&interval, (unsigned long)MAX(-result.exponent, 0));
    mpz_ui_pow_ui(interval.scratch, 10, (unsigned long)MAX(result.exponent, 0));
    mpz_mul(interval.unit, interval.unit, interval.scratch);
    for (; interval_passes_one(&interval); result.exponent++)
        mpz_mul_ui(interval.unit, interval.unit, 10);

    bool may_round_down = false;
    bool may_round_up = false;
    for (size_t count = 0; !may_round_down && !may_round_up && count < REAL_MOST_DIGITS; count++) {
        interval_enlarge(&interval, 1);
        mpz_tdiv_qr(interval.scratch, interval.rest, interval.rest, interval.unit);
        unsigned long digit = mpz_get_ui(interval.scratch);
        may_round_down = mpz_cmp(interval.rest, interval.down) < 0;
        may_round_up = interval_passes_one(&interval);
        mpz_mul_2exp(interval.scratch, interval.rest, 1);
        digit += may_round_up && (!may_round_down || mpz_cmp(interval.scratch, interval.unit) >= 0);
        result.digits[count] = (char)('0' + digit);
    }
    mpz_clears(interval.rest, interval.unit, interval.down, interval.up, interval.scratch, NULL);
    return result;
}

void real_append(GString *text, Value value)
{
    enum { LONGEST_WHOLE_PART = 7 };
    double number = real_of(value);
    if (signbit(number) && !isnan(number))
        g_string_append_c(text, '-');
    if (!isfinite(number)) {
        g_string_append(text, isnan(number) ? "NaN" : "Infinity");
        return;
    }
    RealDigits shortest = real_digits(value);
    bool is_plain = shortest.exponent >= 0 && shortest.exponent <= LONGEST_WHOLE_PART;
    int whole = is_plain ? shortest.exponent : 1;
    const char *next = shortest.digits;
    for (int i = 0; i < whole; i++)
        g_string_append_c(text, *next ? *next++ : '0');
    g_string_append_printf(text, "%s.%s", whole == 0 ? "0" : "", *next ? next : "0");
    if (!is_plain)
        g_string_append_printf(text, "e%d", shortest.exponent - 1);
}

bool numbers_are_same(Value left, Value right)
{
    if (value_is_real(left) && value_is_real(right))
        return real_kind(left) == real_kind(right) && real_bits(left) == real_bits(right);
    return value_is_integer(left) && value_is_integer(right) && integer_compare(left, right) == 0;
}
