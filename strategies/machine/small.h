// Arithmetic on small integers, without taking off their tags where that can be done.
// Each returns false if an operand is not small, or the result would not be.
#pragma once
#include "graph/node.h"

static inline bool small_add(Value left, Value right, Value *result)
{
    return value_is_small(left & right) &&
           !__builtin_add_overflow((intptr_t)left - 1, (intptr_t)right, (intptr_t *)result);
}

static inline bool small_subtract(Value left, Value right, Value *result)
{
    return value_is_small(left & right) &&
           !__builtin_sub_overflow((intptr_t)left, (intptr_t)right - 1, (intptr_t *)result);
}

static inline bool small_multiply(Value left, Value right, Value *result)
{
    intptr_t product;
    if (!value_is_small(left & right) || __builtin_mul_overflow((intptr_t)left - 1, value_small(right), &product))
        return false;
    *result = (Value)product + 1;
    return true;
}

// `/` is for reals alone.
static inline bool small_divide(Value left G_GNUC_UNUSED, Value right G_GNUC_UNUSED, const Value *result G_GNUC_UNUSED)
{
    return false;
}

// Dividing by -1 may overflow, so it is left to the general case, as 0 is.
static inline bool small_divisible(Value left, Value right)
{
    return value_is_small(left & right) && (uintptr_t)(value_small(right) + 1) > 1;
}

// Whether truncating the quotient has rounded it up.
static inline bool small_rounded_up(Value left, Value right)
{
    return value_small(left) % value_small(right) != 0 && (intptr_t)(left ^ right) < 0;
}

static inline bool small_quot(Value left, Value right, Value *result)
{
    return small_divisible(left, right) && (*result = value_of_small(value_small(left) / value_small(right)));
}

static inline bool small_rem(Value left, Value right, Value *result)
{
    return small_divisible(left, right) && (*result = value_of_small(value_small(left) % value_small(right)));
}

static inline bool small_div(Value left, Value right, Value *result)
{
    if (!small_quot(left, right, result))
        return false;
    *result = value_of_small(value_small(*result) - small_rounded_up(left, right));
    return true;
}

static inline bool small_mod(Value left, Value right, Value *result)
{
    if (!small_rem(left, right, result))
        return false;
    *result = value_of_small(value_small(*result) + (small_rounded_up(left, right) ? value_small(right) : 0));
    return true;
}
