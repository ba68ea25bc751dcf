// The Prolog halves of `specialize` and `transform`. They need `input_identify` to have succeeded, and write to `path`,
// or if that is NULL to standard output.
#pragma once
#include "frontends/cli/input.h"

bool has_clauses(const Options *options);

// `main` is the text of --main, or NULL. `work` is the value of --max-steps, or 0 if the user gave none.
bool specialize_clauses(const Options *options, const char *main, uint64_t versions, uint64_t work, const char *path,
                        GError **error);
bool transform_clauses(const Options *options, const Source *script, bool shows_steps, const char *path,
                       GError **error);
