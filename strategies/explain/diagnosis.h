// Why a function that takes many steps is not shared, from a run's profile and a census of its calls.
#pragma once
#include "strategies/explain/census.h"
#include "strategies/explain/profile.h"

typedef enum {
    CAUSE_NONE,           // it is shared
    CAUSE_CONSTANT,       // it has no parameters, so it is computed once anyway
    CAUSE_EXTERNAL_CALL,  // it may make one
    CAUSE_GIVEN_FUNCTION, // it applies a function that it was given, which may make one
    CAUSE_UNOBSERVED,     // the census met too few of its calls
    CAUSE_NO_REPEATS,
    CAUSE_ONE_DIFFERS,   // its calls would repeat but for `argument`, which decides what they do
    CAUSE_ACCUMULATOR,   // they would repeat but for `argument`, which only gathers the result
    CAUSE_STRATEGY,      // they repeat, and the strategy was not told to share it, or not by the right arguments
    CAUSE_REBUILT_ARRAY, // they repeat, but `argument` holds an array that is built again for each
    CAUSE_LAZY_FIELDS,   // likewise, with a constructor of the user's whose fields are not evaluated
    CAUSE_REBUILT,       // likewise, with any other value that is not evaluated
    CAUSE_TOO_CHEAP,     // they repeat, and take less than a look-up
    CAUSE_DID_NOT_PAY,   // they repeat, and none of the above holds
} Cause;

typedef struct {
    Cause cause;
    uint32_t argument; // the position of the parameter that the cause is about, captured ones included
} Diagnosis;

Diagnosis diagnose(Program *program, const Strategy *strategy, const ProfileRow *row, const CallCount *count);
