// Adding built-in names to Haskell programs, for external calls.
#pragma once
#include "frontends/language.h"

// Called when the library is in place, before the source is read.
typedef bool HaskellExtension(Module *module, void *data, GError **error);

// Like `haskell_language.load`.
Module *haskell_load_with(Source *source, HaskellExtension *extension, void *data, GError **error);

// The same for a program that is to be rewritten and not run. Its external calls do not know their lines, so equal
// ones in different places are equal expressions.
Module *haskell_load_for_deriving(Source *source, GError **error);

// For an extension: makes a service a built-in under its own name. Fails with an ERROR_USAGE if the name is taken.
bool haskell_add_service(Module *module, const Service *service, GError **error);
