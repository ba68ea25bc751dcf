// The numbers of equal unordered calls. Any thread may use a numbering, and after a fork the
// parent and the child go on sharing it, or they would replay each other's answers.
#pragma once
#include "rules/store/store.h"

typedef struct Numbering Numbering;

Numbering *numbering_new(void);
Numbering *numbering_named(const char *name); // the same one each time, for as long as the process lives
void numbering_unref(Numbering *numbering);

enum { NO_NUMBER = -1 };

// A series is the calls that are equal. Takes the number `wanted` in it, or for NO_NUMBER the lowest that is free.
// Returns that, or NO_NUMBER if the wanted one is not free or there is an error.
int64_t numbering_take(Numbering *numbering, Digest series, int64_t wanted, GError **error);

// The same for the lowest free number, if that is below `bound`.
int64_t numbering_take_lower(Numbering *numbering, Digest series, uint32_t bound, GError **error);

void numbering_give_back(Numbering *numbering, Digest series, uint32_t number);
