// The .hs files of this folder, which the build embeds. They form one scope, so any may use the names of any other.
// A helper's name starts with '_', or for a constructor ends with '\''; those that no file defines are in runtime/.
//
// The build cuts the files up, so that a run parses only the functions that it uses. For that, every equation starts
// with its function's name, an operator's in brackets, and there are no signatures.
#pragma once
#include "core/source.h"

typedef struct {
    const char *name;
    Source equations;
} HsPreludeFunction;

extern const HsPreludeFunction hs_prelude_functions[]; // ends with one without a name
extern const Source hs_prelude_declarations;           // the types and the fixities
