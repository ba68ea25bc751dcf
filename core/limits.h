// Bounds on a run. Reaching one is an ERROR_LIMIT.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define UNLIMITED UINT64_MAX

typedef struct {
    uint64_t steps;
    uint64_t memory; // bytes of heap and stack together
    uint64_t calls;
    bool no_native; // nothing is compiled to machine code
} Limits;

// Returns limits with no bound on steps or calls. Memory is bounded at half of what the system would give this process,
// so that a runaway program ends with a message and is not killed.
Limits limits_default(void);

// Lets a machine that has made `spent` steps make `more`.
static inline void limits_allow_steps(Limits *limits, uint64_t spent, uint64_t more)
{
    limits->steps = more > UNLIMITED - spent ? UNLIMITED : spent + more;
}
