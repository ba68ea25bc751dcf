// Narrowing integers, their bits, and their common divisors.
#include "frontends/haskell/runtime/hosts.h"
#include "graph/integer.h"

enum { WORD_BITS = 64, LARGEST_BYTES_AHEAD = 256 };

static bool are_integers(const Value *values)
{
    return value_is_integer(values[0]) && value_is_integer(values[1]);
}

static Value to_int(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return value_is_integer(arguments[0]) ? integer_wrap(arguments[0]) : hs_fail_on_type(machine);
}

// Takes a width in bits and an integer, and wraps the integer to that width.
static Value narrow(Machine *machine, const Value *arguments, bool is_signed)
{
    intptr_t width = value_is_small(arguments[0]) ? value_small(arguments[0]) : 0;
    if (width < 1 || width > WORD_BITS || !value_is_integer(arguments[1]))
        return hs_fail_on_type(machine);
    intptr_t spare = WORD_BITS - width;
    uint64_t bits = integer_low_bits(arguments[1]) << spare;
    return is_signed ? integer_of_int64((int64_t)bits >> spare) : integer_of_uint64(bits >> spare);
}

static Value narrow_signed(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return narrow(machine, arguments, true);
}

static Value narrow_unsigned(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    return narrow(machine, arguments, false);
}

static Value combine(Machine *machine, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), const Value *arguments)
{
    return are_integers(arguments) ? integer_compute(operation, arguments[0], arguments[1]) : hs_fail_on_type(machine);
}

static Value common_divisor(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_small(arguments[0] & arguments[1]))
        return combine(machine, mpz_gcd, arguments);
    mp_limb_t left = (mp_limb_t)ABS(value_small(arguments[0]));
    mp_limb_t right = (mp_limb_t)ABS(value_small(arguments[1]));
    return integer_of_uint64(left && right ? mpn_gcd_1(&left, 1, right) : left | right);
}

static Value bits_and(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    Value both = arguments[0] & arguments[1];
    return value_is_small(both) ? both : combine(machine, mpz_and, arguments);
}

static Value bits_or(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    bool are_small = value_is_small(arguments[0] & arguments[1]);
    return are_small ? arguments[0] | arguments[1] : combine(machine, mpz_ior, arguments);
}

static Value bits_xor(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    bool are_small = value_is_small(arguments[0] & arguments[1]);
    return are_small ? (arguments[0] ^ arguments[1]) | TAG_INTEGER : combine(machine, mpz_xor, arguments);
}

// A shift count beyond the small integers is treated as the largest of them, which gives the same outcome.
static mp_bitcnt_t places_of(Value count)
{
    return value_is_small(count) ? (mp_bitcnt_t)MAX(value_small(count), 0) : SMALL_MAX;
}

static Value shifted(void (*shift)(mpz_ptr, mpz_srcptr, mp_bitcnt_t), Value number, mp_bitcnt_t places)
{
    IntegerView view;
    mpz_t result;
    mpz_init(result);
    shift(result, integer_view(&view, number), places);
    Value value = integer_of_mpz(result);
    mpz_clear(result);
    return value;
}

static Value shift_left_far(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!are_integers(arguments))
        return hs_fail_on_type(machine);
    mp_bitcnt_t places = places_of(arguments[1]);
    size_t bytes = integer_bytes(arguments[0]) + places / CHAR_BIT;
    if (bytes / sizeof(mp_limb_t) >= INT_MAX)
        return machine_fail(machine, ERROR_LIMIT, "out of memory: an integer is shifted too far");
    return machine_has_room(machine, 2 * bytes) ? shifted(mpz_mul_2exp, arguments[0], places) : NO_VALUE;
}

// A large result is left to a host function that is not `harmless`, so that it is never computed speculatively.
static Value shift_left(Machine *machine, void *data, const Value *arguments)
{
    if (!are_integers(arguments))
        return hs_fail_on_type(machine);
    Value number = arguments[0];
    mp_bitcnt_t places = places_of(arguments[1]);
    int64_t product = 0;
    if (number == value_of_small(0) || (value_is_small(number) && places < WORD_BITS - 1 &&
                                        !__builtin_mul_overflow(value_small(number), (int64_t)1 << places, &product)))
        return integer_of_int64(product);
    if (integer_bytes(number) + places / CHAR_BIT > LARGEST_BYTES_AHEAD)
        return value_build(hs_primitive(data, "_shiftLeftFar")->symbol, arguments);
    return shifted(mpz_mul_2exp, number, places);
}

static Value shift_right(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!are_integers(arguments))
        return hs_fail_on_type(machine);
    mp_bitcnt_t places = places_of(arguments[1]);
    if (value_is_small(arguments[0]))
        return value_of_small(value_small(arguments[0]) >> MIN(places, WORD_BITS - 1));
    return shifted(mpz_fdiv_q_2exp, arguments[0], places);
}

static Value count_ones(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_integer(arguments[0]))
        return hs_fail_on_type(machine);
    IntegerView view;
    mpz_srcptr number = integer_view(&view, arguments[0]);
    mp_size_t limbs = (mp_size_t)mpz_size(number);
    return integer_of_uint64(limbs > 0 ? mpn_popcount(mpz_limbs_read(number), limbs) : 0);
}

static Value bit_length(Machine *machine, G_GNUC_UNUSED void *data, const Value *arguments)
{
    if (!value_is_integer(arguments[0]))
        return hs_fail_on_type(machine);
    IntegerView view;
    mpz_srcptr number = integer_view(&view, arguments[0]);
    return integer_of_uint64(mpz_sgn(number) ? mpz_sizeinbase(number, 2) : 0);
}

const HsHost hs_integer_hosts[] = {
    {"_toInt", 1, 1, to_int, .harmless = true, .meaning = MEANS_TO_INT},
    {"_narrowSigned", 2, 2, narrow_signed, .harmless = true},
    {"_narrowUnsigned", 2, 2, narrow_unsigned, .harmless = true},
    {"_gcd", 2, 2, common_divisor, .harmless = true, .shown = "gcd"},
    {"_and", 2, 2, bits_and, .harmless = true, .meaning = MEANS_AND},
    {"_or", 2, 2, bits_or, .harmless = true, .meaning = MEANS_OR},
    {"_xor", 2, 2, bits_xor, .harmless = true, .meaning = MEANS_XOR},
    {"_shiftLeft", 2, 2, shift_left, .harmless = true},
    {"_shiftLeftFar", 2, 2, shift_left_far, .harmless = false},
    {"_shiftRight", 2, 2, shift_right, .harmless = true},
    {"_popCount", 1, 1, count_ones, .harmless = true},
    {"_bitLength", 1, 1, bit_length, .harmless = true},
    {0},
};
