// `atonce tabulate` derives a function's rules ahead of time, for given ranges of its arguments.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "frontends/cli/command.h"
#include "frontends/cli/derive/dry_run.h"
#include "frontends/cli/derive/original.h"
#include "frontends/cli/figures.h"
#include "frontends/cli/session.h"
#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/vocabulary.h"
#include "strategies/sharing/saved.h"
#include "strategies/transform/tabulate.h"

enum { FIRST_RANGE = 2, UNUSED_SHOWN = 8 };

static struct {
    char *output;
    gboolean all;
} given;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write the program to a file", "FILE"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &given.all, "List every rule that was never used, not the first few", NULL},
    {0},
};

// A session in which one function is shared, with the ranges of its arguments.
typedef struct {
    Options *options;
    Session *session;
    Tabulation tabulation;
} TableRun;

static void run_clear(TableRun *run)
{
    g_clear_pointer(&run->tabulation.ranges, g_ptr_array_unref);
    g_clear_pointer(&run->session, session_free);
    g_clear_pointer(&run->options, options_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TableRun, run_clear)

// Returns the Haskell list that a range on the command line stands for.
static char *list_for(const char *text)
{
    bool is_bare = *text != '[' && *text != '"' && (strstr(text, "..") || strchr(text, ',') || g_ascii_isdigit(*text));
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    g_autofree char *spaced = g_strjoinv(" .. ", ends); // `A..C` would be a qualified operator
    return is_bare ? g_strdup_printf("[%s]", spaced) : g_strdup(text);
}

static Function *function_called(const Expr *expr, const char *name)
{
    Function *found = expr->kind == EXPR_FUNCTION && strcmp(expr->function->name, name) == 0 ? expr->function : NULL;
    for (uint32_t i = 0; !found && i < expr_child_count(expr); i++)
        found = function_called(expr_child(expr, i), name);
    return found;
}

// Translates one of the ranges in an expression that also passes an element of each to the function, so that it has the
// type of its argument. Gives NULL if that has no type, or names something that is not in scope.
static Function *typed_range(const TableRun *run, guint position)
{
    char **operands = run->options->operands;
    g_autoptr(GString) patterns = g_string_new(NULL);
    g_autoptr(GString) elements = g_string_new(NULL);
    g_autoptr(GString) lists = g_string_new(NULL);
    for (guint i = 0; operands[FIRST_RANGE + i]; i++) {
        g_autofree char *list = list_for(operands[FIRST_RANGE + i]);
        g_string_append_printf(patterns, " all'%u@(~(one'%u : _))", i, i);
        g_string_append_printf(elements, " one'%u", i);
        g_string_append_printf(lists, " (%s)", list);
    }
    g_autofree char *text = g_strdup_printf("(\\%s -> (\\range' _ -> range') all'%u ((%s)%s))%s", patterns->str,
                                            position, operands[1], elements->str, lists->str);
    HsQuestion question;
    return hs_ask(run->session->module, text, &question, NULL) && question.entry->arity == 0 ? question.entry : NULL;
}

// Checks the ranges' types. If nothing in the program uses an overloaded function, the ranges choose its instances.
static bool check_types(TableRun *run, GError **error)
{
    Function *function = run->tabulation.function;
    const Function *range = typed_range(run, 0);
    if (!range && hs_world_value(haskell_reading(run->session->module)->world, function->name)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "the ranges do not have the types of the arguments of '%s'",
                    function->name);
        return false;
    }
    g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(run->session->module, NULL);
    Function *called = range ? function_called(range->body, function->name) : NULL;
    if (called && !hs_vocabulary_defined_name(vocabulary, function) && hs_vocabulary_defined_name(vocabulary, called))
        run->tabulation.function = called;
    return true;
}

static bool read_range(TableRun *run, const char *text, GError **error)
{
    Module *module = run->session->module;
    g_autofree char *list = list_for(text);
    Source *source = expression_source(list, error);
    const Function *function = source ? module->language->expression(module, source, false, error) : NULL;
    const Function *typed = function && haskell_is_typed(module) ? typed_range(run, run->tabulation.ranges->len) : NULL;
    function = typed ? typed : function;
    g_autofree char *what = g_strdup_printf("'%s'", text);
    GArray *range =
        function ? tabulation_range(run->session->machine, value_build(function->symbol, NULL), what, error) : NULL;
    if (range)
        g_ptr_array_add(run->tabulation.ranges, range);
    return range;
}

