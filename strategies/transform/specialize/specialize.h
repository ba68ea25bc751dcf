// Bottom-up partial evaluation: from an expression with unknowns, a program that has done all that does not need them.
//
// The machine does the computing: it evaluates whatever is closed, and says what an open call needs first. This module
// walks the rules around that, and writes down each test and operation that has to wait for an unknown. It always ends.
// The residual program evaluates nothing that the source would not, nor more often, and meets the same errors.
#pragma once
#include "strategies/machine/machine.h"
#include "strategies/transform/target.h"

enum { SPECIALIZE_VERSIONS = 1000, SPECIALIZE_STEPS = 20 * 1000 * 1000 };

typedef struct {
    // Once a function has more versions than this that test an unknown, one of its arguments is generalised.
    uint64_t versions;
    // `steps` bounds the evaluation of one closed expression. An expression that takes more is left to run time.
    Limits limits;
    Naming naming;
    bool keeps_library;      // no function of the library is unfolded
    const char *const *kept; // names of the source's functions whose calls stay calls, ending in NULL; or NULL
    bool keeps_data;         // no list is fused, no result is packed, and no map is looked into
} Specialization;

// The first definition is `residual`, which has the parameters of `entry`. No machine may have run the program.
// Call it inside the heap's gate. Fails only if the system gives no room for a stack.
Target *specialize(Program *program, Function *entry, const Specialization *how, GError **error);
