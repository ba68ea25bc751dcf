// The order of growth that a few measurements show. It is a reading of the largest sizes, not a proof.
#pragma once
#include <stddef.h>

typedef struct {
    double x, y;
} Point;

typedef enum { GROWTH_UNKNOWN, GROWTH_POLYNOMIAL, GROWTH_EXPONENTIAL } GrowthKind;

typedef struct {
    GrowthKind kind;
    double rate; // k in n^k, or b in b^n
} Growth;

// `points` are in order of x. Two give a power; it takes three to tell an exponential from one.
Growth growth_of(const Point *points, size_t count);

// "n^1.02", "1.62^n", or "" if unknown. The caller frees it.
char *growth_text(Growth growth);
