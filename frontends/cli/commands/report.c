// `atonce report` draws a trace as a timeline, in one HTML file or for Perfetto.
#include "frontends/cli/command.h"
#include "frontends/cli/input.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/page.h"
#include "frontends/cli/traces/perfetto.h"

#define FORMATS "html|perfetto"

static char *(*const makers[])(const Trace *) = {page_of_trace, perfetto_of_trace};

static struct {
    char *output, *format;
} given;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "The file to write (default: standard output)", "FILE"},
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &given.format, "What to write (default html; perfetto for a .json)",
     FORMATS},
    {0},
};

static bool run(Options *options, GError **error)
{
    const char *output = given.output ? given.output : "-";
    const char *format = given.format ? given.format : input_has_extension(output, ".json") ? "perfetto" : "html";
    unsigned index = 0;
    if (!option_read_choice("format", format, FORMATS, &index, error))
        return false;
    if (!given.output && terminal_is(stdout))
        return command_refuse("report needs a file to write, as in -o report.html", error);
    if (!command_check_destination(&report_command, options, output, error))
        return false;
    g_autoptr(Trace) trace = trace_load(options->operands[0], error);
    g_autofree char *text = trace ? makers[index](trace) : NULL;
    return text && terminal_write_file(output, stdout, text, error);
}

const Command report_command = {
    .name = "report",
    .operands = "TRACE.jsonl",
    .summary = "Draw a trace as a timeline, in one HTML file or for Perfetto",
    .details = "The report holds the calls' arguments and results: share it as you would those.",
    .examples = "atonce report run.jsonl -o run.html\n"
                "atonce report run.jsonl -o run.json",
    .fewest = 1,
    .most = 1,
    .entries = entries,
    .run = run,
};
