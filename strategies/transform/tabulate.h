// Tabulation, the bottom-up counterpart of memoization: a function's rules are derived for all the arguments in given
// ranges, in order, so that each may use those before it. The rules are the machine's own.
#pragma once
#include "rules/derived.h"
#include "strategies/machine/machine.h"
#include "strategies/transform/target.h"

enum { TABLE_MOST_CALLS = 1000 * 1000 };

// A range is an array of numbers, characters or constructors without fields, none of which is a node.
typedef struct {
    Function *function;
    GPtrArray *ranges; // a GArray of Value for each argument
} Tabulation;

// Reads a range from a list. Fails with an ERROR_USAGE, whose message is about `what`, if it is no range, or empty.
GArray *tabulation_range(Machine *machine, Value list, const char *what, GError **error);

// Makes each call on a machine that shares the function, the last argument varying fastest. A call in which the
// program fails has no rule, and is counted in `failures`; any other error ends it.
bool tabulation_derive(const Tabulation *tabulation, Machine *machine, uint64_t *failures, GError **error);

// Of a machine that follows `memo`: the function's rules for arguments in the ranges, in their order.
GPtrArray *tabulation_rules(const Tabulation *tabulation, const Machine *machine);

// A rule's left side, with `_` for an argument that it does not evaluate. The patterns are in the program's arena.
Pattern **tabulation_patterns(Program *program, const Rule *rule);

// The function with an equation for each of `rules` before its own. A rule whose result cannot be written is left out.
Target *tabulation_target(const Tabulation *tabulation, Machine *machine, const GPtrArray *rules, const Naming *naming);
