// `atonce transform` applies a script of unfold/fold steps to a program, and writes the result.
#include <stdio.h>
#include <string.h>

#include "frontends/cli/command.h"
#include "frontends/cli/derive/clauses.h"
#include "frontends/cli/derive/original.h"
#include "frontends/haskell/haskell.h"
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
    if (!script || !input_identify(options, error))
        return false;
    if (has_clauses(options))
        return transform_clauses(options, script, given.steps, given.output, error);
    if (!require_haskell(options, "transform", true, error))
        return false;
    bool has_laws = hs_script_has_laws(script);
    g_autoptr(Original) typed = original_load(options, options->untyped, has_laws, error);
    if (!typed)
        return false;
    g_autoptr(GString) log = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(Target) target = hs_run_script(typed->module, typed->outline, script, given.steps ? log : NULL, &failure);

    // A script that fails with types is tried without them: it may have no type, or unfold a function as the untyped
    // library defines it. A script with a law is not, because laws depend on types.
    g_autoptr(Original) untyped =
        !target && !has_laws && haskell_is_typed(typed->module) ? original_load(options, true, false, NULL) : NULL;
    g_autoptr(GString) second_log = g_string_new(NULL);
    if (untyped &&
        (target = hs_run_script(untyped->module, untyped->outline, script, given.steps ? second_log : NULL, NULL)))
        note_without_types(target, "script", failure);
    fputs(untyped && target ? second_log->str : log->str, stderr);
    if (!target) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    const Original *original = untyped ? untyped : typed;
    g_autofree char *text = hs_write_revised(original->module, original->outline, target, error);
    return text && write_derived(target, text, given.output, error);
}

const Command transform_command = {
    .name = "transform",
    .operands = "FILE SCRIPT",
    .summary = "Apply unfold/fold steps, and print the target program",
    .details = "A script has a step on each line. The last four work on the rules of the\n"
               "function that was last defined or selected:\n\n"
               "  law NAME [total]: [forall x y.] LEFT = RIGHT\n"
               "  define g x = f (f x)\n"
               "  select NAME\n"
               "  instantiate [in RULE] x = [] | A : x [using commutativity]\n"
               "  unfold NAME [at CALL] [in RULE] [using commutativity]\n"
               "  fold NAME [using unit] [in RULE]\n"
               "  use LAW [backwards] [at INSTANCE] [in RULE]\n\n"
               "A law of your own is tested. Built in are 'associativity' and 'unit' of ++, +\n"
               "and *, 'commutativity' of + and *, and 'distribution': 'use unit ++'.\n"
               "A step that could change a result, or make the program loop, is refused.\n"
               "A .pl program has no 'instantiate' or laws, and its definitions are clauses:\n\n"
               "  define g(X, Z) :- f(X, Y), f(Y, Z)",
    .examples = "atonce transform rotate.hs rotate.steps --steps -o target.hs",
    .fewest = 2,
    .most = 2,
    .groups = OPTIONS_LANGUAGE,
    .writes_programs = true,
    .entries = entries,
    .run = run,
};
