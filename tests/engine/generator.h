// Random well-typed Haskell programs, with errors, infinite and cyclic lists, lambdas and local functions.
#pragma once
#include <glib.h>

// The program defines `result` and the functions f0 to f3, which take four arguments. The caller frees it.
char *generate_program(GRand *random);
