// A fuzz target. Each is one file, NAME.c, that defines `fuzz_input`; its seeds, and every input that once broke it,
// are in inputs/NAME/. `scripts/fuzz NAME` links it to libFuzzer, and the unit tests run it on the kept inputs.
#pragma once
#include <stddef.h>

// Gives `bytes`, which are not NUL-terminated, to the parser. Runs inside the heap's gate. It passes by returning,
// whether or not the parser took the input; `g_assert` whatever else must hold.
void fuzz_input(const char *bytes, size_t length);
