// Unbounded integers. One that fits a small integer is always small; any other is a node that holds GMP limbs.
#pragma once
#include <gmp.h>

#include "graph/node.h"

// The fields of such a node: GMP's signed count of limbs, and then the limbs.
enum { BIGNUM_SIZE, BIGNUM_LIMBS };

static inline bool value_is_integer(Value value)
{
    return value_is_small(value) || value_is(value, NODE_BIGNUM);
}

Value integer_of_mpz(const mpz_t number);

// The low 64 bits of an integer, in two's complement.
static inline uint64_t integer_low_bits(Value value)
{
    if (value_is_small(value))
        return (uint64_t)value_small(value);
    const Value *fields = value_node(value)->fields;
    return (intptr_t)fields[BIGNUM_SIZE] < 0 ? -fields[BIGNUM_LIMBS] : fields[BIGNUM_LIMBS];
}

static inline bool integer_fits_64_bits(Value value)
{
    return value_is_small(value) ||
           (intptr_t)value_node(value)->fields[BIGNUM_SIZE] == ((int64_t)integer_low_bits(value) < 0 ? -1 : 1);
}

Value integer_of_int64(int64_t number);
Value integer_of_uint64(uint64_t number);

// What an integer is as an Int, which wraps at 64 bits.
static inline Value integer_wrap(Value value)
{
    return value_is_small(value) ? value : integer_of_int64((int64_t)integer_low_bits(value));
}

// Reads digits, with an optional '-'. Returns NO_VALUE if they are not a number in `base`.
Value integer_parse(const char *digits, int base);

// A read-only GMP view of an integer. It points into the node, so `value` must stay reachable while it is in use.
typedef struct {
    mpz_t number;
    mp_limb_t limb;
} IntegerView;

mpz_srcptr integer_view(IntegerView *view, Value value);

// Computes `operation(left, right)`, such as mpz_add.
Value integer_compute(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Value left, Value right);

int integer_compare(Value left, Value right);
size_t integer_bytes(Value value);
void integer_append(GString *text, Value value); // in decimal
