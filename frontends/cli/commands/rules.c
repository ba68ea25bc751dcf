// `atonce rules` runs a program and lists the rules that were derived.
#include <stdio.h>

#include "frontends/cli/command.h"
#include "frontends/cli/python.h"
#include "frontends/cli/session.h"

static struct {
    char *function, *top, *form;
    gboolean all;
} given;

static const GOptionEntry entries[] = {
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &given.form, "A table of all rules (default), or a matcher's automaton",
     REPORT_FORMS},
    {"function", 0, 0, G_OPTION_ARG_FILENAME, &given.function, "Only this function, with its local ones", "NAME"},
    {"top", 0, 0, G_OPTION_ARG_FILENAME, &given.top, "Only the N rules that saved the most", "N"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &given.all, "Also the rules that only lead on to others", NULL},
    {0},
};

static bool hand_over(Options *options, const ReportOptions *report, GError **error)
{
    // Only the dataflow schedule derives its rules on the machine, and an automaton is drawn from those.
    if (report->form != REPORT_TABLE && !options_given(options, "schedule") &&
        !options_set(options, "schedule", "dataflow", error))
        return false;
    if (report->form != REPORT_TABLE && !g_str_equal(options->schedule, "dataflow"))
        return command_refuse("a Python function's automaton is drawn only under --schedule dataflow", error);
    g_autofree char *top = g_strdup_printf("%" G_GUINT64_FORMAT, report->top);
    const char *extra[] = {"as",
                           given.form ? given.form : "table",
                           "all",
                           report->all ? "1" : "0",
                           "top",
                           top,
                           report->function ? "function" : NULL,
                           report->function,
                           NULL};
    return python_exec("rules", options, extra, error);
}

static bool run(Options *options, GError **error)
{
    ReportOptions report = {.function = given.function, .all = given.all};
    if ((given.form && !option_read_choice("as", given.form, REPORT_FORMS, &report.form, error)) ||
        (given.top && !option_read_count("top", given.top, &report.top, error)) || !input_identify(options, error))
        return false;
    // `auto` would derive few rules for a short input, or none.
    if (report.form != REPORT_TABLE && !options_given(options, "strategy") &&
        !options_set(options, "strategy", options_given(options, "share") ? "partial" : "ultimate", error))
        return false;
    if (input_is_python(options))
        return hand_over(options, &report, error);

    g_autoptr(Session) session = session_open(options, error);
    if (!session || !input_check_function(session->module->program, given.function, error))
        return false;
    if (report.form != REPORT_TABLE && session->module->program->own_sharing)
        return command_refuse("a Prolog program's rules are answers; 'atonce specialize' gives a matcher's automaton",
                              error);
    // A Graphviz picture needs standard output to itself, so the program's output goes to standard error.
    bool done = report.form == REPORT_DOT ? session_run_aside(session, error) : session_run_program(session, error);
    if (session->started) { // a run that failed or was stopped lists its rules too
        if (report.form != REPORT_DOT)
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
               "level-0 steps that it stands for. A run that fails or is stopped lists its rules too.\n\n"
               "--as automaton gives the rules of a matcher as states and transitions, and\n"
               "--as dot draws them for Graphviz. Without -s, those use partial if there is a\n"
               "--share, and otherwise ultimate.",
    .examples = "atonce rules fib.hs -s memo -e 'fib 10'\n"
                "atonce rules pda.hs -s partial --share sim:1,2 --top 20\n"
                "atonce rules match.hs --share learn:1,2,3,4,5 --as dot | dot -Tsvg",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_ALL,
    .entries = entries,
    .run = run,
};
