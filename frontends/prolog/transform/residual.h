// Writes a residual program: the source's declarations, those of its predicates that may still be called, and the
// versions.
#pragma once
#include "frontends/prolog/transform/versions.h"

// `main` is a goal to run when the program is loaded, or NULL. `notes` are lines that become comments.
char *cl_write_residual(const ClVersions *versions, PlTerm *main, const GPtrArray *notes);
