// The files of the two libraries, which the build embeds: library/ for typed programs, and prelude/ for untyped ones.
// In each, the module `Base` has several files, which form one scope. A private helper's name starts with an
// underscore, or for a constructor ends with a prime.
#pragma once
#include "core/source.h"

typedef struct {
    const char *module;
    Source source;
} HsLibraryFile;

// Each ends with an entry without a module.
extern const HsLibraryFile hs_typed_library[];
extern const HsLibraryFile hs_untyped_library[];
