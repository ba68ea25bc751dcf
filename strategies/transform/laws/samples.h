// Generates the values that a law is tested on. They are expressions, so that they can be both run and printed.
#pragma once
#include "rules/program.h"

typedef enum {
    SHAPE_INTEGER,
    SHAPE_INT, // wraps at 64 bits
    SHAPE_DOUBLE,
    SHAPE_FLOAT,
    SHAPE_CHARACTER,
    SHAPE_RATIO, // of integers; its one variant has only a symbol
    SHAPE_FUNCTION,
    SHAPE_DATA,
} ShapeKind;

typedef struct Shape Shape;

// A constructor.
typedef struct {
    const Symbol *symbol; // NULL for a newtype that is represented by its one field
    uint32_t count;
    Shape **fields;
    bool *strict;
} Variant;

// A type without variables. Equal types are one object, so a recursive type is a cycle.
struct Shape {
    ShapeKind kind;
    Shape *argument, *result; // of a function
    uint32_t count;
    Variant *variants;
    uint32_t height; // of its shallowest value; see `shapes_measure`
};

// Sets the heights of shapes, among which are all the parts of each.
void shapes_measure(const GPtrArray *shapes);

typedef struct {
    Program *program;
    GRand *random;
    Variable *undefined;   // stands for a value that fails
    const GArray *numbers; // of int64_t: those that the tested functions are written with
    bool is_partial;       // whether to leave parts undefined
    bool is_extreme;       // whether numbers may be huge, infinite or not a number
} Sampler;

// A value of about `size` constructors at most, or a number of about that size. A type that has no finite value gets
// one that ends in `undefined`.
Expr *sample(const Sampler *sampler, const Shape *shape, uint32_t size);
