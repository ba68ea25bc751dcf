// What `atonce explain` says of a .hs or .rec program: which functions take its steps, and whether they are shared.
//
// The program is run for real, once, with a profile. Dry runs then count how the calls of its busiest functions repeat,
// and try other strategies. Each run is stopped after a short time.
#pragma once
#include "frontends/options.h"

// Also explains the program's external calls, if it makes any, from `options->trace`. Fails as the program does.
bool explain_steps(const Options *options, GError **error);
