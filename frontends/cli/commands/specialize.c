// atonce specialize
#include <string.h>

#include "core/spelling.h"
#include "frontends/cli/command.h"
#include "frontends/cli/derive/original.h"
#include "rules/print.h"
#include "strategies/transform/specialize/specialize.h"

enum { SHORTEST_MISSPELT = 3 }; // a shorter name is near to too many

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

// Whether a result can be shown is a matter of types, which are not known.
static char *default_action(const Function *entry, const Definition *residual, const char *name)
{
    if (entry->body->kind == EXPR_FUNCTION && strcmp(entry->body->function->name, "main") == 0)
        return g_strdup(name);
    if (entry->arity == 0 && residual->body->kind == EXPR_CONSTANT)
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

static bool defines_main(const Target *target)
{
    for (guint i = 0; i < target->definitions->len; i++) {
        const Function *function = g_array_index(target->definitions, Definition, i).function;
        if (function->origin == ORIGIN_PROGRAM && strcmp(function->name, "main") == 0)
            return true;
    }
    return false;
}

// A mistake in --main is best found now.
static bool check_program(const char *text, GError **error)
{
    Source *source = source_new("<residual program>", text, strlen(text), error);
    g_autoptr(Module) module = source ? haskell_language.load(source, error) : NULL;
    return module;
}

static bool write_program(const Original *original, const Function *entry, Target *target, GError **error)
{
    if (given.action && defines_main(target)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--main cannot replace 'main', which the expression uses");
        return false;
    }
    Program *program = original->module->program;
    const Definition *residual = (Definition *)target->definitions->data;
    g_autoptr(RulePrinter) printer = rule_printer_new(program, (PrintStyle){0});
    const char *name = print_name(printer, residual->function);
    if (strcmp(name, residual->function->name) != 0)
        target_note(target, "named the new function '%s', since the source has a '%s'", name, residual->function->name);
    note_near_misses(original, entry, entry->body, target);
    g_autofree char *action = given.action ? g_strdup(given.action) : default_action(entry, residual, name);
    g_autofree char *text = hs_write_residual(original->outline, program, target, entry, action);
    return (!given.action || check_program(text, error)) && write_derived(target, text, given.output, error);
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

    g_autoptr(Original) original = original_load(options, "specialize", error);
    Source *expression = original ? expression_source(options->expression, error) : NULL;
    Function *entry = expression ? haskell_language.expression(original->module, expression, true, error) : NULL;
    if (!entry)
        return false;
    how.naming = (Naming){hs_outline_can_name, original->outline};
    g_autoptr(Target) target = specialize(original->module->program, entry, &how, error);
    return target && write_program(original, entry, target, error);
}

const Command specialize_command = {
    .name = "specialize",
    .operands = "FILE -e EXPR",
    .summary = "Print a program that is specialized to the known parts of an expression",
    .details = "The names in EXPR that FILE does not define are unknown. The new program's\n"
               "function 'residual' takes them in order of first use, and atonce and GHC both\n"
               "run it. It repeats no work, and ends or fails just when the source does.\n\n"
               "An argument that keeps growing is generalised, with a note on standard error.\n"
               "So is a known call that takes more than --max-steps (default 20000000).",
    .examples = "atonce specialize ack.hs -e 'ack 2 n'\n"
                "atonce specialize power.hs -e 'power 13 x' --main 'print (residual 2)' -o p.hs",
    .fewest = 1,
    .most = 1,
    .groups = OPTIONS_LANGUAGE | OPTIONS_EXPRESSION | OPTIONS_LIMITS,
    .writes_programs = true,
    .entries = entries,
    .run = run,
};
