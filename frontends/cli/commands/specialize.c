// atonce specialize
#include <string.h>

#include "frontends/cli/command.h"
#include "frontends/cli/derive/original.h"
#include "rules/print.h"
#include "strategies/specialize/specialize.h"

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
static char *default_action(Program *program, const Function *entry, const Target *target)
{
    const Definition *residual = (Definition *)target->definitions->data;
    g_autoptr(RulePrinter) printer = rule_printer_new(program, (PrintStyle){0});
    const char *name = print_name(printer, residual->function);
    if (entry->body->kind == EXPR_FUNCTION && strcmp(entry->body->function->name, "main") == 0)
        return g_strdup(name);
    if (entry->arity == 0 && residual->body->kind == EXPR_CONSTANT)
        return g_strdup_printf("print %s", name);
    return g_strdup_printf("putStrLn \"Call %s%s from here, or with -e.\"", name,
                           entry->arity > 0 ? " with its arguments" : "");
}

// A mistake in --main is best found now.
static bool check_program(const char *text, GError **error)
{
    Source *source = source_new("<residual program>", text, strlen(text), error);
    g_autoptr(Module) module = source ? haskell_language.load(source, error) : NULL;
    return module;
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
        (given.output && !command_check_destination(options, given.output, error)))
        return false;
    if (!options_given(options, "max-steps"))
        how.limits.steps = SPECIALIZE_STEPS;

    g_autoptr(Original) original = original_load(options, "specialize", error);
    Source *expression = original ? expression_source(options->expression, error) : NULL;
    Function *entry = expression ? haskell_language.expression(original->module, expression, true, error) : NULL;
    if (!entry)
        return false;
    Program *program = original->module->program;
    how.naming = (Naming){hs_outline_can_name, original->outline};
    g_autoptr(Target) target = specialize(program, entry, &how, error);
    if (!target)
        return false;
    g_autofree char *action = given.action ? g_strdup(given.action) : default_action(program, entry, target);
    g_autofree char *text = hs_write_residual(original->outline, program, target, entry, action);
    return (!given.action || check_program(text, error)) && write_derived(target, text, given.output, error);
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
    .entries = entries,
    .run = run,
};
