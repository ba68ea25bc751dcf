#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/program.h"

void fuzz_input(const char *bytes, size_t length)
{
    fuzz_program(&haskell_language, bytes, length);
}
