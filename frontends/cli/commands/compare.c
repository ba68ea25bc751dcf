// `atonce compare` runs a program under several strategies or schedules, and shows what each run cost.
#include <string.h>

#include "frontends/cli/command.h"
#include "frontends/cli/compare/formats.h"
#include "frontends/cli/compare/sizes.h"
#include "frontends/cli/input.h"
#include "frontends/cli/terminal.h"

#define FORMATS "table|csv|json"
#define SWEEPABLE "depth|max-level|max-rules|max-steps|max-calls|shuffle"

static void (*const printers[])(const Comparison *) = {comparison_print_table, comparison_print_csv,
                                                       comparison_print_json};

static struct {
    char **strategies, **schedules;
    char *sweep, *sizes, *measure, *timeout, *format, *plot;
} given;

static const GOptionEntry entries[] = {
    {"strategy", 's', 0, G_OPTION_ARG_FILENAME_ARRAY, &given.strategies, "The strategies to try (default: all)",
     "NAME,..."},
    {"schedule", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.schedules, "The Python schedules to try (default: all)",
     "NAME,..."},
    {"sweep", 0, 0, G_OPTION_ARG_FILENAME, &given.sweep, "Try each value of an option, as depth=0,1,4", "OPTION=N,..."},
    {"sizes", 0, 0, G_OPTION_ARG_FILENAME, &given.sizes, "Try each input size, as 10,100,1000 or 5,10..30", "N,..."},
    {"measure", 0, 0, G_OPTION_ARG_FILENAME, &given.measure, "What the order of growth and the plot are about",
     MEASURES},
    {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &given.timeout, "The time for each run (default 5; 600 for Python)",
     "SECONDS"},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "How to write the rows (default table)", FORMATS},
    {"plot", 0, 0, G_OPTION_ARG_FILENAME, &given.plot, "Also draw the sweep or the sizes", "FILE.svg"},
    {0},
};

static void add_contender(Comparison *comparison, const char *option, const char *name)
{
    Contender contender = {option, g_intern_string(name)};
    g_array_append_val(comparison->contenders, contender);
}

// Each name is set as an option here, so that a wrong one is refused before anything runs.
static bool add_contenders(Comparison *comparison, const char *option, char **lists, GError **error)
{
    for (; lists && *lists; lists++) {
        g_auto(GStrv) names = g_strsplit(*lists, ",", -1);
        for (char **name = names; *name; name++) {
            if (!options_set(comparison->options, option, g_strstrip(*name), error))
                return false;
            add_contender(comparison, option, *name);
        }
    }
    return true;
}

static void add_default_contenders(Comparison *comparison)
{
    if (input_is_python(comparison->options)) {
        add_contender(comparison, "schedule", "sequential");
        add_contender(comparison, "schedule", "dataflow");
        add_contender(comparison, "schedule", "ahead");
        return;
    }
    for (StrategyKind kind = 0; kind < STRATEGY_COUNT; kind++) {
        if (kind != STRATEGY_PARTIAL || options_given(comparison->options, "share"))
            add_contender(comparison, "strategy", strategy_name(kind));
    }
}

static bool plan_sweep(Comparison *comparison, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(given.sweep, "=", 2);
    unsigned index = 0;
    if (g_strv_length(sides) != 2)
        return command_refuse("--sweep takes an option and its values, as in depth=0,1,4", error);
    if (!option_read_choice("sweep", sides[0], SWEEPABLE, &index, error))
        return false;
    comparison->swept = option_find(sides[0])->name;
    return sizes_read("sweep", sides[1], comparison->values, error);
}

static bool plan_sizes(Comparison *comparison, GError **error)
{
    if (!sizes_have_place(comparison->options))
        return command_refuse("--sizes needs a place for the size: n in -e, as in -e 'fib n', or {n} after --", error);
    return sizes_read("sizes", given.sizes, comparison->sizes, error);
}

static bool plan(Comparison *comparison, GError **error)
{
    if (!add_contenders(comparison, "schedule", given.schedules, error) ||
        !add_contenders(comparison, "strategy", given.strategies, error) || !input_identify(comparison->options, error))
        return false;
    if (comparison->contenders->len == 0)
        add_default_contenders(comparison);
    if (given.plot && !given.sweep && !given.sizes)
        return command_refuse("--plot needs --sizes or --sweep for its horizontal axis", error);

    bool python = input_is_python(comparison->options);
    const char *measure = given.measure ? given.measure : python && !given.strategies ? "seconds" : "steps";
    const char *timeout = given.timeout ? given.timeout : python ? "600" : "5";
    return option_read_choice("measure", measure, MEASURES, &comparison->measure, error) &&
           option_read_seconds("timeout", timeout, &comparison->seconds, error) &&
           (!given.sweep || plan_sweep(comparison, error)) && (!given.sizes || plan_sizes(comparison, error));
}

static bool write_plot(const Comparison *comparison, GError **error)
{
    g_autofree char *svg = comparison_to_svg(comparison);
    return terminal_write_file(given.plot, stdout, svg, error);
}

static bool any_failed(const Comparison *comparison)
{
    for (unsigned i = 0; i < comparison->rows->len; i++) {
        if (g_array_index(comparison->rows, ComparisonRow, i).trial.outcome == TRIAL_FAILED)
            return true;
    }
    return false;
}

static bool run(Options *options, GError **error)
{
    g_autoptr(Comparison) comparison = comparison_new(options);
    unsigned format = 0;
    if ((given.format && !option_read_choice("format", given.format, FORMATS, &format, error)) ||
        !command_check_destination(&compare_command, options, given.plot, error) || !plan(comparison, error))
        return false;

    bool complete = comparison_run(comparison, error);
    if (comparison->rows->len > 0)
        printers[format](comparison);
    if (comparison_disagrees(comparison)) {
        fflush(stdout);
        fputs(MESSAGE_PREFIX " the runs did not all print the same\n", stderr);
    }
    return complete && (!given.plot || write_plot(comparison, error)) && !any_failed(comparison);
}

const Command compare_command = {
    .name = "compare",
    .operands = "FILE [-- ARGS]",
    .summary = "Run a program under each strategy or schedule, and tabulate the cost",
    .details = "Each row is a real run, with its calls and effects, in a process of its own.\n"
               "A run that passes its time or a limit is a row that says so.\n\n"
               "With --sizes, the size replaces n in -e, or {n} in -e and ARGS, and the\n"
               "order of growth is read from the largest sizes that finished. Where they do\n"
               "not support one, the table says which sizes to try.",
    .examples = "atonce compare fib.hs -e 'fib 25'\n"
                "atonce compare fib.hs -s lazy,memo -e 'fib n' --sizes 10,15..30 --plot fib.svg\n"
                "atonce compare pda.hs -s ultimate --sweep depth=0,1,4 --format csv",
    .fewest = 1,
    .most = 1,
    .groups =
        OPTIONS_LANGUAGE | OPTIONS_EXPRESSION | OPTIONS_STRATEGY | OPTIONS_LIMITS | OPTIONS_PYTHON | OPTIONS_ARGUMENTS,
    .entries = entries,
    .run = run,
};
