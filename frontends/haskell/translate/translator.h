// Translates Haskell sources into a program. A function of the library is parsed and translated only when something
// uses it. After an error in an expression the translator is as it was before.
#pragma once
#include "frontends/haskell/translate/scope.h"

HsScope *hs_translator_new(Program *program);
void hs_translator_free(HsScope *scope);

// Puts a host function or a primitive into the library, under its own name.
void hs_translator_add_built_in(HsScope *scope, Function *function);

// The same for a host function of strings, which are evaluated in full before it is called.
void hs_translator_add_on_strings(HsScope *scope, Function *host);

// These take sources that outlive the program: one function's equations, and then the types and fixities.
void hs_translator_add_library_function(HsScope *scope, const char *name, const Source *equations);
void hs_translator_add_library_declarations(HsScope *scope, const Source *source);

const HsMeaning *hs_translator_library_meaning(HsScope *scope, const char *name);

bool hs_translate_module(HsScope *scope, const Source *source, GError **error);

// A function for an expression. If `open`, its unknown names are the parameters. If `wrapper` is not NULL, the
// library's function of that name is applied to the value.
Function *hs_translate_expression(HsScope *scope, const Source *source, bool open, const char *wrapper, GError **error);

// The `main` of the module, which was translated from `source`.
Function *hs_translator_main(HsScope *scope, const Source *source, GError **error);

// The public names in scope, borrowed. The caller frees the array.
GPtrArray *hs_translator_names(const HsScope *scope);
