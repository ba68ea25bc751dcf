// Which functions `--share` names, and which of their arguments it leaves dynamic.
#pragma once
#include "strategies/strategy.h"

typedef struct Selection Selection;

// Fails with an ERROR_USAGE that lists what is valid.
Selection *selection_new(Program *program, const Strategy *strategy, GError **error);
void selection_free(Selection *selection);

// The user's functions that take arguments, local ones included. The caller frees the array.
GPtrArray *selection_candidates(Program *program);

// Whether `function` is to be shared. If so, `*dynamic` has a flag for each argument, or is NULL if all are static.
bool selection_includes(const Selection *selection, Function *function, const bool **dynamic);

// The functions that one `--share` names, none if it is wrong. The caller frees the array.
GPtrArray *selection_named(Program *program, const char *item);

// Why one of a strategy's `--share`s cannot apply, or not as it is written; NULL if it can. The caller frees it.
char *selection_objection(Program *program, const Strategy *strategy, const char *item);
