// `atonce repl` evaluates lines at a prompt, and keeps derived rules from one line to the next.
#include <string.h>
#include <unistd.h>

#include "core/spelling.h"
#include "frontends/cli/command.h"
#include "frontends/cli/figures.h"
#include "frontends/cli/repl/definitions.h"
#include "frontends/cli/repl/prompt.h"
#include "frontends/cli/session.h"
#include "frontends/cli/show/recording.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/trial.h"
#include "frontends/haskell/haskell.h"

#define SETTABLE (OPTIONS_STRATEGY | OPTIONS_LIMITS)

typedef struct {
    Options *options;
    Session *session; // lasts from line to line, and so do its derived rules
    GPtrArray *definitions;
    bool has_just_defined; // the previous line was a definition, which this one may continue
    bool shows_cost, finished;
    char *stepped;        // the expression that :step has not finished, or NULL
    uint64_t steps_shown; // how many of that expression's steps have been shown
} Repl;

typedef struct {
    const char *name, *operand, *help;
    bool (*run)(Repl *repl, const char *operand, GError **error);
} Directive;

// Opens a new session with the options `changed`, and takes ownership of them. On failure the old session stays.
static bool restart(Repl *repl, Options *changed, GError **error)
{
    Session *session = session_open(changed, error);
    if (!session) {
        options_free(changed);
        return false;
    }
    g_clear_pointer(&repl->session, session_free);
    g_clear_pointer(&repl->options, options_free);
    g_clear_pointer(&repl->stepped, g_free);
    repl->session = session;
    repl->options = changed;
    return true;
}

static bool identify(Options *options, GError **error)
{
    if (g_strcmp0(options->operands[0], "-") == 0)
        return command_refuse("repl reads its lines from standard input, so the program must be a file", error);
    return input_identify(options, error) && input_refuse_python(options, "repl", error);
}

static bool evaluate(Repl *repl, const char *expression, GError **error)
{
    Machine *machine = repl->session->machine;
    limits_allow_steps(machine_limits(machine), machine_counters(machine)->steps, repl->options->limits.steps);
    if (!session_run(repl->session, expression, error)) {
        if (repl->session->module->program->calls_out && (*error)->code != ERROR_SOURCE)
            // Restarting drops the external calls that the line had queued, which would otherwise still be made.
            restart(repl, options_copy(repl->options), NULL);
        return false;
    }

    Counters cost = session_cost(repl->session);
    g_autofree char *figures = figure_counters(&cost);
    if (repl->session->mid_line)
        putchar('\n');
    if (repl->shows_cost)
        terminal_print(stdout, STYLE_FAINT, "(%s)\n", figures);
    return true;
}

static unsigned count_line_ends(const char *text)
{
    unsigned count = 0;
    for (; text && *text; text++)
        count += *text == '\n';
    return count;
}

static bool is_in_file(const Repl *repl, Span at)
{
    return at.source && at.line + count_line_ends(repl->options->appendix) <= count_line_ends(at.source->text) + 1;
}

// Definitions are read as the end of the file, where they cannot replace the file's own.
static bool check_names(const Repl *repl, const GPtrArray *added, GError **error)
{
    const GPtrArray *functions = repl->session->module->program->functions;
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        if (function->origin == ORIGIN_PROGRAM && !function->parent && definitions_have(added, function->name) &&
            is_in_file(repl, function->span)) {
            g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is defined in %s; change it there, and :reload",
                        function->name, repl->options->operands[0]);
            return false;
        }
    }
    return true;
}

static bool define(Repl *repl, const char *text, GError **error)
{
    g_autoptr(GPtrArray) added = definitions_split(text);
    if (!check_names(repl, added, error))
        return false;
    g_autoptr(GPtrArray) definitions = definitions_with(repl->definitions, added, repl->has_just_defined);
    Options *changed = options_copy(repl->options);
    g_free(changed->appendix);
    changed->appendix = definitions_text(definitions);
    if (!restart(repl, changed, error))
        return false;
    g_ptr_array_unref(repl->definitions);
    repl->definitions = g_steal_pointer(&definitions);
    return true;
}

static bool takes_definitions(const Repl *repl)
{
    return repl->session->module->language == &haskell_language;
}

static bool define_block(Repl *repl, const char *operand, GError **error)
{
    (void)operand;
    g_autofree char *block = prompt_read_block("| ", ":}");
    if (!block)
        return command_refuse("the block was dropped: it has no :}", error);
    return takes_definitions(repl) ? define(repl, block, error)
                                   : command_refuse("only a .hs program takes definitions", error);
}

static bool load(Repl *repl, const char *path, GError **error)
{
    g_autoptr(Options) changed = options_copy(repl->options);
    g_autofree char *full =
        g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 1, NULL) : g_strdup(path);
    g_strfreev(changed->operands);
    changed->operands = g_strdupv((char *[]){full, NULL});
    g_clear_pointer(&changed->appendix, g_free);
    options_reset(changed, "language");
    if (!identify(changed, error) || !restart(repl, g_steal_pointer(&changed), error))
        return false;
    g_ptr_array_set_size(repl->definitions, 0);
    return true;
}

