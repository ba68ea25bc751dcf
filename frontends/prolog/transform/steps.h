// Unfolding and folding one clause, with the conditions under which Prolog still finds the same answers in the same
// order, and ends whenever it did. docs/clauses.md gives the argument.
#pragma once
#include "frontends/prolog/transform/program.h"

// A clause of the target.
typedef struct {
    ClClause clause;
    bool has_progress; // using it does at least one step that the source would do first
} ClRule;

// Says how many of the callee's clauses fit the goal numbered `place` in the body, counted from 0.
unsigned cl_count_fitting(ClProgram *program, const ClRule *rule, unsigned place);

// Adds to `results` the rules that unfolding that goal gives, or else returns why it is refused, as text in the
// program's arena. `is_last` is whether the rule is the last of its predicate, and `is_source` whether the callee is
// the source's own rather than a definition.
const char *cl_unfold(ClProgram *program, const ClRule *rule, unsigned place, bool is_last, bool is_source,
                      GArray *results);

// Replaces each run of goals that is an instance of the definition's body by its head, and says whether there was any.
// If a run fits but for a variable that the definition hides, `*obstacle` is set to that variable of the definition.
bool cl_fold(ClProgram *program, ClRule *rule, const ClClause *definition, const PlTerm **obstacle);
