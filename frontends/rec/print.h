// Prints normal forms as they are computed. Neither the depth of a term nor its length needs memory of the printer's:
// it keeps only the arguments that are still to come.
#pragma once
#include "frontends/language.h"

// Prints the value of a function without parameters, and a newline.
bool rec_print(Machine *machine, const Function *term, const Console *console, GError **error);
