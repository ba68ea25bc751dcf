// Hands a command over to the user's Python interpreter. The command itself never links to one.
#pragma once
#include "frontends/options.h"

// The schedule that a Python program follows under these options, as `_schedule_for` in atonce/_runs.py chooses it.
// `strategy` stands in for the options' own, unless it is NULL.
const char *python_schedule(const Options *options, const char *strategy);

// Replaces this process by the interpreter, which gives `atonce._command` the words COMMAND FILE name=value... -- ARGS.
// Only the options that were given are named. `extra` is NULL, or further settings as alternating names and texts that
// end with NULL. Returns only on failure.
bool python_exec(const char *command, const Options *options, const char *const *extra, GError **error);
