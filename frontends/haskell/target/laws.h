// Translates the laws that a script states.
#pragma once
#include "frontends/haskell/target/vocabulary.h"
#include "strategies/transform/laws/law.h"

// The cases of a law in a module with types. `sides` is the text of a list of its two sides, on a line or more of its
// own, and `variables` are the names that are its variables even if the program defines them. The first case is the one
// to test at once. An error that has a place gives it within `sides`, in a source without a name.
LawCase *hs_law_cases(Module *module, HsVocabulary *vocabulary, const char *name, const char *variables,
                      const char *sides, GError **error);
