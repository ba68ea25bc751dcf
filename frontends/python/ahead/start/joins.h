// Long texts that the scout has put together. A scan goes over the calls that the last one started, and would build and
// compare their prompts again. With the same object at hand it does neither.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

// The parts end to end, if they are all strings and make a long one. Otherwise NULL, and the scan goes on.
PyObject *joins_join(Scout *scout, PyObject *const *parts, size_t count);

// Lets go of the texts that no call holds any more. `joins` is the forecast's dict of them, or NULL.
void joins_sweep(PyObject *joins);
