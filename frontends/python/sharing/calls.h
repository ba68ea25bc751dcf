// The hook: it sees each Python frame that starts or resumes, and answers calls from rules or derives those.
#pragma once
#include <stdbool.h>

// False if this CPython has no hook to give.
bool calls_begin(void);
void calls_end(void);
