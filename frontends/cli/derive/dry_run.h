// A run that is only there to be measured. Its output goes nowhere, it makes no external call and writes none of the
// user's files, and every one reads the same standard input, unless that is a terminal. Use it inside the heap's gate.
#pragma once
#include "frontends/language.h"
#include "frontends/options.h"

// Has later dry runs read these bytes first, which a real run has taken from standard input.
void dry_run_remember(const char *bytes, size_t length);

bool dry_run(const Options *options, Module *module, Machine *machine, Function *entry, GError **error);
