// `atonce specialize` writes a residual program: the source, specialized to an expression with unknowns.
#include <string.h>

#include "core/spelling.h"
#include "frontends/cli/command.h"
#include "frontends/cli/derive/clauses.h"
#include "frontends/cli/derive/original.h"
#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/verify.h"
#include "strategies/transform/specialize/specialize.h"

enum { SHORTEST_MISSPELT = 3 }; // a shorter name is near to too many others to be called misspelt
enum { MOST_KEPT = 6 };         // the most functions left unspecialized; each costs another attempt

static struct {
    char *versions, *action, *output;
} given;

static const GOptionEntry entries[] = {
    {"main", 0, 0, G_OPTION_ARG_FILENAME, &given.action, "The new program's main, such as 'print (residual 3)'",
     "ACTION"},
    {"max-versions", 0, 0, G_OPTION_ARG_FILENAME, &given.versions,
     "Generalise when one function has more versions (default 1000)", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write the program to a file", "FILE"},
    {0},
};

// Returns the body of the residual program's `main`, if the user gave none. `can_show` says whether the result may be
// assumed to have a Show instance.
static char *default_action(const Function *entry, const Definition *residual, const char *name, bool can_show)
{
    if (entry->body->kind == EXPR_FUNCTION && strcmp(entry->body->function->name, "main") == 0)
        return g_strdup(name);
    if (can_show && entry->arity == 0 && residual->body && residual->body->kind == EXPR_CONSTANT)
        return g_strdup_printf("print %s", name);
    return g_strdup_printf("putStrLn \"Call %s%s from here, or with -e.\"", name,
                           entry->arity > 0 ? " with its arguments" : "");
}

// An unknown may be a function, but one whose name is nearly that of a function of the source is more likely a slip.
static void note_near_misses(const Original *original, const Function *entry, const Expr *expr, Target *target)
{
    const Expr *head = expr->kind == EXPR_APPLY ? expr->apply.head : NULL;
    for (uint32_t i = 0; head && head->kind == EXPR_VARIABLE && i < entry->arity; i++) {
        if (entry->parameters[i] != head->variable)
            continue;
        g_autoptr(GPtrArray) names = haskell_language.names(original->module);
        Spelling spelling = {.wanted = head->variable->name};
        for (guint j = 0; j < names->len; j++)
            spelling_offer(&spelling, names->pdata[j]);
        if (spelling.best && g_utf8_strlen(spelling.wanted, -1) >= SHORTEST_MISSPELT)
            target_note(target, "took '%s' for an unknown function, though the program has '%s'", spelling.wanted,
                        spelling.best);
    }
    for (uint32_t i = 0; i < expr_child_count(expr); i++)
        note_near_misses(original, entry, expr_child(expr, i), target);
}

static bool uses_main(const Expr *expr)
{
    bool uses = expr->kind == EXPR_FUNCTION && expr->function->origin == ORIGIN_PROGRAM &&
                strcmp(expr->function->name, "main") == 0;
    for (uint32_t i = 0; !uses && i < expr_child_count(expr); i++)
        uses = uses_main(expr_child(expr, i));
    return uses;
}

// Loads the derived program, so that a mistake in --main is reported now and not when the user runs it.
static bool check_program(const Original *original, const char *text, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Module) module =
        haskell_is_typed(original->module) ? hs_load_derived(original->module, text, &failure) : NULL;
    Source *source = module ? NULL : source_new(HS_DERIVED_NAME, text, strlen(text), failure ? NULL : error);
    if (source)
        module = haskell_language.load(source, failure ? NULL : error);
    if (!module && failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return module;
}

// One attempt at a residual program. Specializing changes the loaded program, so each attempt loads its own.
typedef struct {
    Original *original;
    HsQuestion question;
    Target *target;
} ResidualAttempt;

static void attempt_clear(ResidualAttempt *attempt)
{
    g_clear_pointer(&attempt->target, target_free);
    g_clear_pointer(&attempt->original, original_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResidualAttempt, attempt_clear)

static bool attempt_open(ResidualAttempt *attempt, const Options *options, bool is_untyped, GError **error)
{
    attempt_clear(attempt);
    attempt->original = original_load(options, is_untyped, false, error);
    return attempt->original && hs_ask(attempt->original->module, options->expression, &attempt->question, error);
}

static bool attempt_specialize(ResidualAttempt *attempt, Specialization how, GError **error)
{
    g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(attempt->original->module, attempt->original->outline);
    how.naming = hs_vocabulary_naming(vocabulary);
    attempt->target = specialize(attempt->original->module->program, attempt->question.entry, &how, error);
    return attempt->target;
}

static bool can_show(const ResidualAttempt *attempt)
{
    Module *module = attempt->original->module;
    g_autofree char *text = g_strdup_printf("show (%s\n )", attempt->question.text);
    return !attempt->question.type || hs_ask(module, text, &(HsQuestion){0}, NULL);
}

static char *attempt_write(const ResidualAttempt *attempt, guint *blamed, GError **error)
{
    const Original *original = attempt->original;
    const Function *entry = attempt->question.entry;
    const Definition *residual = (Definition *)attempt->target->definitions->data;
    g_autoptr(RulePrinter) printer = rule_printer_new(original->module->program, (PrintStyle){0});
    const char *name = print_name(printer, residual->function);
    if (strcmp(name, residual->function->name) != 0)
        target_note(attempt->target, "named the new function '%s', since the source has a '%s'", name,
                    residual->function->name);
    note_near_misses(original, entry, entry->body, attempt->target);
    g_autofree char *action =
        given.action ? g_strdup(given.action) : default_action(entry, residual, name, can_show(attempt));
    return hs_write_residual(original->module, original->outline, attempt->target, &attempt->question, action, blamed,
                             error);
}

// Gives the attempt a target whose only definition is the expression as the user wrote it.
static void give_up(ResidualAttempt *attempt, const GError *cause)
{
    Function *residual = ((Definition *)attempt->target->definitions->data)->function;
    target_free(attempt->target);
    attempt->target = target_new();
    target_define(attempt->target, residual, NULL, NULL);
    target_note(attempt->target, "specialized nothing, because %s", cause->message);
}

// The name of the source's function that a definition comes from, or NULL.
static const char *origin_of(const Definition *definition)
{
    const Expr *meaning = definition->meaning;
    const Expr *head = meaning && meaning->kind == EXPR_APPLY ? meaning->apply.head : meaning;
    const Function *function = head && head->kind == EXPR_FUNCTION ? head->function : definition->function;
    function = function_outermost(function);
    return function->origin == ORIGIN_PROGRAM ? function->name : NULL;
}

// The name of a function of the source that `expr` uses and that is not among `kept`, or NULL.
static const char *first_not_kept(const Expr *expr, GPtrArray *kept)
{
    const Function *function = expr->kind == EXPR_FUNCTION ? expr->function : NULL;
    bool is_own = function && function->origin == ORIGIN_PROGRAM;
    const char *name =
        is_own && !g_ptr_array_find_with_equal_func(kept, function->name, g_str_equal, NULL) ? function->name : NULL;
    for (uint32_t i = 0; !name && i < expr_child_count(expr); i++)
        name = first_not_kept(expr_child(expr, i), kept);
    return name;
}

// Tries again, specializing less each time. The text of residual rules may fail to have a type, since the library's
// newtypes leave no trace in rules. So this first leaves the library unspecialized, then each function that is at
// fault, and at last everything.
static char *derive_less(ResidualAttempt *attempt, const Options *options, Specialization how, GError **error)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(1, g_free, true);
    how.keeps_library = true;
    for (;;) {
        how.kept = (const char *const *)kept->pdata;
        if (!attempt_open(attempt, options, false, error) || !attempt_specialize(attempt, how, error))
            return NULL;
        for (guint i = 0; i < kept->len; i++)
            target_note(attempt->target, "left '%s' as it is, since its specialized rules cannot be given its types",
                        (char *)kept->pdata[i]);
        g_autoptr(GError) cause = NULL;
        guint blamed = 0;
        char *text = attempt_write(attempt, &blamed, &cause);
        if (text)
            return text;
        const char *name = origin_of(&g_array_index(attempt->target->definitions, Definition, blamed));
        if (!name || g_ptr_array_find_with_equal_func(kept, name, g_str_equal, NULL))
            name = first_not_kept(attempt->question.entry->body, kept);
        if (!name || kept->len == MOST_KEPT) {
            give_up(attempt, cause);
            return attempt_write(attempt, &blamed, error);
        }
        g_ptr_array_add(kept, g_strdup(name));
    }
}

static char *derive(ResidualAttempt *attempt, const Options *options, Specialization how, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!attempt_open(attempt, options, options->untyped, &failure)) {
        if (!attempt->original || !haskell_is_typed(attempt->original->module) ||
            !attempt_open(attempt, options, true, NULL)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
    if (given.action && uses_main(attempt->question.entry->body)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--main cannot replace 'main', which the expression uses");
        return NULL;
    }
    if (!attempt_specialize(attempt, how, error))
        return NULL;
    if (failure)
        note_without_types(attempt->target, "expression", failure);
    g_autoptr(GError) cause = NULL;
    char *text = attempt_write(attempt, &(guint){0}, &cause);
    if (text)
        return text;
    how.keeps_data = true;
    if (!attempt_open(attempt, options, !haskell_is_typed(attempt->original->module), error) ||
        !attempt_specialize(attempt, how, error))
        return NULL;
    target_note(attempt->target, "left lists and results as they are built, because %s", cause->message);
    text = attempt_write(attempt, &(guint){0}, NULL);
    return text ? text : derive_less(attempt, options, how, error);
}

static bool run(Options *options, GError **error)
{
    Specialization how = {.versions = SPECIALIZE_VERSIONS, .limits = options->limits};
    if (!options->expression) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "specialize needs an expression whose unknown names are the dynamic arguments, as in -e 'ack 2 n'");
        return false;
    }
    if ((given.versions && !option_read_count("max-versions", given.versions, &how.versions, error)) ||
        !command_check_destination(&specialize_command, options, given.output, error))
        return false;
    if (!options_given(options, "max-steps"))
        how.limits.steps = SPECIALIZE_STEPS;

    if (!input_identify(options, error))
        return false;
    if (has_clauses(options))
        return specialize_clauses(options, given.action, how.versions, how.limits.steps, given.output, error);
    if (!require_haskell(options, "specialize", true, error))
        return false;
    g_auto(ResidualAttempt) attempt = {0};
    g_autofree char *text = derive(&attempt, options, how, error);
    return text && (!given.action || check_program(attempt.original, text, error)) &&
           write_derived(attempt.target, text, given.output, error);
}

const Command specialize_command = {
    .name = "specialize",
    .operands = "FILE -e EXPR",
    .summary = "Print a program that is specialized to the known parts of an expression",
    .details = "The names in EXPR that FILE does not define are unknown. The new program's\n"
               "function 'residual' takes them in order of first use, and atonce and GHC both\n"
               "run it. It repeats no work, and ends or fails just when the source does.\n\n"
               "An argument that keeps growing is generalised, with a note on standard error.\n"
               "So is a known call that takes more than --max-steps (default 20000000).\n\n"
               "For a .pl program, EXPR is a goal and its variables are the unknowns.",
    .examples = "atonce specialize ack.hs -e 'ack 2 n'\n"
                "atonce specialize matcher.pl -e 'occurs([a,a,b], Text)'\n"
                "atonce specialize power.hs -e 'power 13 x' --main 'print (residual 2)' -o p.hs",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_LANGUAGE | OPTIONS_EXPRESSION | OPTIONS_LIMITS,
    .writes_programs = true,
    .entries = entries,
    .run = run,
};
