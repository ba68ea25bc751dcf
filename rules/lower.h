// Lowers a function, stage by stage and only when asked. Each stage is kept, and the function's own body is not
// touched.
//
// In A-normal form, every argument and field is an atom, and a body is one of:
//
//     an atom, a call of atoms, a constructor of atoms, NEXT, FAIL
//     LET of constants, constructors and calls with all their arguments, which it allocates in order
//     STRICT and TRY, of bodies
//     CASE of a variable, or of a comparison of atoms with alternatives for True and False, in that order
#pragma once
#include "rules/program.h"

// Without MATCH or LAMBDA. Makes the functions that are lifted out of this one.
Expr *lower_lifted(Program *program, Function *function);

// Also with small library functions inlined, and each binding as near its uses as it goes.
Expr *lower_simplified(Program *program, Function *function);

// Also through the optimizer, if the program `optimizes`. Makes the versions that it calls.
Expr *lower_optimized(Program *program, Function *function);

// In A-normal form. Makes an internal function for each delayed expression that is more than a call.
Expr *lower_normal(Program *program, Function *function);

// Adds an internal function whose body is already in A-normal form.
Function *lower_add_normal(Program *program, Function *parent, uint32_t arity, Variable *const *parameters, Expr *body);

// A function with the same name, parameters and rules, that no strategy takes over.
Function *lower_plain_twin(Program *program, Function *function);
