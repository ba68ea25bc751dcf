// Translates the laws that a script states.
#pragma once
#include "frontends/haskell/target/vocabulary.h"
#include "strategies/transform/laws/law.h"

// Fails unless `text` is one expression. The error has its place, in a source without a name.
bool hs_check_side(Module *module, const char *text, GError **error);

// The cases of a law in a module with types. `sides` is the text of a list of its two sides, and `variables` are the
// names that are its variables even if the program defines them. The first case is the one to test at once. An error
// that has a place gives it in a source without a name, where `sides` starts on the second line.
LawCase *hs_law_cases(Module *module, HsVocabulary *vocabulary, const char *name, const char *variables,
                      const char *sides, GError **error);
