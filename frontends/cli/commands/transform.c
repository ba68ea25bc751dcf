// atonce transform
#include <stdio.h>
#include <string.h>

#include "frontends/cli/command.h"
#include "frontends/cli/derive/original.h"
#include "frontends/haskell/target/script.h"

static struct {
    char *output;
    gboolean steps;
} given;

static const GOptionEntry entries[] = {
    {"steps", 0, 0, G_OPTION_ARG_NONE, &given.steps, "Show the rules after each step, on standard error", NULL},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Write the program to a file", "FILE"},
    {0},
};

static bool run(Options *options, GError **error)
{
    if (strcmp(options->operands[0], "-") == 0 && strcmp(options->operands[1], "-") == 0) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "only one of FILE and SCRIPT can be standard input");
        return false;
    }
    if (!command_check_destination(&transform_command, options, given.output, error))
        return false;
    g_autoptr(Source) script = source_read(options->operands[1], error);
    g_autoptr(Original) original = script ? original_load(options, "transform", error) : NULL;
    if (!original)
        return false;
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(Target) target =
        hs_run_script(original->module, original->outline, script, given.steps ? log : NULL, error);
    fputs(log->str, stderr);
    g_autofree char *text = target ? hs_write_revised(original->outline, original->module->program, target) : NULL;
    return text && write_derived(target, text, given.output, error);
}

const Command transform_command = {
    .name = "transform",
    .operands = "FILE SCRIPT",
    .summary = "Apply unfold/fold steps, and print the target program",
    .details = "A script has a step on each line. The last three work on the rules of the\n"
               "function that was last defined or selected:\n\n"
               "  define g x = f (f x)\n"
               "  select NAME\n"
               "  instantiate [in RULE] x = [] | A : x\n"
               "  unfold NAME [at CALL] [in RULE]\n"
               "  fold NAME [in RULE]\n\n"
               "A step that could change a result, or make the program loop, is refused.",
    .examples = "atonce transform rotate.hs rotate.steps --steps -o target.hs",
    .fewest = 2,
    .most = 2,
    .groups = OPTIONS_LANGUAGE,
    .writes_programs = true,
    .entries = entries,
    .run = run,
};
