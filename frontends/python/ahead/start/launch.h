// The annotated calls that the scout comes upon. These are the `invoke` and `finish` of its `Launcher`.
#pragma once
#include "frontends/python/ahead/overlay/scout.h"

PyObject *invoke_annotated(Scout *scout, Annotated *function, const Arguments *arguments, bool awaited);
PyObject *finish_awaited_call(Scout *scout);