// The function that the operands name, if they give it a range for each argument.
static Function *function_to_tabulate(Program *program, char **operands, GError **error)
{
    g_autoptr(GPtrArray) named = input_functions(program, operands[1], error);
    if (!named)
        return NULL;
    guint count = g_strv_length(operands) - FIRST_RANGE;
    for (guint i = 0; i < named->len; i++) {
        Function *function = named->pdata[i];
        if (function->parent)
            continue;
        if (function->arity == count)
            return function;
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "'%s' takes %u argument%s on the left of its equations, and needs a range for each; %u given",
                    function->name, function->arity, function->arity == 1 ? "" : "s", count);
        return NULL;
    }
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is local; only a function at the top can be tabulated",
                operands[1]);
    return NULL;
}

// This runs before any session is opened, because a session's errors would speak of --share.
static bool check_function(const Options *options, GError **error)
{
    heap_enter();
    Module *module = input_load(options, error);
    bool found = module && function_to_tabulate(module->program, options->operands, error);
    g_clear_pointer(&module, module_free);
    heap_leave();
    return found;
}

static bool run_open(TableRun *run, const Options *options, const char *strategy, bool with_store, GError **error)
{
    char **operands = options->operands;
    run->options = options_copy(options);
    if (!with_store)
        options_reset(run->options, "store");
    if (!options_set(run->options, "strategy", strategy, error) ||
        !options_set(run->options, "share", operands[1], error) || !(run->session = session_open(run->options, error)))
        return false;
    run->tabulation.function = function_to_tabulate(run->session->module->program, operands, error);
    run->tabulation.ranges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    bool done = run->tabulation.function;
    for (char **range = operands + FIRST_RANGE; done && *range; range++)
        done = read_range(run, *range, error);
    return done && (!haskell_is_typed(run->session->module) || check_types(run, error));
}

static bool derive(TableRun *run, uint64_t *failures, GError **error)
{
    Session *session = run->session;
    session_begin(session);
    bool done = tabulation_derive(&run->tabulation, session->machine, failures, error);
    session_end(session, error);
    return done && (!session->store || sharing_save(session->machine, session->store, error));
}

// The left sides of the table's rules, in order.
static GPtrArray *left_sides(const TableRun *run, const GPtrArray *rules)
{
    Program *program = run->session->module->program;
    g_autoptr(RulePrinter) printer = rule_printer_new(program, PRINT_AS_LISTING);
    GPtrArray *sides = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < rules->len; i++)
        g_ptr_array_add(sides, print_equation(printer, run->tabulation.function,
                                              tabulation_patterns(program, rules->pdata[i]), NULL));
    return sides;
}

static void report_table(const TableRun *run, const GPtrArray *rules, uint64_t failures, FILE *stream)
{
    uint32_t levels = 0;
    for (guint i = 0; i < rules->len; i++)
        levels = MAX(levels, ((const Rule *)rules->pdata[i])->level);
    g_autofree char *count = figure_count(rules->len);
    g_autofree char *steps = figure_count(session_cost(run->session).steps);
    fprintf(stream, "Derived %s rule%s for '%s', up to level %u, in %s steps.\n", count, rules->len == 1 ? "" : "s",
            run->tabulation.function->name, levels, steps);
    if (failures > 0)
        fprintf(stream, "The program fails in %" PRIu64 " of the calls, which have no rule.\n", failures);
}

