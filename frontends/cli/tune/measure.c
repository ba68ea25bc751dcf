#include "frontends/cli/tune/measure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "frontends/cli/derive/dry_run.h"
#include "frontends/cli/input.h"
#include "graph/integer.h"
#include "strategies/sharing/sharing.h"

enum { MEMORY_BYTES = 1 << 30 };

static char *share_text(const Setting *setting, const Share *share)
{
    GString *text = g_string_new(share->function->name);
    char separator = ':';
    for (uint32_t i = 0; setting->kind == STRATEGY_PARTIAL && i < share->function->arity; i++) {
        if (!(share->dynamic >> i & 1)) {
            g_string_append_printf(text, "%c%u", separator, i + 1);
            separator = ',';
        }
    }
    return g_string_free(text, false);
}

char *setting_flags(const Setting *setting)
{
    GString *flags = g_string_new(NULL);
    g_string_printf(flags, "-s %s", strategy_name(setting->kind));
    for (uint32_t i = 0; i < setting->count; i++) {
        g_autofree char *text = share_text(setting, &setting->shares[i]);
        g_string_append_printf(flags, " --share %s", text);
    }
    if (setting->depth != 1)
        g_string_append_printf(flags, " --depth %" PRIu64, setting->depth);
    return g_string_free(flags, false);
}

typedef struct {
    Program *program;
    uint64_t factor;
    GHashTable *scaled; // constants of the program
    bool found;
} Scaler;

// Multiplies the numbers from 2 on that a query is written with, or that it names. Those in lists are data.
static Expr *scale(void *context, Expr *expr)
{
    Scaler *scaler = context;
    Function *named = expr->kind == EXPR_FUNCTION ? expr->function : NULL;
    if (named && named->arity == 0 && named->origin == ORIGIN_PROGRAM && expr_is_atom(named->body) &&
        g_hash_table_add(scaler->scaled, named))
        named->body = scale(context, named->body);
    if (expr->kind != EXPR_CONSTANT || !value_is_small(expr->constant) || value_small(expr->constant) < 2)
        return expr_map(scaler->program, expr, scale, context);
    scaler->found = true;
    return expr_constant(scaler->program,
                         integer_compute(mpz_mul, expr->constant, value_of_small((intptr_t)scaler->factor)));
}

static void add_candidates(const Machine *machine, GArray *candidates)
{
    g_autoptr(GArray) totals = sharing_totals(machine);
    for (guint i = 0; i < totals->len; i++) {
        const SharingTotals *total = &g_array_index(totals, SharingTotals, i);
        const Function *function = total->function;
        const Function *owner = function->parent;
        while (owner && owner->parent)
            owner = owner->parent;
        g_autofree char *description = function_describe(function);
        Candidate candidate = {
            .name = g_intern_string(function->name),
            .owner = owner && owner->origin == ORIGIN_PROGRAM ? g_intern_string(owner->name) : NULL,
            .description = g_intern_string(description),
            .made = function->form != FORM_NAMED,
            .arity = function->arity - function->captured,
            .calls = total->calls,
            .hits = total->hits,
            .saved = total->saved,
        };
        if (candidate.arity == 0 || candidate.arity > MOST_TUNED_ARGUMENTS)
            continue;
        for (uint32_t j = 0; function->form != FORM_COMPREHENSION && j < candidate.arity; j++)
            candidate.arguments[j] = g_intern_string(function->parameters[function->captured + j]->name);
        g_array_append_val(candidates, candidate);
    }
}

// Stops a run that has cost too much. A limit on steps alone would not stop a setting whose cost is mostly `work`.
static bool watch_cost(void *data, const Counters *counters, GError **error)
{
    if (counters_cost(counters) <= *(const double *)data)
        return true;
    g_set_error(error, ATONCE_ERROR, ERROR_LIMIT, "stopped after %" PRIu64 " steps", counters->steps);
    return false;
}

Cost setting_cost(const Options *options, const Setting *setting, uint64_t scale_by, double most, GArray *candidates,
                  GError **error)
{
    Cost result = {.total = INFINITY};
    g_autoptr(Module) module = input_load(options, error);
    Function *entry = module ? module_entry(module, options->expression, error) : NULL;
    if (!entry)
        return result;
    g_autoptr(GHashTable) scaled = g_hash_table_new(NULL, NULL);
    Scaler scaler = {module->program, scale_by, scaled, false};
    entry->body = scale(&scaler, entry->body);
    result.scalable = scaler.found;

    g_auto(GStrv) share = g_new0(char *, setting->count + 1);
    for (uint32_t i = 0; i < setting->count; i++)
        share[i] = share_text(setting, &setting->shares[i]);
    Strategy strategy = strategy_default(setting->kind);
    strategy.share = (const char *const *)share;
    strategy.depth = setting->depth;
    Limits limits = options->limits;
    limits.memory = MIN(limits.memory, heap_size() + MEMORY_BYTES);
    g_autoptr(Machine) machine = strategy_machine(&strategy, module->program, &limits, error);
    if (!machine)
        return result;
    machine_set_ticker(machine, watch_cost, &most);
    bool done = dry_run(options, module, machine, entry, error);
    result.counters = *machine_counters(machine);
    if (done)
        result.total = counters_cost(&result.counters);
    if (candidates)
        add_candidates(machine, candidates);
    return result;
}
