// Pictures of a program's graphs and rules, as DOT text that the caller frees. `most` bounds the vertices.
//
// The functions that the engine makes for itself, for a delayed expression or for the rest of a stopped evaluation, are
// drawn as their bodies: a picture shows only what the program's author wrote.
#pragma once
#include "rules/program.h"

char *picture_of_value(Program *program, Value value, const char *title, size_t most);

// The right-hand sides of `functions`, which have bodies, with each parameter and each `let` as one vertex.
char *picture_of_rules(Program *program, const GPtrArray *functions, const char *title, size_t most);
