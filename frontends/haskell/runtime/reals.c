// Double and Float: the C library's functions, conversions, and digits.
#include <float.h>
#include <math.h>

#include "frontends/haskell/runtime/hosts.h"
#include "graph/real.h"

enum { FARTHEST_EXPONENT = 1 << 30 };

// The functions of one real that C has under Haskell's names.
#define ELEMENTARY_FUNCTIONS(X) \
    X(exp)                      \
    X(log)                      \
    X(expm1) X(log1p) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)

static Value apply(Machine *machine, Value real, double (*on_double)(double), float (*on_float)(float))
{
    if (!value_is_real(real))
        return hs_fail_on_type(machine);
    RealKind kind = real_kind(real);
    return real_new(kind, kind == REAL_FLOAT ? on_float((float)real_of(real)) : on_double(real_of(real)));
}

#define X(name)                                                                                   \
    static Value apply_##name(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments) \
    {                                                                                             \
        return apply(machine, arguments[0], name, name##f);                                       \
    }
ELEMENTARY_FUNCTIONS(X)
X(fabs)
X(sqrt)
#undef X

static Value negate(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value real = arguments[0];
    return value_is_real(real) ? real_new(real_kind(real), -real_of(real)) : hs_fail_on_type(machine);
}

static Value power(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_real(arguments[0]) || !value_is_real(arguments[1]))
        return hs_fail_on_type(machine);
    RealKind kind = real_kind(arguments[0]);
    double base = real_of(arguments[0]);
    double exponent = real_of(arguments[1]);
    return real_new(kind, kind == REAL_FLOAT ? powf((float)base, (float)exponent) : pow(base, exponent));
}

// An integer times a power of two. As in GHC 9.0, one of more than 64 bits is cut off and not rounded, and a Float is
// made by way of a Double.
static double scaled(Value integer, long exponent)
{
    IntegerView view;
    mpz_srcptr number = integer_view(&view, integer);
    long own = 0;
    double fraction = mpz_fits_slong_p(number) ? (double)mpz_get_si(number) : mpz_get_d_2exp(&own, number);
    return ldexp(fraction, (int)CLAMP(exponent + own, -FARTHEST_EXPONENT, FARTHEST_EXPONENT));
}

static Value convert(Machine *machine, RealKind kind, Value number)
{
    if (value_is_small(number))
        return real_new(kind, (double)value_small(number));
    if (!value_is_number(number))
        return hs_fail_on_type(machine);
    return real_new(kind, value_is_real(number) ? real_of(number) : scaled(number, 0));
}

static Value divide(Machine *machine, RealKind kind, const Value *arguments)
{
    bool fits = value_is_integer(arguments[0]) && value_is_integer(arguments[1]);
    return fits ? real_of_ratio(kind, arguments[0], arguments[1]) : hs_fail_on_type(machine);
}

static Value encode(Machine *machine, RealKind kind, const Value *arguments)
{
    if (!value_is_integer(arguments[0]) || !value_is_integer(arguments[1]))
        return hs_fail_on_type(machine);
    int64_t exponent = (int64_t)integer_low_bits(arguments[1]);
    return real_new(kind, scaled(arguments[0], CLAMP(exponent, SMALL_MIN, SMALL_MAX)));
}

#define MAKERS(name, kind)                                                                           \
    static Value to_##name(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)       \
    {                                                                                                \
        return convert(machine, kind, arguments[0]);                                                 \
    }                                                                                                \
    static Value ratio_to_##name(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments) \
    {                                                                                                \
        return divide(machine, kind, arguments);                                                     \
    }                                                                                                \
    static Value encode_##name(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)   \
    {                                                                                                \
        return encode(machine, kind, arguments);                                                     \
    }
MAKERS(double, REAL_DOUBLE)
MAKERS(float, REAL_FLOAT)

static Value decode(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_real(arguments[0]))
        return hs_fail_on_type(machine);
    int exponent;
    Value mantissa = value_of_small(real_decode(arguments[0], &exponent));
    return hs_tuple(machine, 2, (Value[]){mantissa, value_of_small(exponent)});
}

