// Adding built-in names to Haskell programs, for external calls.
#pragma once
#include "frontends/language.h"

// Called when the library is in place, before the source is read.
typedef bool HaskellExtension(Module *module, void *data, GError **error);

// Like `haskell_language.load`.
Module *haskell_load_with(Source *source, HaskellExtension *extension, void *data, GError **error);

// For an extension: makes a host function of the module's program a built-in under its own name. Its arguments are
// strings, and reach it with every character evaluated, ready for `value_append_text`; all must be `host_strict`.
// Fails with an ERROR_USAGE if the name is taken.
bool haskell_define_on_strings(Module *module, Function *host, GError **error);
