// What a function does with one of its parameters, as its text shows. It serves advice, and may be wrong.
#pragma once
#include "rules/program.h"

typedef struct {
    bool grows;    // a recursive call is given a new value for it, made from the old one
    bool decides;  // what is made from it is tested, here or in a function of the user's that it is given to
    bool branches; // the function calls itself twice on one way through it, or from a lambda or a list comprehension
} Role;

Role role_of(Program *program, Function *function, uint32_t position);
