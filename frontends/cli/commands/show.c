// `atonce show` prints or draws a program's rules, the stages of its compilation, or the steps of an evaluation.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "frontends/cli/command.h"
#include "frontends/cli/compare/sizes.h"
#include "frontends/cli/python.h"
#include "frontends/cli/session.h"
#include "frontends/cli/show/recording.h"
#include "frontends/cli/show/steps.h"
#include "frontends/cli/terminal.h"
#include "rules/lower.h"
#include "rules/picture.h"
#include "rules/print.h"
#include "rules/readback.h"

#define STAGES "bezoar|lambda-o|rules|dot|steps|html"
typedef enum { STAGE_BEZOAR, STAGE_LAMBDA_O, STAGE_RULES, STAGE_DOT, STAGE_STEPS, STAGE_HTML } Stage;

static struct {
    char *stage, *function, *steps, *folder, *most, *beside;
} given;

static const GOptionEntry entries[] = {
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &given.stage, "The stage to show (default rules)", STAGES},
    {"function", 0, 0, G_OPTION_ARG_FILENAME, &given.function, "Only this function, with its local ones", "NAME"},
    {"steps", 0, 0, G_OPTION_ARG_FILENAME, &given.steps, "Show the first N steps, or those listed, as 40..45", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.folder, "The page, or a folder for a picture of each step",
     "PATH"},
    {"max-nodes", 0, 0, G_OPTION_ARG_FILENAME, &given.most, "The most nodes in a picture (300) or a term (80)", "N"},
    {"beside", 0, 0, G_OPTION_ARG_FILENAME, &given.beside, "Open the page with this strategy beside that of -s",
     "NAME"},
    {0},
};

static bool take_picture(const Options *options, uint64_t steps, const char *dot, GError **error)
{
    if (!given.folder)
        return terminal_write_file("-", stdout, dot, error) && terminal_check_output(error);
    g_autofree char *path = g_strdup_printf("%s/step-%04" PRIu64 ".dot", given.folder, steps);
    return command_check_destination(&show_command, options, path, error) &&
           terminal_write_file(path, stdout, dot, error);
}

// A lone number is the last of a range from 0.
static bool read_stops(GArray *stops, GError **error)
{
    const char *text = given.steps ? given.steps : "0";
    g_autofree char *range = strchr(text, ',') || strstr(text, "..") ? g_strdup(text) : g_strconcat("0..", text, NULL);
    return sizes_read("steps", range, stops, error);
}

static bool draw_steps(const Options *options, size_t most, GError **error)
{
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    if (!read_stops(stops, error))
        return false;
    if (given.folder && g_mkdir_with_parents(given.folder, 0777) != 0) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot make the folder %s: %s", given.folder, g_strerror(errno));
        return false;
    }
    return steps_draw(options, stops, most, take_picture, error);
}

static bool read_settings(Stage stage, LogSettings *settings, GError **error)
{
    *settings = stage == STAGE_HTML ? STEPS_FOR_PAGE : STEPS_FOR_TEXT;
    uint64_t most = settings->most_nodes;
    if (given.most && !option_read_count("max-nodes", given.most, &most, error))
        return false;
    settings->most_nodes = (uint32_t)CLAMP(most, 1, READBACK_MOST_NODES);
    if (!given.steps)
        return true;
    g_auto(GStrv) ends = g_strsplit(given.steps, "..", 2);
    if (ends[0] && ends[1] && !option_read_count("steps", ends[0], &settings->first, error))
        return false;
    if (!option_read_count("steps", ends[0] && ends[1] ? ends[1] : given.steps, &settings->last, error))
        return false;
    return settings->first <= MAX(settings->last, 1) || command_refuse("--steps takes N, or A..B with A first", error);
}

static bool print_steps(const Options *options, LogSettings settings, GError **error)
{
    g_autoptr(GString) input = g_string_new(NULL);
    g_autoptr(StepLog) log = steps_record(options, settings, input, error);
    return log && steps_print(log, "--steps shows more", error);
}

// The page has every strategy that the options suit, so that its reader can pick any two.
static bool write_page(const Options *options, LogSettings settings, GError **error)
{
    StrategyKind beside = options->strategy.kind;
    if ((given.beside && !strategy_parse(given.beside, &beside, error)) ||
        (given.folder && !command_check_destination(&show_command, options, given.folder, error)))
        return false;
    g_autoptr(GString) input = g_string_new(NULL);
    g_autoptr(Options) each = options_copy(options);
    StepLog *logs[STRATEGY_COUNT] = {0};
    bool done = true;
    for (StrategyKind kind = 0; done && kind < STRATEGY_COUNT; kind++) {
        g_autoptr(GError) failure = NULL;
        each->strategy.kind = kind;
        logs[kind] = steps_record(each, settings, input, &failure);
        done = !failure || (failure->code == ERROR_USAGE && kind != options->strategy.kind && kind != beside);
        if (!done)
            g_propagate_error(error, g_steal_pointer(&failure));
    }
    g_autofree char *file = g_path_get_basename(options->operands[0]);
    g_autofree char *page = done ? steps_page(options->expression ? options->expression : file, logs,
                                              options->strategy.kind, given.beside ? &beside : NULL)
                                 : NULL;
    for (StrategyKind kind = 0; kind < STRATEGY_COUNT; kind++)
        g_clear_pointer(&logs[kind], step_log_free);
    return done && terminal_write_file(given.folder ? given.folder : "-", stdout, page, error);
}

