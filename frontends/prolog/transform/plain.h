// Plain terms are those whose variables are not looked up in any bindings, and are told apart by their numbers. The
// functions here recurse, so their terms must be made of a few pieces of at most CL_MAX_NODES nodes each.
//
// The prefix `cl_`, in all of this folder, stands for clauses.
#pragma once
#include "frontends/prolog/syntax/term.h"

// The most nodes in a clause that is unfolded, or in a goal that is derived. The reader takes any term of this size.
#define CL_MAX_NODES 1900

// Returns a copy of the top of `term`, whose arguments the caller may replace.
PlTerm *cl_copy_top(Arena *arena, const PlTerm *term);

// Says whether two terms that are not variables have the same name, kind and arity.
static inline bool cl_same_top(const PlTerm *left, const PlTerm *right)
{
    return left->name == right->name && left->kind == right->kind && left->arity == right->arity;
}

// Counts the nodes of a term of any size, and stops soon after CL_MAX_NODES.
unsigned cl_size(const PlTerm *term);

// Says whether a term of any size has a part of this kind.
bool cl_contains(const PlTerm *term, PlKind kind);

gboolean cl_equal(const void *left, const void *right);
guint cl_hash(const void *term);
unsigned cl_occurrences(const PlTerm *variable, const PlTerm *term);

// Adds the variables of `term` that `variables` does not have yet, in order of first use.
void cl_collect_variables(GPtrArray *variables, PlTerm *term);

// Numbers the variables from 0 in order of first use, so that terms which differ only in their variables become equal.
PlTerm *cl_renumber(Arena *arena, PlTerm *term, uint32_t *variable_count);

// Returns the compound of `arguments`, or an atom if there are none.
PlTerm *cl_apply(Arena *arena, const char *name, const GPtrArray *arguments);

// Returns the conjunction of the goals from `first` up to `end`, which is `true` if there are none.
PlTerm *cl_conjoin(Arena *arena, const GPtrArray *goals, unsigned first, unsigned end);

// Adds the goals of a conjunction, other than `true`.
void cl_flatten(GPtrArray *goals, PlTerm *body);

// Returns a body in normal form: a variable goal G is call(G), '|' is ';', and every '->' has an else branch.
// Returns NULL if a goal is not callable. A variable counts as callable only if `takes_variables`.
PlTerm *cl_normal_body(Arena *arena, PlTerm *body, bool takes_variables);

// Says whether a body in normal form has a cut that cuts its clause.
bool cl_has_cut(const PlTerm *body);
