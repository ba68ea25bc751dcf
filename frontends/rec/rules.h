// Turns a specification's rules into the bodies of its functions, and terms into functions of their own.
#pragma once
#include "frontends/rec/spec.h"

// Gives every function its body, and appends a function without parameters to `terms` for each EVAL term.
bool rec_rules_read(const RecSpec *spec, GPtrArray *terms, GError **error);

// A function for the one term in `source`, which it takes ownership of. If `open`, its variables are the parameters.
Function *rec_rules_read_term(const RecSpec *spec, Source *source, bool open, GError **error);
