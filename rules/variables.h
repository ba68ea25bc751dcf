// Questions about the variables of an expression, and copies of it with other variables.
#pragma once
#include "rules/program.h"

// Variables without repeats, in the order they were added.
typedef struct {
    GPtrArray *order;
    GHashTable *members;
} VariableSet;

VariableSet *variable_set_new(void);
void variable_set_free(VariableSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VariableSet, variable_set_free)

void variable_set_add(VariableSet *set, Variable *variable);
bool variable_set_has(const VariableSet *set, const Variable *variable);

// Adds the variables that `expr` uses and does not bind, in order of first use; and to `labels`, unless it is NULL,
// the labels that it jumps out to.
void expr_add_free(const Expr *expr, VariableSet *variables, VariableSet *labels);

// Adds to a set the variables and labels that `expr` itself binds.
void expr_add_bound(const Expr *expr, GHashTable *bound);

// How often `expr` uses a variable, or jumps to a label.
uint32_t expr_uses(const Expr *expr, const Variable *variable);

// The number of subexpressions, or any number above `bound` if there are more than that.
uint32_t expr_size(const Expr *expr, uint32_t bound);

// Copies `expr` with a fresh variable for each one that it binds, so that the copy may stand beside the original.
// `renaming` maps free variables to others, and is added to. If it is NULL, free variables stay as they are.
Expr *expr_refresh(Program *program, Expr *expr, GHashTable *renaming);

// Returns `expr` with `value` for each use of `variable`. A `value` that binds variables must be used once at most.
Expr *expr_substitute(Program *program, Expr *expr, const Variable *variable, Expr *value);
