// Makes copies of terms, which outlast backtracking. A part that is ground, and that no backtracking can unbind, is
// marked closed and is shared with the copy. Each function returns NO_VALUE for a cyclic term, and leaves the variables
// that it met in `Logic.seen`.
#pragma once
#include "frontends/prolog/runtime/terms.h"

// Returns a copy with fresh variables.
Value term_copy(Logic *logic, Value term);

// The same for a term that holds continuations. Their cuts will cut back to the present height of the choices.
// Sets `*collects` if one of them is inside findall/3.
Value term_copy_continuation(Logic *logic, Value term, bool *collects);

// The canonical term; see variants.h. It takes 1 from `*budget` for each node, and returns NO_VALUE when none is left.
Value term_variant(Logic *logic, Value term, size_t *budget);

// A term with fresh variables, born in the order of their numbers, in place of those of a canonical one.
Value term_instance(Logic *logic, Value canonical);

// The variables in `Logic.seen` as one term.
Value term_of_seen(const Logic *logic);
