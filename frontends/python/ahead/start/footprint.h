// An annotated function's *footprint* is what it may read of the program's objects. A call that is started early sees
// them as they are now, so it must not start past a change to one of them that the scout has only pretended to make.
//
// The scout does not see every change: an exception may lead the program another way. So what the call did read is
// checked again when it is claimed; see `python_call_holds`.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

void footprints_open(Scout *scout);

// Why the call cannot start here, or NULL. `objects` are those in its arguments that are not plain data, and
// `settled` is a tuple of the positional ones as real objects, or NULL.
const Cause *footprint_check(Scout *scout, Annotated *function, const Arguments *arguments, const GPtrArray *objects,
                             PyObject *settled);

// Why the call cannot be given copies of these records, or NULL: it may count something in them.
const Cause *footprint_check_copies(Scout *scout, Annotated *function, const GPtrArray *records);
