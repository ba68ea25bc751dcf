// Reads lists of numbers, and puts an input size into a command. The size replaces {n} in the expression and the
// arguments. In an expression without {n}, it replaces the name n.
#pragma once
#include "frontends/options.h"

// Reads "1,5,20", "1..4" or "10,20..50" for the option `name` into `numbers`, ascending and without repeats.
bool sizes_read(const char *name, const char *text, GArray *numbers, GError **error);

// Whether the expression or the arguments have a place for the size.
bool sizes_have_place(const Options *options);

// These return copies with the size filled in, which the caller frees. A NULL expression gives NULL.
char *sizes_fill_expression(const char *expression, uint64_t size);
char **sizes_fill_arguments(char **arguments, uint64_t size);
