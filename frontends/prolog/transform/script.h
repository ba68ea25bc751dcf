// Runs a script of unfold/fold steps on a Prolog program. docs/clauses.md describes the steps.
#pragma once
#include "core/source.h"

// Returns the source's text with the target's clauses in it, which the caller frees. Unless `log` is NULL, each step
// and the rules after it are appended there.
char *cl_run_script(const Source *source, const Source *script, GString *log, GError **error);