// A rule is used if memoization would have derived it: the query needs it, or needs a rule that was derived with it.
static bool report_unused(const Options *options, const GPtrArray *table, FILE *stream, GError **error)
{
    g_auto(TableRun) run = {0};
    if (!run_open(&run, options, "memo", false, error))
        return false;
    g_autoptr(GError) failure = NULL;
    Function *entry = module_entry(run.session->module, options->expression, options->expression ? error : &failure);
    if (!entry) {
        fputs(failure ? "To see which rules are never used, define main or give a query with -e.\n" : "", stream);
        return failure;
    }
    const char *query = options->expression ? options->expression : "main";
    if (!dry_run(run.options, run.session->module, run.session->machine, entry, &failure))
        fprintf(stream, "'%s' stopped early: %s\n", query, failure->message);

    g_autoptr(GPtrArray) rules = tabulation_rules(&run.tabulation, run.session->machine);
    g_autoptr(GPtrArray) sides = left_sides(&run, rules);
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sides->len; i++)
        g_hash_table_add(used, sides->pdata[i]);
    g_autoptr(GString) list = g_string_new(NULL);
    guint unused = 0;
    for (guint i = 0; i < table->len; i++) {
        if (!g_hash_table_contains(used, table->pdata[i]) && (++unused <= UNUSED_SHOWN || given.all))
            g_string_append_printf(list, "  %s\n", (char *)table->pdata[i]);
    }
    fprintf(stream, "'%s' needs %u of them; %u %s never used%s\n%s", query, table->len - unused, unused,
            unused == 1 ? "was" : "were", unused ? ":" : ".", list->str);
    if (unused > UNUSED_SHOWN && !given.all)
        fprintf(stream, "  and %u more, which --all lists\n", unused - UNUSED_SHOWN);
    return true;
}

static bool write_program(const TableRun *run, const GPtrArray *rules, GError **error)
{
    Program *program = run->session->module->program;
    g_autoptr(HsOutline) outline = hs_outline_new(program->sources->pdata[0], error);
    if (!outline)
        return false;
    g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(run->session->module, outline);
    Naming naming = hs_vocabulary_naming(vocabulary);
    g_autoptr(Target) target = tabulation_target(&run->tabulation, run->session->machine, rules, &naming);
    g_autofree char *text = hs_write_revised(run->session->module, outline, target, error);
    return text && write_derived(target, text, given.output, error);
}

// Returns the left sides of the rules.
static GPtrArray *make_table(const Options *options, bool as_program, FILE *stream, GError **error)
{
    g_auto(TableRun) run = {0};
    uint64_t failures = 0;
    if (!run_open(&run, options, "memo", true, error) || !derive(&run, &failures, error))
        return NULL;
    g_autoptr(GPtrArray) rules = tabulation_rules(&run.tabulation, run.session->machine);
    report_table(&run, rules, failures, stream);
    g_autoptr(GPtrArray) sides = left_sides(&run, rules);
    return !as_program || write_program(&run, rules, error) ? g_steal_pointer(&sides) : NULL;
}

static bool run(Options *options, GError **error)
{
    if (!input_identify(options, error) || !require_haskell(options, "tabulate", false, error) ||
        !check_function(options, error) || !command_check_destination(&tabulate_command, options, given.output, error))
        return false;
    bool as_program = given.output || !options->store;
    FILE *stream = as_program && (!given.output || strcmp(given.output, "-") == 0) ? stderr : stdout;
    g_autoptr(GPtrArray) table = make_table(options, as_program, stream, error);
    if (!table)
        return false;
    if (options->store) { // the other sharing strategies keep rules of another form
        g_auto(TableRun) run = {0};
        uint64_t failures;
        if (!run_open(&run, options, "ultimate", true, error) || !derive(&run, &failures, error))
            return false;
    }
    return report_unused(options, table, stream, error);
}

const Command tabulate_command = {
    .name = "tabulate",
    .operands = "FILE FUNCTION RANGE...",
    .summary = "Derive a function's rules bottom-up, over ranges of its arguments",
    .details = "There is a RANGE for each argument: 0..30, 1,2,4, or a list such as '[-5..5]'.\n"
               "The rules go into --store, for later runs; otherwise the program is printed,\n"
               "with the rules before the function's own equations.\n\n"
               "It then runs main, or -e, unseen, and reports the rules that were never used.",
    .examples = "atonce tabulate fib.hs fib 0..30 -e 'fib 20' > table.hs\n"
                "atonce tabulate choose.hs choose 0..40 0..40 --store rules.db",
    .fewest = 3,
    .most = G_MAXUINT,
    .groups = OPTIONS_LANGUAGE | OPTIONS_EXPRESSION | OPTIONS_LIMITS | OPTIONS_STORE,
    .has_words = true,
    .writes_programs = true,
    .entries = entries,
    .run = run,
};