static bool reload(Repl *repl, const char *operand, GError **error)
{
    (void)operand;
    return restart(repl, options_copy(repl->options), error);
}

static bool run_main(Repl *repl, const char *operand, GError **error)
{
    (void)operand;
    return evaluate(repl, NULL, error);
}

// Sets an option, or without a `value` resets it.
static bool change(Repl *repl, const char *name, const char *value, GError **error)
{
    const Option *option = option_find(name + strspn(name, "-"));
    if (!option || !(option->group & SETTABLE)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is not an option of the strategy or a limit; see :help",
                    name);
        return false;
    }
    g_autoptr(Options) changed = options_copy(repl->options);
    if (!value)
        options_reset(changed, option->name);
    return (!value || options_set(changed, option->name, value, error)) &&
           restart(repl, g_steal_pointer(&changed), error);
}

static bool set(Repl *repl, const char *operand, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(operand, " =", 2);
    if (!words[1])
        return command_refuse(":set takes an option and a value, as in :set depth 4", error);
    return change(repl, words[0], g_strstrip(words[1]), error);
}

static bool unset(Repl *repl, const char *name, GError **error)
{
    return change(repl, name, NULL, error);
}

static bool choose_strategy(Repl *repl, const char *name, GError **error)
{
    return change(repl, "strategy", name, error);
}

static bool compare(Repl *repl, const char *expression, GError **error)
{
    g_autoptr(Options) options = options_copy(repl->options);
    return options_set(options, "expression", expression, error) && compare_command.run(options, error);
}

// Each page of steps has a run of its own, from the start, which does not use the prompt's derived rules.
static bool step(Repl *repl, const char *expression, GError **error)
{
    if (*expression) {
        g_free(repl->stepped);
        repl->stepped = g_strdup(expression);
        repl->steps_shown = 0;
    }
    g_autofree char *stepped = g_steal_pointer(&repl->stepped);
    if (!stepped)
        return command_refuse("there is nothing to go on with; :step takes an expression, as in :step 1 + 2", error);
    g_autoptr(Options) options = options_copy(repl->options);
    LogSettings settings = STEPS_FOR_TEXT;
    settings.first += repl->steps_shown;
    settings.last += repl->steps_shown;
    g_autoptr(StepLog) log =
        options_set(options, "expression", stepped, error) ? steps_record(options, settings, NULL, error) : NULL;
    if (log && log->is_cut && !log->is_stalled)
        repl->stepped = g_steal_pointer(&stepped);
    repl->steps_shown = settings.last;
    return log && steps_print(log, ":step goes on", error);
}

static bool list_rules(Repl *repl, const char *function, GError **error)
{
    ReportOptions report = {.function = *function ? function : NULL};
    if (!input_check_function(repl->session->module->program, report.function, error))
        return false;
    session_print_rules(repl->session, &report);
    return true;
}

static bool show_type(Repl *repl, const char *expression, GError **error)
{
    if (!takes_definitions(repl))
        return command_refuse("only a .hs program has types", error);
    Source *source = expression_source(expression, error);
    g_autofree char *type = source ? haskell_type_of(repl->session->module, source, error) : NULL;
    if (type)
        printf("%s :: %s\n", expression, type);
    return type;
}

static bool toggle_cost(Repl *repl, const char *operand, GError **error)
{
    (void)operand;
    (void)error;
    repl->shows_cost = !repl->shows_cost;
    return true;
}

static bool quit(Repl *repl, const char *operand, GError **error)
{
    (void)operand;
    (void)error;
    repl->finished = true;
    return true;
}

static bool help(Repl *repl, const char *operand, GError **error);

// A directive may be abbreviated, and then means the first entry that it is a prefix of.
static const Directive directives[] = {
    {":strategy", "NAME", "change the strategy", choose_strategy},
    {":set", "OPTION VALUE", "share, depth, max-level, max-rules, max-steps, max-memory, max-calls", set},
    {":unset", "OPTION", "give an option its default again", unset},
    {":compare", "EXPR", "evaluate it under every strategy", compare},
    {":{", "", "define what stands on the next lines, up to :}", define_block},
    {":load", "FILE", "load another program", load},
    {":reload", "", "read the file again, and forget the derived rules", reload},
    {":rules", "[FUNCTION]", "list the rules derived so far", list_rules},
    {":type", "EXPR", "show its type", show_type},
    {":main", "", "run the program", run_main},
    {":stats", "", "show the cost of each line, or stop showing it", toggle_cost},
    {":step", "[EXPR]", "show its reductions; alone, show the next ones", step},
    {":help", "", "show this", help},
    {":quit", "", "leave; so does Ctrl-D", quit},
    {0},
};