// A real that is too large for a small integer is whole already.
static Value to_integer(Machine *machine, Value real, double (*to_whole)(double))
{
    if (!value_is_real(real))
        return hs_fail_on_type(machine);
    if (fabs(real_of(real)) < (double)SMALL_MAX)
        return value_of_small((intptr_t)to_whole(real_of(real)));
    int exponent;
    mpz_t number;
    mpz_init_set_si(number, real_decode(real, &exponent));
    mpz_mul_2exp(number, number, (mp_bitcnt_t)exponent);
    Value integer = integer_of_mpz(number);
    mpz_clear(number);
    return integer;
}

#define ROUNDING(name)                                                                         \
    static Value by_##name(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments) \
    {                                                                                          \
        return to_integer(machine, arguments[0], name);                                        \
    }
ROUNDING(trunc)
ROUNDING(nearbyint)
ROUNDING(floor)
ROUNDING(ceil)

#define PREDICATE(name, holds)                                                            \
    static Value name(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments) \
    {                                                                                     \
        if (!value_is_real(arguments[0]))                                                 \
            return hs_fail_on_type(machine);                                              \
        double number = real_of(arguments[0]);                                            \
        return value_of_bool(holds);                                                      \
    }
PREDICATE(is_nan, isnan(number))
PREDICATE(is_infinite, isinf(number))
PREDICATE(is_negative_zero, number == 0 && signbit(number))
PREDICATE(is_denormalized, number != 0 && fabs(number) < (real_kind(arguments[0]) == REAL_FLOAT ? FLT_MIN : DBL_MIN))

static Value shortest_digits(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_real(arguments[0]))
        return hs_fail_on_type(machine);
    if (!isfinite(real_of(arguments[0])))
        return machine_fail(machine, ERROR_PROGRAM, "an infinity or a NaN has no digits");
    RealDigits shortest = real_digits(arguments[0]);
    Value digits = VALUE_NIL;
    for (size_t i = strlen(shortest.digits); i-- > 0;)
        digits = value_cons(value_of_small(shortest.digits[i] - '0'), digits);
    return hs_tuple(machine, 2, (Value[]){digits, value_of_small(shortest.exponent)});
}

static Value show(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_real(arguments[0]))
        return hs_fail_on_type(machine);
    g_autoptr(GString) text = g_string_new(NULL);
    real_append(text, arguments[0]);
    return value_of_text(text->str, text->len, arguments[1]);
}

// clang-format off
const HsHost hs_real_hosts[] = {
#define X(name) {"_" #name, 1, 1, apply_##name, .harmless = true, .shown = #name},
    ELEMENTARY_FUNCTIONS(X)
#undef X
    {"_sqrt", 1, 1, apply_sqrt, .harmless = true, .shown = "sqrt", .meaning = MEANS_SQUARE_ROOT},
    {"_absReal", 1, 1, apply_fabs, .harmless = true, .shown = "abs"},
    {"_negateReal", 1, 1, negate, .harmless = true, .shown = "negate"},
    {"_power", 2, 2, power, .harmless = true, .shown = "**"},
    {"_toDouble", 1, 1, to_double, .harmless = true, .meaning = MEANS_TO_DOUBLE},
    {"_toFloat", 1, 1, to_float, .harmless = true},
    {"_ratioToDouble", 2, 2, ratio_to_double, .harmless = true},
    {"_ratioToFloat", 2, 2, ratio_to_float, .harmless = true},
    {"_encodeDouble", 2, 2, encode_double, .harmless = true},
    {"_encodeFloat", 2, 2, encode_float, .harmless = true},
    {"_decodeReal", 1, 1, decode, .harmless = true, .shown = "decodeFloat"},
    {"_truncate", 1, 1, by_trunc, .harmless = true, .shown = "truncate"},
    {"_round", 1, 1, by_nearbyint, .harmless = true, .shown = "round"},
    {"_floor", 1, 1, by_floor, .harmless = true, .shown = "floor"},
    {"_ceiling", 1, 1, by_ceil, .harmless = true, .shown = "ceiling"},
    {"_isNaN", 1, 1, is_nan, .harmless = true, .shown = "isNaN"},
    {"_isInfinite", 1, 1, is_infinite, .harmless = true, .shown = "isInfinite"},
    {"_isNegativeZero", 1, 1, is_negative_zero, .harmless = true, .shown = "isNegativeZero"},
    {"_isDenormalized", 1, 1, is_denormalized, .harmless = true, .shown = "isDenormalized"},
    {"_shortestDigits", 1, 1, shortest_digits, .harmless = true},
    {"_showReal", 2, 1, show, .harmless = true, .prepends = true},
    {0},
};
// clang-format on
