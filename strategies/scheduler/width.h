// How many calls a server has shown that it takes at once. A refusal narrows the width to the calls that are still in
// flight. Successes widen it again: by one call at first, and by twice as many each time that the server bears it.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t now, most;
    uint64_t step;      // what the last widening added, or 0 if there has been none since the last refusal
    uint64_t successes; // since the last change
    unsigned rounds;    // of successes, that are needed before the first widening
    int64_t not_before; // the time before which it is not widened
} Width;

Width width_new(uint64_t most);

// `others` are the calls that remain in flight. `pause` is what the refusal has cost them all, in microseconds.
void width_narrow(Width *width, uint64_t others, int64_t pause);
void width_note_success(Width *width);
