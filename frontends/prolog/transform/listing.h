// Writes derived clauses as Prolog text. Variables get their names from the source, made distinct.
#pragma once
#include "frontends/prolog/transform/program.h"

// Appends a clause with a goal on each line, or else all on one, and then a new line.
void cl_list_clause(GString *text, const PlOperators *operators, const ClClause *clause, bool on_one_line);

// Appends an array of ClClause. If that is empty, it appends a clause that fails, so the predicate still exists.
void cl_list_predicate(GString *text, const PlOperators *operators, const char *name, uint32_t arity,
                       const GArray *clauses);
