// Writes a target as a whole Haskell program, with what it needs of its source. The caller frees the text.
// If the module has types, the program is checked to have the same ones, and writing fails if it cannot be given them.
#pragma once
#include "frontends/haskell/target/outline.h"
#include "frontends/language.h"
#include "strategies/transform/target.h"

// The source, with the target's functions in the place of its own and the new ones at the end.
char *hs_write_revised(Module *module, const HsOutline *source, const Target *target, GError **error);

// An expression with unknowns, which are the parameters of its function.
typedef struct {
    Function *entry;
    const char *text;
    const char *type; // NULL without types
} HsQuestion;

// Translates `text` in the module, which owns all that the question then holds.
bool hs_ask(Module *module, const char *text, HsQuestion *question, GError **error);

// Writes the target first, with the source's imports and types, and only those of the source's functions that are still
// used. The first definition stands for the question; if it has no body, the question is written as it was asked.
// `action` is the body of `main`. A failure sets `*blamed` to the index of a definition that caused it.
char *hs_write_residual(Module *module, const HsOutline *source, const Target *target, const HsQuestion *question,
                        const char *action, guint *blamed, GError **error);
