// Keeping derived rules from one run to the next. There is an entry for each function, under the identity of its code,
// so that editing one function costs the rules of its callers alone. `partial`, `ultimate` and `auto` use each other's
// rules; `memo` has its own. Under any other strategy these do nothing.
#pragma once
#include "rules/store/store.h"
#include "strategies/machine/machine.h"

// Gives the stored rules to a machine that has not run yet.
bool sharing_load(Machine *machine, Store *store, GError **error);

// Stores the rules of each function for which the machine has derived any.
bool sharing_save(Machine *machine, Store *store, GError **error);
