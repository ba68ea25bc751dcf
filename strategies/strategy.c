#include "strategies/strategy.h"

#include <string.h>

#include "core/spelling.h"
#include "strategies/native/native.h"
#include "strategies/sharing/sharing.h"

static const char *const names[STRATEGY_COUNT] = {
#define X(name, text, summary) text,
    STRATEGIES(X)
#undef X
};

Strategy strategy_default(StrategyKind kind)
{
    return (Strategy){.kind = kind, .depth = 1, .max_level = UNLIMITED, .max_rules = UNLIMITED};
}

const char *strategy_name(StrategyKind kind)
{
    return names[kind];
}

bool strategy_parse(const char *name, StrategyKind *kind, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    Spelling spelling = {.wanted = name};
    for (*kind = 0; *kind < STRATEGY_COUNT; ++*kind) {
        if (strcmp(name, names[*kind]) == 0)
            return true;
        g_string_append_printf(all, "%s%s", *kind ? ", " : "", names[*kind]);
        spelling_offer(&spelling, names[*kind]);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is not one of the strategies (%s)%s", name, all->str, hint);
    return false;
}

void strategy_optimize(const Strategy *strategy, Program *program)
{
    program->optimizes = (strategy->kind == STRATEGY_LAZY || strategy->kind == STRATEGY_AUTO) &&
                         !(strategy->share && *strategy->share) && !program->calls_out && !program->accounts;
}

Machine *strategy_machine(const Strategy *strategy, Program *program, const Limits *limits, GError **error)
{
    program->by_name = strategy->kind == STRATEGY_NAME;
    program->fully_lazy = strategy->kind == STRATEGY_FULLY_LAZY;
    program->in_source_order = strategy->kind == STRATEGY_NAME || strategy->kind == STRATEGY_MEMO ||
                               strategy->kind == STRATEGY_PARTIAL || strategy->kind == STRATEGY_ULTIMATE;
    g_autoptr(Machine) machine = machine_new(program, limits);
    if (!limits->no_native)
        native_attach(machine);
    return sharing_attach(machine, strategy, error) ? g_steal_pointer(&machine) : NULL;
}
