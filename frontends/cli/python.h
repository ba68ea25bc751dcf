// Hands a command over to the user's Python interpreter. The command itself never links to one.
#pragma once
#include "frontends/options.h"

// The schedule that a Python program follows under these options, as `_schedule_for` in atonce/_runs.py chooses it.
// `strategy` stands in for the options' own, unless it is NULL.
const char *python_schedule(const Options *options, const char *strategy);

// Becomes the interpreter, which gives `atonce._command` the words COMMAND FILE name=value... -- ARGS, naming only
// the options that were given. `extra` is more settings, as a name and a text by turns, ending with NULL; or NULL.
// Returns only on failure.
bool python_exec(const char *command, const Options *options, const char *const *extra, GError **error);
