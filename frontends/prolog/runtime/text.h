// The terms of a running program as text.
#pragma once
#include "frontends/prolog/runtime/terms.h"
#include "frontends/prolog/syntax/writer.h"

// Appends a term, which may be canonical; see `pl_write`. `names` maps unbound variables to names, and may be NULL.
// Any other variable is numbered when it is first written, so its name does not depend on the strategy.
bool term_write(GString *text, Logic *logic, Value term, PlStyle style, int priority, GHashTable *names);

// Writes to the program's output.
bool logic_print(Logic *logic, const GString *text, GError **error);