static void print_rules(Program *program, const GPtrArray *functions)
{
    g_autoptr(RulePrinter) printer = rule_printer_new(program, PRINT_AS_SOURCE);
    for (unsigned i = 0; i < functions->len; i++) {
        g_autofree char *text =
            print_function(printer, functions->pdata[i], lower_lifted(program, functions->pdata[i]));
        printf("%s%s\n", i > 0 ? "\n" : "", text);
    }
}

static bool show_rules(const Options *options, Stage stage, size_t most, GError **error)
{
    g_autoptr(Session) session = session_open(options, error);
    g_autoptr(GPtrArray) functions = session ? input_functions(session->module->program, given.function, error) : NULL;
    if (!functions)
        return false;
    Program *program = session->module->program;
    if (stage == STAGE_RULES) {
        print_rules(program, functions);
        return true;
    }
    g_autofree char *title = g_path_get_basename(options->operands[0]);
    g_autofree char *dot = picture_of_rules(program, functions, title, most);
    fputs(dot, stdout);
    return true;
}

static bool check_usage(const Options *options, Stage stage, GError **error)
{
    if (stage < STAGE_DOT && (given.steps || given.most || options->expression))
        return command_refuse("--steps, --max-nodes and -e are for --as dot, steps and html", error);
    if (given.beside && stage != STAGE_HTML)
        return command_refuse("--beside is for --as html", error);
    if (stage > STAGE_DOT && given.function)
        return command_refuse("--function chooses among the rules, so it is for --as rules and dot", error);
    if (stage == STAGE_STEPS && given.folder)
        return command_refuse("the steps go to standard output; -o is for --as html and dot", error);
    if (stage > STAGE_DOT)
        return input_refuse_python(options, "showing an evaluation", error);
    if (given.folder && !given.steps)
        return command_refuse("-o takes the folder for --steps; any other picture goes to standard output", error);
    if (given.function && (given.steps || options->expression))
        return command_refuse("--function chooses among the rules, so it does not go with --steps or -e", error);
    if (stage < STAGE_RULES && !input_is_python(options))
        return command_refuse("bezoar and lambda-o are stages of Python programs; this one has rules and dot", error);
    return !(given.steps || options->expression) || input_refuse_python(options, "drawing an evaluation", error);
}

static bool run(Options *options, GError **error)
{
    const char *name = given.stage ? given.stage : "rules";
    unsigned stage = 0;
    if (!option_read_choice("as", name, STAGES, &stage, error) || !input_identify(options, error) ||
        !check_usage(options, stage, error))
        return false;
    if (input_is_python(options)) {
        const char *extra[] = {"as", name, given.function ? "function" : NULL, given.function, NULL};
        return python_exec("show", options, extra, error);
    }
    if (!options_given(options, "strategy"))
        options->strategy.kind = STRATEGY_LAZY;
    LogSettings settings;
    if (stage > STAGE_DOT)
        return read_settings(stage, &settings, error) &&
               (stage == STAGE_HTML ? write_page : print_steps)(options, settings, error);
    uint64_t most = 0;
    if (!option_read_count("max-nodes", given.most ? given.most : "300", &most, error))
        return false;
    return given.steps || options->expression ? draw_steps(options, most, error)
                                              : show_rules(options, stage, most, error);
}

const Command show_command = {
    .name = "show",
    .operands = "FILE",
    .summary = "Print a program at one stage of its compilation, or its evaluation",
    .details = "Python becomes bezoar, then lambda-o, then rules. The other languages become\n"
               "rules at once.\n\n"
               "steps prints each reduction of the program, or of -e, in source syntax. html\n"
               "writes them as one page, with the graph, stepped by the arrow keys.\n\n"
               "dot draws the rules for Graphviz; with -e, that expression; and with --steps,\n"
               "its evaluation (lazy, unless -s says otherwise). Shared nodes are coloured.",
    .examples = "atonce show summarize.py --as lambda-o\n"
                "atonce show fib.hs --as steps -e 'fib 4' -s memo\n"
                "atonce show fib.hs --as html -e 'fib 4' -s name --beside memo -o fib.html\n"
                "atonce show fib.hs --as dot | dot -Tsvg > fib.svg\n"
                "atonce show fib.hs --as dot -e 'let x = fib 3 in x * x' --steps 10 -o steps",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_LANGUAGE | OPTIONS_EXPRESSION | OPTIONS_STRATEGY | OPTIONS_ARGUMENTS,
    .entries = entries,
    .run = run,
};
