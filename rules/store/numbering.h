// The numbers of equal unordered calls; private to this folder. Any thread may use a numbering, and after a fork the
// parent and the child go on sharing it, or they would replay each other's answers.
#pragma once
#include "rules/store/store.h"

typedef struct Numbering Numbering;

Numbering *numbering_new(void);
Numbering *numbering_named(const char *name); // the same one each time, for as long as the process lives
void numbering_unref(Numbering *numbering);

// Sets the key's occurrence to the lowest number that no equal call has.
bool numbering_take(Numbering *numbering, EntryKey *key, GError **error);
void numbering_give_back(Numbering *numbering, const EntryKey *key);
