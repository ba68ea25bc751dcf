// `atonce tune` searches for the strategy and the parameters under which a program costs least.
#include <inttypes.h>
#include <math.h>

#include "frontends/cli/command.h"
#include "frontends/cli/compare/sizes.h"
#include "frontends/cli/figures.h"
#include "frontends/cli/input.h"
#include "frontends/cli/python.h"
#include "frontends/cli/table.h"
#include "frontends/cli/tune/search.h"

enum { FIRST_SIZE = 4 };

static char *steps_text(const Cost *measure)
{
    g_autofree char *steps = figure_count(measure->counters.steps);
    return g_strconcat(isinf(measure->total) ? "over " : "", steps, NULL);
}

static void print_input(const Options *options, const Tuning *tuning)
{
    printf("%u runs of %s", tuning->runs, options->expression ? options->expression : "the program");
    if (tuning->scale > 1)
        printf(", with its numbers times %" PRIu64 " (small) and %" PRIu64 " (large):\n\n", tuning->scale / 2,
               tuning->scale);
    else
        printf(", at one size: %s.\n\n",
               tuning->scalable ? "with larger numbers it fails or takes too long" : "it has no number to make larger");
}

static void print_findings(const Tuning *tuning)
{
    g_autoptr(Table) table = table_new();
    table_column(table, "setting", ALIGN_LEFT);
    if (tuning->scale > 1)
        table_column(table, "steps, small", ALIGN_RIGHT);
    table_column(table, tuning->scale > 1 ? "steps, large" : "steps", ALIGN_RIGHT);
    table_column(table, "work", ALIGN_RIGHT);
    for (guint i = 0; i < tuning->findings->len; i++) {
        const Finding *finding = &g_array_index(tuning->findings, Finding, i);
        Style style = i == 0 ? STYLE_STRONG : STYLE_PLAIN;
        table_cell(table, style, setting_flags(&finding->setting));
        if (tuning->scale > 1)
            table_cell(table, style, steps_text(&finding->small));
        table_cell(table, style, steps_text(&finding->large));
        table_cell(table, style, figure_count(finding->large.counters.work));
    }
    table_print(table);
    putchar('\n');
}

static void print_arguments(const Share *share, bool dynamic)
{
    const char *separator = "";
    for (uint32_t i = 0; i < share->function->arity; i++) {
        const char *name = share->function->arguments[i];
        if ((share->dynamic >> i & 1) != dynamic)
            continue;
        printf(name ? "%s%u (%s)" : "%s%u", separator, i + 1, name);
        separator = ", ";
    }
}

static void explain_share(const Setting *setting, const Share *share)
{
    const Candidate *function = share->function;
    g_autofree char *hits = figure_count(function->hits);
    g_autofree char *calls = figure_count(function->calls);
    printf("Share %s", function->description);
    if (function->owner)
        printf(", in '%s'", function->owner);
    if (function->made)
        printf(", which --share calls '%s'", function->name);
    printf(": with everything shared, rules answered %s of its %s calls.\n", hits, calls);
    if (setting->kind != STRATEGY_PARTIAL)
        return;
    fputs("  Static, since the gain needs them: ", stdout);
    print_arguments(share, false);
    fputs(share->dynamic ? ".\n  Dynamic, since rules for their values gain nothing: " : "", stdout);
    print_arguments(share, true);
    puts(".");
}

static double gain(const Cost *lazy, const Cost *best)
{
    return (double)MAX(lazy->counters.steps, 1) / (double)MAX(best->counters.steps, 1);
}

static void explain_gain(const Tuning *tuning, const Finding *best)
{
    const Finding *lazy = best;
    while (lazy->setting.kind != STRATEGY_LAZY)
        lazy++;
    double large = gain(&lazy->large, &best->large);
    double small = gain(&lazy->small, &best->small);
    if (isinf(lazy->large.total))
        printf("Lazy evaluation was stopped at %.0f times its steps.\n", large);
    else if (tuning->scale > 1)
        printf("Its gain in steps over lazy evaluation %s the input: %.1f times, then %.1f.\n",
               large > small * 1.2 ? "grows with" : "does not grow with", small, large);
    else
        printf("Its gain in steps over lazy evaluation is %.1f times.\n", large);
}

static void explain(const Tuning *tuning)
{
    const Finding *best = (Finding *)tuning->findings->data;
    const Setting *setting = &best->setting;
    if (setting->kind == STRATEGY_LAZY) {
        puts("Share nothing: no rule saves clearly more than it costs.");
        return;
    }
    if (setting->kind == STRATEGY_FULLY_LAZY)
        puts("Full laziness is enough: the repeated work does not depend on a lambda's parameters.");
    if (setting->kind == STRATEGY_ULTIMATE)
        puts("Share everything: no smaller choice of functions gains as much.");
    for (uint32_t i = 0; i < setting->count; i++)
        explain_share(setting, &setting->shares[i]);
    if (setting->kind == STRATEGY_MEMO)
        puts("Whole calls repeat, so rules for parts of calls are not needed.");
    else if (setting->kind != STRATEGY_FULLY_LAZY)
        printf("Depth %" PRIu64 ": of 0, 1, 2 and 4, no other does clearly better.\n", setting->depth);
    explain_gain(tuning, best);
}

// As in `compare`, a name n that the program does not define is the size.
static void fill_size(Options *options)
{
    g_autoptr(Module) module = options->expression && sizes_have_place(options) ? input_load(options, NULL) : NULL;
    if (module && !module_entry(module, options->expression, NULL)) {
        g_autofree char *open = options->expression;
        options->expression = sizes_fill_expression(open, FIRST_SIZE);
    }
}

static bool run(Options *options, GError **error)
{
    if (!input_identify(options, error))
        return false;
    if (input_is_python(options))
        return python_exec("tune", options, NULL, error);
    heap_enter();
    fill_size(options);
    g_autoptr(Tuning) tuning = tuning_search(options, error);
    heap_leave();
    if (!tuning)
        return false;
    print_input(options, tuning);
    print_findings(tuning);
    explain(tuning);
    g_autofree char *flags = setting_flags(&((Finding *)tuning->findings->data)->setting);
    printf("\n%s\n", flags);
    return true;
}

const Command tune_command = {
    .name = "tune",
    .operands = "FILE [-- ARGS]",
    .summary = "Search the strategy's parameters, and print the best flags",
    .details = "It runs main, or -e, many times and unseen, so give it a small input. To see how\n"
               "a gain grows, it multiplies the numbers that main or -e is written with. The\n"
               "last line of its output is the flags, for 'atonce run'. A Python program runs\n"
               "as it is, with ARGS and its effects, and may make no external call.",
    .examples = "atonce tune pda.hs\n"
                "atonce run pda.hs -e 'bench 1000' $(atonce tune pda.hs -e 'bench 5' | tail -1)",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_LANGUAGE | OPTIONS_EXPRESSION | OPTIONS_LIMITS | OPTIONS_ARGUMENTS,
    .run = run,
};
