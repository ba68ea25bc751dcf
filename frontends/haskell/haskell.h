// Loads a Haskell program with settings that `haskell_language.load` does not offer, and answers questions about a
// loaded one.
#pragma once
#include "frontends/haskell/reading.h"
#include "frontends/language.h"

typedef struct {
    bool is_untyped;  // whether to do without types even if the program has them
    bool needs_types; // whether a program that has none is refused

    // Whether the program is to be rewritten and not run. Its external calls then do not know their lines, so equal
    // ones in different places are equal expressions.
    bool for_deriving;
    bool for_laws; // whether it is to be rewritten by laws, and so must tell reals apart; see rules/program.h

    // Further external calls, which become built-ins under their own names. Loading fails with an ERROR_USAGE if a name
    // is taken.
    const Service *const *services;
    size_t service_count;
} HaskellSettings;

Module *haskell_load_with(Source *source, const HaskellSettings *settings, GError **error);

// Whether a loaded program runs with types.
bool haskell_is_typed(const Module *module);

// Returns the reading of the program's file (see reading.h), which the module owns.
HsReading *haskell_reading(const Module *module);

// The type of an expression in the program's scope. Takes ownership of `source`; the caller frees the result.
char *haskell_type_of(Module *module, Source *source, GError **error);
