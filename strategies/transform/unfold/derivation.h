// An unfold/fold derivation: steps that rewrite the rules of one function at a time, and keep its meaning.
//
// A function that the derivation defines is an abbreviation. Its rules may call itself, or one defined later, only if
// they have made progress: they have unfolded a call of the source's that was about to be evaluated anyway. Each use of
// such a rule then does at least one step of the source's evaluation, so the target ends whenever the source does.
// A definition that is a tuple is an abbreviation for each of its components; see tuples.c.
//
// A step that does not apply fails with an ERROR_SOURCE that gives the reason, and changes nothing. Use a derivation
// inside the heap's gate, on a program that no machine has run.
#pragma once
#include "strategies/transform/target.h"

typedef struct Unfolding Unfolding;

Unfolding *derivation_new(Program *program, Naming naming);
void derivation_free(Unfolding *derivation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unfolding, derivation_free)

// The function that the rules call by this name; or NULL, with an error if that is not NULL.
Function *derivation_find(Unfolding *derivation, const char *name, GError **error);

// These two choose the current function, whose rules the other steps work on.
bool derivation_define(Unfolding *derivation, const char *name, uint32_t arity, Variable *const *parameters, Expr *body,
                       GError **error);
bool derivation_select(Unfolding *derivation, Function *function, GError **error);

// `rule` is a rule's number, from 1, or 0 for each rule where the step applies.
enum { EVERY_RULE = 0 };

// Splits a rule by the patterns, and keeps it for other values. Its right side must need the variable first.
bool derivation_instantiate(Unfolding *derivation, const char *variable, const GPtrArray *patterns, uint64_t rule,
                            GError **error);

// Unfolds the call with this number, from 1; with 0, the first whose arguments decide an equation, in each branch.
bool derivation_unfold(Unfolding *derivation, Function *function, uint64_t call, uint64_t rule, GError **error);

// Folds every instance of the definition of `function`; of a tupled one, instances of all its components together.
bool derivation_fold(Unfolding *derivation, Function *function, uint64_t rule, GError **error);

// The current rules, numbered, a line each. The caller frees the text.
char *derivation_rules(Unfolding *derivation);

// The rules of every function that was defined or changed.
Target *derivation_target(Unfolding *derivation);
