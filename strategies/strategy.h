// The evaluation strategies, by name, and machines that follow them. No strategy changes a result or an error.
#pragma once
#include "strategies/machine/machine.h"

#define STRATEGIES(X)                                                                     \
    X(NAME, "name", "evaluates an argument again at each use")                            \
    X(LAZY, "lazy", "evaluates an argument at most once")                                 \
    X(FULLY_LAZY, "fully-lazy", "also shares what a lambda's parameters do not affect")   \
    X(MEMO, "memo", "also remembers whole calls")                                         \
    X(PARTIAL, "partial", "derives rules for the static arguments that --share lists")    \
    X(ULTIMATE, "ultimate", "derives rules for every function and as little as it reads") \
    X(AUTO, "auto", "is lazy, and shares the calls that it sees repeat")

typedef enum {
#define X(name, text, summary) STRATEGY_##name,
    STRATEGIES(X)
#undef X
        STRATEGY_COUNT,
} StrategyKind;

typedef struct {
    StrategyKind kind;
    const char *const *share; // "f" or "f:1,3", ending with NULL; or NULL
    uint64_t depth;
    uint64_t max_level;
    uint64_t max_rules;
} Strategy;

Strategy strategy_default(StrategyKind kind);
const char *strategy_name(StrategyKind kind);

// Fails with an ERROR_USAGE that lists the names.
bool strategy_parse(const char *name, StrategyKind *kind, GError **error);

// Makes a machine for a program that no machine has run yet. Fails with an ERROR_USAGE if `share` is wrong.
Machine *strategy_machine(const Strategy *strategy, Program *program, const Limits *limits, GError **error);

// Turns on the optimizer, unless the strategy counts on each call or the program makes external calls. Call it before
// anything is evaluated, and only if no rule or graph will be shown or stored: those would name functions that the
// source does not have.
void strategy_optimize(const Strategy *strategy, Program *program);
