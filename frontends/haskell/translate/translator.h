// Translates resolved trees, with the checker's evidence if there is any, into functions of the context's program.
//
// A function of the library is checked and translated only when something uses it, and before the call that met it
// returns. Errors are kept in the world's context, and the translator can be used again after one in an expression.
// Several translators may add to one program, each for a world of its own.
#pragma once
#include "frontends/haskell/types/checker.h"

typedef struct HsTranslator HsTranslator;

// Borrows the world and the checker, which is NULL for an untyped program. `for_deriving` is as in HaskellSettings
// (haskell.h).
HsTranslator *hs_translator_new(HsWorld *world, HsChecker *checker, bool for_deriving);
void hs_translator_free(HsTranslator *translator);

// Says where to get a primitive that is not the machine's own, when it is first used. `find` returns NULL for a name
// that it does not know.
typedef Function *HsFindHost(void *data, const char *name);
void hs_translator_find_hosts(HsTranslator *translator, HsFindHost *find, void *data);

// Says what an external call is. Its strings are evaluated in full before it is made.
void hs_translator_add_external(HsTranslator *translator, Function *host);

// Translates all of a checked module of the program's own, after those that it imports.
void hs_translate_unit(HsTranslator *translator, HsUnit *unit);

// The function for a checked top-level value whose type has no constraint, such as `main`. NULL after an error.
Function *hs_translate_value(HsTranslator *translator, HsEntity *value);

// A new entry point for a checked value from `hs_world_expression`. If `wrapper` is not NULL, the function of that name
// in the library's base is applied to the result. NULL after an error.
Function *hs_translate_expression(HsTranslator *translator, HsEntity *value, const char *wrapper);

// The symbol of a constructor of the library's base; NULL if there is none, or if it is a newtype's that is erased.
Symbol *hs_translator_symbol(HsTranslator *translator, const char *name);
