// Writes one level-0 function of a clause from its start to its end, in the A-normal form of rules/lower.h. The order
// of its steps is the order of their effects, so no pass may rewrite it.
//
// A choice is pushed as late as can be. Until a step may bind a variable or leave the function, the alternative is
// only *pending*: failure calls it directly, and a cut just forgets it.
//
// An *atom* here is a variable or a constant of the rule language, and not a Prolog atom.
#pragma once
#include "frontends/prolog/compile/goals.h"

typedef struct {
    bool is_set;
    uint32_t slot;      // the slot that gets the barrier
    Function *function; // NULL if there is no alternative, and only the barrier is pending
    Expr **arguments;
} PendingChoice;

typedef struct {
    Logic *logic;
    Program *program;
    Expr **hole;    // where the next step goes
    Expr **slots;   // an atom for each, or NULL until its first use
    Expr **numbers; // the value of each slot that arithmetic has evaluated, or NULL
    Expr *continuation;
    PendingChoice pending;
    uint32_t opened, operations; // how many patterns and arithmetic functions it has done in place
    bool has_bound;              // an earlier step may have bound a variable
    bool has_sites;              // errors are reported at the places of its goals
} ClauseWriter;

// Makes a function's body one that lowering takes as it is, and returns the place for it.
Expr **function_begin(Program *program, Function *function);
void function_end(Function *function);

Expr *write_value(const ClauseWriter *writer, Value value);
Expr *write_site(const ClauseWriter *writer, const PlTerm *goal);

// Evaluates an expression now, or allocates it. Each returns the variable for it.
Expr *write_strict(ClauseWriter *writer, Expr *value);
Expr *write_let(ClauseWriter *writer, Expr *value);

// What a failure does at this point.
Expr *write_failure(const ClauseWriter *writer);

// Goes on if a built-in's call gives True. If `goal` is not NULL, the call may throw.
void write_check(ClauseWriter *writer, Expr *call, const PlTerm *goal);

// Pushes the pending alternative, if there is one.
void write_choice(ClauseWriter *writer);

// Returns an atom for a term, which it builds. A variable is made at its first use.
Expr *write_term(ClauseWriter *writer, const PlTerm *term);
Expr *write_slot(ClauseWriter *writer, uint32_t slot);

// Unifies atoms with patterns. Bit i of `bound` says that `atoms[i]` is known not to be a variable.
void write_unifications(ClauseWriter *writer, uint32_t count, Expr *const *atoms, PlTerm *const *patterns,
                        uint32_t bound);

// Returns an atom for the integer value of an expression in `goal`.
Expr *write_arithmetic(ClauseWriter *writer, const PlTerm *term, const PlTerm *goal);

// Sets what a CASE tests for to find the pattern's principal functor. Fails for a variable or a large integer.
bool pattern_head(Logic *logic, const PlTerm *pattern, Alternative *alternative);

// An alternative for a constructor, with new variables for its fields.
Alternative alternative_for(Program *program, const Symbol *symbol, Expr *body);
