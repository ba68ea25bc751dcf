// libFuzzer's way into a fuzz target.
#include <stdint.h>

#include "core/heap.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    heap_enter();
    fuzz_input((const char *)bytes, length);
    heap_leave();
    return 0;
}
