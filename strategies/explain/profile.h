// Which of the user's functions take a run's steps. The count is exact, but lazy evaluation blurs whose steps they are:
// those of the library go to the user's function that ran last, which need not be the one that asked for them.
#pragma once
#include "strategies/sharing/sharing.h"

typedef struct {
    Function *function;
    uint64_t steps;       // with those of its list comprehensions and sections
    Function *library;    // the library function in whose calls it spends the most, or NULL
    uint64_t in_library;  // steps
    SharingTotals shared; // zero if the strategy never took its calls over
} ProfileRow;

// Call it before anything of the program has run.
void profile_start(Program *program);

// A row for each function that took a step, those with the most first. The caller frees the array.
GArray *profile_rows(const Machine *machine);
