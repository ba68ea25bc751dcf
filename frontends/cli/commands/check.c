// `atonce check` compares two traces, or a Python program's runs in order and under its schedule.
#include "frontends/cli/command.h"
#include "frontends/cli/input.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/rehearsal.h"
#include "frontends/cli/traces/verdict.h"
#include "frontends/cli/traces/wording.h"

static struct {
    char *runs;
    gboolean replay;
} given;

static const GOptionEntry entries[] = {
    {"runs", 0, 0, G_OPTION_ARG_FILENAME, &given.runs, "How many orders of completion to try (default 3)", "N"},
    {"replay", 0, 0, G_OPTION_ARG_NONE, &given.replay, "Make unordered and pure calls once, and reuse the answers",
     NULL},
    {0},
};

static bool check_traces(const Options *options, GError **error)
{
    if (options->given != 0 || options->arguments[0] || given.runs || given.replay)
        return command_refuse("check takes no option with two traces: nothing is run", error);
    g_autoptr(Trace) first = trace_load(options->operands[0], error);
    g_autoptr(Trace) second = first ? trace_load(options->operands[1], error) : NULL;
    if (!second)
        return false;

    bool equivalent =
        verdict_compare((const Trace *const[]){first, second}, (const char *const[]){first->name, second->name});
    if (equivalent) {
        uint64_t used = 0;
        for (size_t i = 0; i < first->count; i++)
            used += !first->records[i]->wasted;
        g_autofree char *calls = wording_calls(used);
        terminal_print(stdout, STYLE_GOOD, "Equivalent:");
        printf(" %s.\n", calls);
    }
    verdict_list_wasted(first, first->name);
    verdict_list_wasted(second, second->name);
    return equivalent;
}

static bool run(Options *options, GError **error)
{
    if (options->operands[1] && input_has_extension(options->operands[0], ".py"))
        return command_refuse("check takes one program or two traces; a program's arguments go after --", error);
    if (options->operands[1])
        return check_traces(options, error);
    uint64_t runs = 3;
    if (!options->is_module && input_names_trace(options->operands[0]))
        return command_refuse("check needs a second trace to compare this one with", error);
    if ((given.runs && !option_read_count("runs", given.runs, &runs, error)) || !input_identify(options, error))
        return false;
    if (runs == 0)
        return command_refuse("--runs must be at least 1", error);
    if (!input_is_python(options))
        return command_refuse("check needs a Python program or two traces; 'atonce compare' tries the strategies",
                              error);
    return rehearse(options, runs, given.replay, error);
}

const Command check_command = {
    .name = "check",
    .operands = "FILE.py [-- ARGS] | A.jsonl B.jsonl",
    .summary = "Check that making calls at once means the same as making them in order",
    .details = "Runs FILE.py in order, and then ahead with several orders of completion, and\n"
               "compares the output and the traces. This catches a false annotation.\n\n"
               "The program really runs each time: its calls are paid for again, and its\n"
               "effects happen again. With --replay, unordered and pure calls are made once\n"
               "and their answers reused; all other effects still happen in every run.\n\n"
               "Two traces from --trace are compared without running anything.\n"
               "The status is 0 if they are equivalent and 1 if they differ.",
    .examples = "atonce check summarize.py --replay -- report.txt\n"
                "atonce check before.jsonl after.jsonl",
    .fewest = 1,
    .most = 2,
    .groups = OPTIONS_LANGUAGE | OPTIONS_STRATEGY | OPTIONS_LIMITS | OPTIONS_PYTHON | OPTIONS_ARGUMENTS,
    .entries = entries,
    .run = run,
};
