// An unfold/fold derivation: steps that rewrite the rules of one function at a time, and keep its meaning.
//
// A function that the derivation defines is an abbreviation. Its rules may call itself, or one defined later, only if
// they have made progress: they have unfolded a call of the source's that was about to be evaluated anyway. Each use of
// such a rule then does at least one step of the source's evaluation, so the target ends whenever the source does.
// A definition that is a tuple is an abbreviation for each of its components; see tuples.c.
// A law may undo progress; see ending.c.
//
// A step that does not apply fails with an ERROR_SOURCE that gives the reason, and changes no rule. Use a derivation
// inside the heap's gate, on a program that no machine has run.
#pragma once
#include "strategies/transform/laws/law.h"
#include "strategies/transform/target.h"

typedef struct Unfolding Unfolding;

// What a derivation must know of the library.
typedef struct {
    Function *append;   // its `++`
    bool has_types;     // if not, any number may be a real
    bool shows_helpers; // the steps unfold `toList` themselves, so `concat` and its like keep the library's equations
} ListLibrary;

Unfolding *derivation_new(Program *program, Naming naming, ListLibrary library);
void derivation_free(Unfolding *derivation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unfolding, derivation_free)

// The function that the rules call by this name; or NULL, with an error if that is not NULL.
Function *derivation_find(Unfolding *derivation, const char *name, GError **error);

// These two choose the current function, whose rules the other steps work on.
bool derivation_define(Unfolding *derivation, const char *name, uint32_t arity, Variable *const *parameters, Expr *body,
                       GError **error);
bool derivation_select(Unfolding *derivation, Function *function, GError **error);

// From now on, the current function's sums and products may evaluate their operands in either order.
bool derivation_commute(Unfolding *derivation, GError **error);

// `rule` is a rule's number, from 1, or 0 for each rule where the step applies.
enum { EVERY_RULE = 0 };

// Splits a rule by the patterns, and keeps it for other values. Its right side must need the variable first.
bool derivation_instantiate(Unfolding *derivation, const char *variable, const GPtrArray *patterns, uint64_t rule,
                            GError **error);

// Unfolds the call with this number, from 1; with 0, the first whose arguments decide an equation, in each branch.
bool derivation_unfold(Unfolding *derivation, Function *function, uint64_t call, uint64_t rule, GError **error);

// Folds every instance of the definition of `function`; of a tupled one, instances of all its components together.
// With `adds_unit`, a definition such as `f x ++ y` also folds `f x` alone, with the operation's unit for `y`.
bool derivation_fold(Unfolding *derivation, Function *function, uint64_t rule, bool adds_unit, GError **error);

// See `law_built_in`.
Law *derivation_built_in(Unfolding *derivation, LawKind kind, const char *operation);

// Tests the first case of the user's law, and keeps the law. Its other cases are tested when they are used.
bool derivation_state(Unfolding *derivation, Law *law, GError **error);
const GPtrArray *derivation_laws(const Unfolding *derivation);

// Replaces the instance of one side that has this number, from 1, by the other side; with 0, the first in each branch.
bool derivation_use(Unfolding *derivation, Law *law, Direction direction, uint64_t instance, uint64_t rule,
                    GError **error);

// Fails if laws may have made the rules loop. Call it after each step, and give up the derivation if it fails.
bool derivation_check_ending(Unfolding *derivation, GError **error);

// The current rules, numbered, a line each. The caller frees the text.
char *derivation_rules(Unfolding *derivation);

// The rules of every function that was defined or changed, with a note for each law that was used.
Target *derivation_target(Unfolding *derivation);
