// Finds out, before the program runs, whether a goal succeeds and which clauses a call may use.
#pragma once
#include "frontends/prolog/transform/bindings.h"
#include "frontends/prolog/transform/program.h"

// Runs a body in normal form up to its first answer, whose bindings CL_YES leaves. The verdict is CL_MAYBE as soon as
// the run depends on an unknown, would have an effect or raise an error, or is long.
ClVerdict cl_decide(const ClProgram *program, ClBindings *bindings, PlTerm *body);

// Unifies `goal` with the head of a new copy of `clause`, and on CL_YES gives the copy's body.
ClVerdict cl_resolve(ClBindings *bindings, PlTerm *goal, const ClClause *clause, PlTerm **body);

// A clause that a call may use.
typedef struct {
    const ClClause *clause;
    bool skips_cut; // the goals before its first cut are decided, and there is no later choice for it to remove
} ClChoice;

// Returns the choices of a call, in order, or NULL if one would make a term cyclic. The caller frees the array.
GArray *cl_choices(const ClProgram *program, ClBindings *bindings, PlTerm *goal);

// Makes the bindings of a choice, and returns what is left of its body.
PlTerm *cl_choose(const ClProgram *program, ClBindings *bindings, PlTerm *goal, ClChoice choice);
