// Writes a target as a whole Haskell program, with what it needs of its source. The caller frees the text.
#pragma once
#include "frontends/haskell/target/outline.h"
#include "strategies/transform/target.h"

// The source, with the target's functions in the place of its own and the new ones at the end.
char *hs_write_revised(const HsOutline *source, Program *program, const Target *target);

// The target first, with the source's imports and types, and only those of its functions that are still used.
// `entry` is what the first definition stands for, and `action` is the body of `main`.
char *hs_write_residual(const HsOutline *source, Program *program, const Target *target, const Function *entry,
                        const char *action);
