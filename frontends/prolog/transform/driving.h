// Works out the clauses of a version, by running its conjunction as far as what is known allows.
// Goals are taken from left to right, as a run takes them. One that cannot be done yet is kept, and from then on a
// binding of an unknown is kept as an equation in its place. So cuts, tests and effects see what they see in the
// source.
#pragma once
#include "frontends/prolog/transform/versions.h"

// How boldly a predicate is unfolded. It moves to the next level when it is blamed for an attempt whose work ran out.
typedef enum {
    CL_EAGER, // its calls are unfolded until one repeats
    CL_WARY,  // they are unfolded until one has grown, and then generalised
    CL_LEFT,  // they stay calls of the source's predicate
} ClCaution;

typedef struct {
    ClVersions *versions;
    const ClCaution *cautions; // by the number of a predicate
    // By the number of a predicate, how many of its calls led to the place where the bindings were exhausted.
    unsigned *blame;
} ClDriving;

void cl_drive(const ClDriving *driving, ClVersion *version);
