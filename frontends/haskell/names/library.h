// The two libraries' files, which the build embeds: library/ for typed programs, and prelude/ for untyped ones.
// The module `Base` of each has several files, which form one scope. A helper's name starts with '_', or for a
// constructor ends with '\''.
#pragma once
#include "core/source.h"

typedef struct {
    const char *module;
    Source source;
} HsLibraryFile;

// Each ends with an entry without a module.
extern const HsLibraryFile hs_typed_library[];
extern const HsLibraryFile hs_untyped_library[];
