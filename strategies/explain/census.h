// How the first calls of some functions repeat, as a lazy run of the program shows it.
//
// Each argument is looked at twice: as it arrives, and a while later, when the program has evaluated what it needs of
// it. Equal arguments may look different at either time, so the counts of distinct calls err on the high side.
#pragma once
#include "strategies/machine/machine.h"

enum { MOST_LAZY_FIELDS = 64 };

typedef struct {
    uint32_t calls_without; // distinct calls, if this argument is left out
    uint32_t values;        // distinct ones
    bool rebuilt;           // equal values arrive as different nodes, and not fully evaluated
    bool rebuilt_array;     // equal values hold different arrays

    // The user's constructor whose fields most often arrive as thunks, or NULL; and a bit for each such field.
    const Symbol *lazy_constructor;
    uint64_t lazy_fields;
} ArgumentCount;

typedef struct {
    uint32_t calls, distinct;
    ArgumentCount *arguments; // for each parameter, captured ones included
} CallCount;

// Makes a lazy machine that has not run yet count the calls of `functions`. Those may be of another loading of its
// program, and must outlive it.
void census_attach(Machine *machine, const GPtrArray *functions);

// Whether it has seen all that it wants, so that the run may be stopped.
bool census_is_complete(const Machine *machine);

// The counts for one of the functions, by its place among them. They are the machine's.
const CallCount *census_count(Machine *machine, guint index);
