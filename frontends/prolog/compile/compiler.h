// Turns predicates into level-0 functions.
//
// A predicate's function takes its arguments and a continuation. It switches on an argument or two, which is the
// indexing, and calls a *chain*: a function for one clause, whose alternative is the chain of the remaining clauses
// that may match. Each call in a body ends a function, and the goals after it are the next one.
#pragma once
#include "frontends/prolog/compile/goals.h"

// It borrows the Logic and the arena, and becomes the Logic's owner.
typedef struct {
    Logic *logic;
    Arena *arena;
    GQueue predicates;   // that have a function without a body
    GQueue parts;        // the goals at which clause.c still has to start a function
    GHashTable *clauses; // from a function to the clause that it starts
} PlCompiler;

void compiler_start(PlCompiler *compiler, Logic *logic, Arena *arena);
void compiler_clear(PlCompiler *compiler);

// A predicate's function, which has its body after the next `compiler_finish`. The user's clauses must be prepared.
Function *compiler_function(PlCompiler *compiler, Predicate *predicate);
void compiler_finish(PlCompiler *compiler);

// clause.c. Gives `function`, which takes the arguments and a continuation, the body of a clause. `alternative` takes
// the same, and may be NULL. Bit i of `bound` says that argument i is known not to be a variable.
void clause_compile(PlCompiler *compiler, const PlClause *clause, Function *function, Function *alternative,
                    uint32_t bound);
