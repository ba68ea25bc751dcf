// Floating-point numbers, called reals here. Each is a node that says whether it is a Double or a Float, and that
// holds a C double either way. Two reals are the same value if their bits are, so 0.0 and -0.0 differ.
#pragma once
#include <string.h>

#include "graph/integer.h"

typedef enum { REAL_DOUBLE, REAL_FLOAT } RealKind;

enum { REAL_MOST_DIGITS = 17 };

static inline bool value_is_real(Value value)
{
    return value_is(value, NODE_REAL);
}

static inline bool value_is_number(Value value)
{
    return value_is_integer(value) || value_is_real(value);
}

static inline RealKind real_kind(Value value)
{
    return (RealKind)node_number(value_node(value));
}

static inline uint64_t real_bits(Value value)
{
    return value_node(value)->fields[0];
}

static inline double real_of(Value value)
{
    double number;
    memcpy(&number, value_node(value)->fields, sizeof number);
    return number;
}

// Makes a fresh node with room for one field a real. A Float is rounded.
static inline Value real_fill(Node *node, RealKind kind, double number)
{
    number = kind == REAL_FLOAT ? (double)(float)number : number;
    *node = (Node){.head = NODE_HEAD(NODE_REAL, kind), .closed = true};
    memcpy(node->fields, &number, sizeof number);
    return value_of_node(node);
}

static inline Value real_new(RealKind kind, double number)
{
    return real_fill(node_new(NODE_REAL, kind, 1), kind, number);
}

Value real_of_bits(RealKind kind, uint64_t bits);

// The real that is nearest to a quotient of two integers. Dividing by 0 gives an infinity or a NaN.
Value real_of_ratio(RealKind kind, Value numerator, Value denominator);

// Returns a mantissa of 53 or 24 bits, or 0, such that the real is `mantissa * 2 ^ *exponent`. An infinity or a NaN
// counts as the number that its bits would be.
int64_t real_decode(Value value, int *exponent);

// The fewest decimal digits that tell a finite real's absolute value from its neighbours; it is 0.digits * 10 ^
// exponent.
typedef struct {
    char digits[REAL_MOST_DIGITS + 1];
    int exponent;
} RealDigits;

RealDigits real_digits(Value value);

// As Haskell shows it: 0.1, 1.0e-2, -Infinity.
void real_append(GString *text, Value value);

// Whether both are numbers, and the same value.
bool numbers_are_same(Value left, Value right);
