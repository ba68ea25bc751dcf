// The .hs files of this folder, which the build embeds. They form one scope, so any may use the names of any other.
// A helper's name starts with '_', or for a constructor ends with '\''; those that no file defines are in runtime/.
#pragma once
#include "core/source.h"

extern const Source hs_prelude[]; // ends with one without a name