static bool help(Repl *repl, const char *operand, GError **error)
{
    (void)repl;
    (void)operand;
    (void)error;
    printf("%-22s%s\n%-22s%s\n", "EXPR", "print its value", "f x = ...", "define f; the next line may add an equation");
    for (const Directive *directive = directives; directive->name; directive++)
        printf("%s %-*s%s\n", directive->name, 21 - (int)strlen(directive->name), directive->operand, directive->help);
    return true;
}

static const Directive *find_directive(const char *line, GError **error)
{
    g_autofree char *name = g_strndup(line, strcspn(line, " \t"));
    Spelling spelling = {.wanted = name};
    for (const Directive *directive = directives; directive->name; directive++) {
        if (g_str_has_prefix(directive->name, name[1] == '\0' || name[1] == '?' ? ":help" : name))
            return directive;
        spelling_offer(&spelling, directive->name);
    }
    g_autofree char *hint = spelling.best ? spelling_hint(&spelling) : g_strdup("; :help lists them");
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "there is no directive '%s'%s", name, hint);
    return NULL;
}

static bool run_directive(Repl *repl, char *line, GError **error)
{
    const Directive *directive = find_directive(line, error);
    if (!directive)
        return false;
    const char *operand = g_strchug(line + strcspn(line, " \t"));
    if (!*operand != !*directive->operand && *directive->operand != '[') {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s takes %s", directive->name,
                    *directive->operand ? directive->operand : "nothing more");
        return false;
    }
    return directive->run(repl, operand, error);
}

static bool run_line(Repl *repl, char *line, GError **error)
{
    if (definition_is_remark(line))
        return true;
    const char *definition = *line != ':' && takes_definitions(repl) ? definition_in(line) : NULL;
    if (definition) {
        bool defined = define(repl, definition, error);
        repl->has_just_defined |= defined;
        return defined;
    }
    repl->has_just_defined = false;
    return !*line || (*line == ':' ? run_directive(repl, line, error) : evaluate(repl, line, error));
}

static void offer_names(const Module *module, GStrvBuilder *words)
{
    g_autoptr(GPtrArray) names = module->language->names(module);
    for (unsigned i = 0; i < names->len; i++)
        g_strv_builder_add(words, names->pdata[i]);
}

static void offer_words(void *data, const char *before, GStrvBuilder *words)
{
    const Repl *repl = data;
    const Directive *directive = *before == ':' ? find_directive(before, NULL) : NULL;
    const char *operand = directive ? directive->operand : "EXPR";
    for (const Directive *each = directives; !*before && each->name; each++)
        g_strv_builder_add(words, each->name);
    for (StrategyKind kind = 0; strcmp(operand, "NAME") == 0 && kind < STRATEGY_COUNT; kind++)
        g_strv_builder_add(words, strategy_name(kind));
    for (const Option *option = option_table; g_str_has_prefix(operand, "OPTION") && option->name; option++) {
        if (option->group & SETTABLE)
            g_strv_builder_add(words, option->name);
    }
    if (strstr(operand, "EXPR") || strcmp(operand, "[FUNCTION]") == 0)
        offer_names(repl->session->module, words);
}

// Returns whether every line went well.
static bool converse(Repl *repl)
{
    bool flawless = true;
    while (!repl->finished && terminal_check_output(NULL)) {
        g_autofree char *label = g_strconcat(strategy_name(repl->options->strategy.kind), "> ", NULL);
        g_autofree char *line = prompt_read(label);
        g_autoptr(GError) failure = NULL;
        if (!line)
            break;
        flawless &= run_line(repl, g_strstrip(line), &failure);
        if (failure)
            terminal_report(failure);
    }
    return flawless;
}

static bool run(Options *options, GError **error)
{
    Repl repl = {.shows_cost = true};
    if (!identify(options, error) || !restart(&repl, options_copy(options), error))
        return false;
    bool interactive = isatty(STDIN_FILENO);
    if (interactive)
        puts("atonce " ATONCE_VERSION "; :help lists the directives");

    repl.definitions = g_ptr_array_new_with_free_func(g_free);
    trial_withhold_input();
    prompt_open(offer_words, &repl);
    bool flawless = converse(&repl);
    prompt_close();
    g_ptr_array_unref(repl.definitions);
    g_free(repl.stepped);
    session_free(repl.session);
    options_free(repl.options);
    return interactive || flawless;
}

const Command repl_command = {
    .name = "repl",
    .operands = "[FILE]",
    .summary = "Try expressions and strategies at a prompt",
    .details = "Derived rules last from one line to the next. Tab completes names, the arrow\n"
               "keys recall lines, Ctrl-C stops an evaluation, and :help lists the directives.",
    .examples = "atonce repl fib.hs -s memo",
    .most = 1,
    .groups = OPTIONS_LANGUAGE | SETTABLE,
    .run = run,
};
