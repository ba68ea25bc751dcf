// Finds the language of the program that a command was given, and loads it.
#pragma once
#include "frontends/language.h"
#include "frontends/options.h"

// Settles `options->language` for the first operand: as given, by its extension, or by its first lines. Checks that
// the other options suit it. A program on standard input or in a pipe is kept, so that it can be read again.
// Without an operand the program is an empty one in Haskell.
bool input_identify(Options *options, GError **error);

// Whether `path` ends with `extension`, which has its dot, in either case.
bool input_has_extension(const char *path, const char *extension);

// Whether `path` has the extension of a trace file.
bool input_names_trace(const char *path);

// The rest need `input_identify` to have succeeded.
bool input_is_python(const Options *options);

// Fails for a Python program, saying that `what` needs another kind.
bool input_refuse_python(const Options *options, const char *what, GError **error);

Source *input_read(const Options *options, GError **error);

// Loads a program that is not in Python, inside the heap's gate.
Module *input_load(const Options *options, GError **error);

// Returns the program's own functions, with those that are lifted out of them. If `name` is not NULL, returns only
// those that belong to it. Fails if that leaves none. The caller frees the array.
GPtrArray *input_functions(Program *program, const char *name, GError **error);

// Fails in the same way if `name` is given and belongs to no function.
bool input_check_function(Program *program, const char *name, GError **error);
