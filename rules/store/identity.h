// What a symbol is known by from one run to the next.
#pragma once
#include "rules/program.h"
#include "rules/store/store.h"

// A digest of a constructor's name and place in its type; or of a function's name and rules, and those of all that it
// may call. Places in the source and the names of variables do not count.
Digest symbol_identity(const Program *program, const Symbol *symbol);
