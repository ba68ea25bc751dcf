// The memory that holds one machine's code. A page is writable only while code is copied into it, and is not executable
// then. So none of the machine's code may be running, or waiting on the C stack, during these calls.
#pragma once
#include "strategies/native/x86.h"

// A zeroed Pages is empty and ready for use.
typedef struct {
    uint8_t *start;
    size_t used;
    bool is_full;
    bool is_refused; // the system has refused a change of protection, so no code here may be run any more
} Pages;

// Links the code into the pages, or returns false. If ATONCE_PERF_MAP is set, it tells `perf` the name.
bool pages_add(Pages *pages, const Assembler *code, const char *name);

// Overwrites the start of code that has been added.
bool pages_patch(Pages *pages, const Assembler *code, const void *address);

void pages_clear(Pages *pages);
