// Prints normal forms as they are computed. The printer keeps only the arguments that are still to come, so a term's
// depth and length cost it no memory of their own.
#pragma once
#include "frontends/language.h"

// Prints the value of a function without parameters, and a newline.
bool rec_print(Machine *machine, const Function *term, const Console *console, GError **error);
