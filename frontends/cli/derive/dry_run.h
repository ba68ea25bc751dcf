// A dry run is a run that is only there to be measured. Its output goes nowhere, it makes no external call, and it
// writes none of the user's files. All dry runs read the same standard input, unless that is a terminal. Call these
// functions inside the heap's gate.
#pragma once
#include "frontends/language.h"
#include "frontends/options.h"

// Saves bytes that a real run has taken from standard input, so that later dry runs read them first.
void dry_run_remember(const char *bytes, size_t length);

bool dry_run(const Options *options, Module *module, Machine *machine, Function *entry, GError **error);
