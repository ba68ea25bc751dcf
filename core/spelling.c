#include "core/spelling.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

// Counts insertions, deletions, changes and swaps of neighbours, ignoring case.
static unsigned edit_distance(const char *left, unsigned rows, const char *right, unsigned columns)
{
    unsigned table[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (unsigned i = 0; i <= rows; i++) {
        for (unsigned j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                table[i][j] = i + j;
                continue;
            }
            unsigned change = g_ascii_tolower(left[i - 1]) != g_ascii_tolower(right[j - 1]);
            unsigned gap = MIN(table[i - 1][j], table[i][j - 1]) + 1;
            table[i][j] = MIN(gap, table[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                table[i][j] = MIN(table[i][j], table[i - 2][j - 2] + 1);
        }
    }
    return table[rows][columns];
}

void spelling_offer(Spelling *spelling, const char *candidate)
{
    size_t wanted_length = strlen(spelling->wanted);
    size_t length = strlen(candidate);
    if (wanted_length > LONGEST_NAME || length > LONGEST_NAME)
        return;

    unsigned distance = edit_distance(spelling->wanted, wanted_length, candidate, length);
    if (distance > (wanted_length + 2) / 4 || distance >= wanted_length)
        return;
    // Ties go to the first in the alphabet, so that the hint does not depend on the order of a hash table.
    if (!spelling->best || distance < spelling->distance ||
        (distance == spelling->distance && strcmp(candidate, spelling->best) < 0)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}

char *spelling_hint(const Spelling *spelling)
{
    return spelling->best ? g_strdup_printf("; did you mean '%s'?", spelling->best) : g_strdup("");
}
