// atonce rules
#include <stdio.h>

#include "frontends/cli/command.h"
#include "frontends/cli/python.h"
#include "frontends/cli/session.h"

static struct {
    char *function, *top;
    gboolean all;
} given;

static const GOptionEntry entries[] = {
    {"function", 0, 0, G_OPTION_ARG_FILENAME, &given.function, "Only this function, with its local ones", "NAME"},
    {"top", 0, 0, G_OPTION_ARG_FILENAME, &given.top, "Only the N rules that saved the most", "N"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &given.all, "Also the rules that only lead on to others", NULL},
    {0},
};

static bool hand_over(const Options *options, const ReportOptions *report, GError **error)
{
    g_autofree char *top = g_strdup_printf("%" G_GUINT64_FORMAT, report->top);
    const char *extra[] = {
        "all", report->all ? "1" : "0", "top", top, report->function ? "function" : NULL, report->function, NULL};
    return python_exec("rules", options, extra, error);
}

static bool run(Options *options, GError **error)
{
    ReportOptions report = {.function = given.function, .all = given.all};
    if ((given.top && !option_read_count("top", given.top, &report.top, error)) || !input_identify(options, error))
        return false;
    if (input_is_python(options))
        return hand_over(options, &report, error);

    g_autoptr(Session) session = session_open(options, error);
    if (!session || !input_check_function(session->module->program, given.function, error))
        return false;
    bool done = session_run_program(session, error);
    if (session->started) { // the rules of a run that was stopped are worth as much
        fputs(session->mid_line ? "\n\n" : "\n", stdout);
        session_print_rules(session, &report);
    }
    return done;
}

const Command rules_command = {
    .name = "rules",
    .operands = "FILE [-- ARGS]",
    .summary = "Run a program, then list the rules that were derived",
    .details = "A rule's level is one above those of the rules that derived it; the program's own\n"
               "are at level 0. Its uses are the later calls that it answered, and each saved the\n"
               "level-0 steps that it stands for. A run that fails or is stopped lists its rules too.",
    .examples = "atonce rules fib.hs -s memo -e 'fib 10'\n"
                "atonce rules pda.hs -s partial --share sim:1,2 --top 20",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_ALL,
    .entries = entries,
    .run = run,
};
