// Finds what a misspelt name was meant to be. Start with `(Spelling){.wanted = name}` and offer every valid name.
#pragma once

typedef struct {
    const char *wanted;
    const char *best; // borrowed from the caller; NULL while nothing offered is close
    unsigned distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *candidate);

// Returns "; did you mean 'x'?", or "" if nothing was close. The caller frees it.
char *spelling_hint(const Spelling *spelling);
