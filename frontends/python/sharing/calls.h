// The frame-evaluation hook (PEP 523). It sees each Python frame that starts or resumes. It answers a call from a rule
// if there is one, and otherwise runs the call and may derive a rule from it.
#pragma once
#include <stdbool.h>

// Installs the hook. Returns false if this CPython offers none, or if another tool has it.
bool calls_begin(void);
void calls_end(void);
