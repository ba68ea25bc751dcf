// What a derived program may call things. Translation leaves no types, and gives the library's helpers and each version
// of an overloaded value a function of its own. A vocabulary leads from those back to names that the source can use.
#pragma once
#include "frontends/haskell/reading.h"
#include "frontends/haskell/target/outline.h"
#include "frontends/language.h"
#include "rules/print.h"
#include "strategies/transform/target.h"

typedef struct HsVocabulary HsVocabulary;

// Borrows both. The outline matters only if the module has no types, and may otherwise be NULL.
HsVocabulary *hs_vocabulary_new(Module *module, const HsOutline *outline);
void hs_vocabulary_free(HsVocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HsVocabulary, hs_vocabulary_free)

Naming hs_vocabulary_naming(HsVocabulary *vocabulary);

// The rest is for a module with types. Its strings belong to the vocabulary.

// Returns a scope for printing rules. The functions in `annotated`, which is borrowed, are written with their types
// where those are known.
PrintScope hs_vocabulary_scope(HsVocabulary *vocabulary, GHashTable *annotated);

// A type as the checker prints it, with its names qualified as the source needs them; NULL if one is private.
const char *hs_vocabulary_type(HsVocabulary *vocabulary, const char *type);

// Appends the imports that the names given out so far need.
void hs_vocabulary_write_imports(const HsVocabulary *vocabulary, GString *text);

// A text that is equal for two functions, also of different modules, if they are one value at the same instances.
const char *hs_vocabulary_identity(HsVocabulary *vocabulary, const Function *function);

// The name under which the program's file defines this function at the top. NULL if it does not, or if the function is
// overloaded and nothing has chosen its instances.
const char *hs_vocabulary_defined_name(HsVocabulary *vocabulary, const Function *function);
