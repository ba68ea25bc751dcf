// Checks that a typed program which was written from a target means what the target does. A *target* is the set of
// definitions that specializing or transforming has derived; see strategies/transform/target.h.
//
// Rules have no types, so inference may give their text other ones than the source had: Integer for Int, say. The text
// is therefore translated again. It passes if each definition then uses only operations that it uses in the target,
// each at the same instances. That cannot tell apart two uses of one name in a definition, so those get annotations.
#pragma once
#include "frontends/haskell/target/vocabulary.h"

#define HS_DERIVED_NAME "<derived program>"

// Loads a derived program as if it stood beside `original`, whose modules it imports. Fails if it has no type.
Module *hs_load_derived(const Module *original, const char *text, GError **error);

// Adds to `annotated` the functions that one definition uses at different instances, or if `all` any that are used.
void hs_choose_annotations(HsVocabulary *vocabulary, const Target *target, bool all, GHashTable *annotated);

typedef struct {
    Module *original;
    HsVocabulary *vocabulary; // of the original
    const Target *target;
    const GPtrArray *names; // of its definitions
    const char *use;        // an expression that chooses the types of the first one, or NULL
} HsClaim;

// Checks `text` against the claim. On failure it adds to `annotated` the functions that the text no longer uses at the
// right type, or all functions if the text has no type. `*blamed` is then the index of a definition that is at fault,
// or 0 if none is known to be.
bool hs_verify(const HsClaim *claim, const char *text, GHashTable *annotated, guint *blamed, GError **error);
