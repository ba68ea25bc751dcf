// Finds the order of growth that a few measurements show, if they show one. The result is a fit to the largest sizes,
// not a proof.
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { GROWTH_LEAST_LARGEST = 16 }; // counts show no power unless the sizes reach this

typedef struct {
    double x, y;
} Point;

typedef enum {
    GROWTH_UNKNOWN,
    GROWTH_POLYNOMIAL,  // n^rate
    GROWTH_LOGARITHMIC, // n^rate log n, with a whole rate
    GROWTH_EXPONENTIAL, // rate^n
} GrowthKind;

typedef struct {
    GrowthKind kind;
    double rate;
} Growth;

// How far the measurements can be trusted.
typedef enum {
    PRECISION_EXACT, // counts
    PRECISION_ROUGH, // counts that include an irregular overhead, so that only a perfect fit means anything
    PRECISION_NOISY, // times and amounts of memory
} Precision;

// `points` are in order of x, and each y is above 0. An order is returned only if it fits more points than it has
// constants, and those lie far enough apart to tell it from the other orders.
Growth growth_of(const Point *points, size_t count, Precision precision);

// Returns the power of n that the largest points suggest, however loosely, or 2 if there are too few points.
double growth_steepness(const Point *points, size_t count);

// "n^1.02", "n log n", "1.62^n", or "" if unknown. The caller frees it.
char *growth_text(Growth growth);
