// `atonce check FILE.py`: runs a program in order, then several times under its schedule, and compares the runs.
#pragma once
#include "frontends/options.h"

// With `replay`, the first run's answers are stored and the later runs reuse them.
// Prints the verdict. Fails without an error if the runs differ.
bool rehearse(const Options *options, uint64_t runs, bool replay, GError **error);
