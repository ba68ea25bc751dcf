// What the fuzz targets of the source languages do with an input.
#pragma once
#include "frontends/language.h"
#include "strategies/strategy.h"

static bool discard(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *bytes, G_GNUC_UNUSED size_t length,
                    G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool read_nothing(G_GNUC_UNUSED void *data, G_GNUC_UNUSED char *bytes, G_GNUC_UNUSED size_t capacity,
                         size_t *length, G_GNUC_UNUSED GError **error)
{
    *length = 0;
    return true;
}

static const Limits fuzz_limits = {.steps = 20000, .memory = 64 << 20, .calls = 0};

// Whatever goes wrong must be an error with a message.
static inline void fuzz_run(Module *module, Machine *machine, Function *entry)
{
    static const Console console = {.write = discard, .read = read_nothing};
    g_autoptr(GError) error = NULL;
    bool finished = module->language->run(module, machine, entry, &console, &error);
    g_assert_true(finished == (error == NULL));
}

// Loads the bytes as a program and runs it for a while, under a strategy that their length picks.
static inline void fuzz_program(const Language *language, const char *bytes, size_t length)
{
    g_autoptr(GError) error = NULL;
    Source *source = source_new("input", bytes, length, &error);
    Module *module = source ? language->load(source, &error) : NULL;
    Function *entry = module ? language->entry(module, NULL, &error) : NULL;
    if (entry) {
        StrategyKind kind = length % STRATEGY_COUNT;
        Strategy strategy = strategy_default(kind == STRATEGY_PARTIAL ? STRATEGY_LAZY : kind);
        g_autoptr(Machine) machine = strategy_machine(&strategy, module->program, &fuzz_limits, &error);
        g_assert_no_error(error);
        fuzz_run(module, machine, entry);
    } else {
        g_assert_error(error, ATONCE_ERROR, ERROR_SOURCE);
    }
    language->free(module);
}
