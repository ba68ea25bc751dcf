#include "tests/engine/running.h"

#include <glib/gstdio.h>
#include <string.h>

#include "frontends/haskell/haskell.h"

static Value mark(Machine *machine G_GNUC_UNUSED, void *data, const Value *arguments)
{
    g_autoptr(GString) text = g_string_new(NULL);
    value_append_text(text, arguments[0]);
    ((Run *)data)->marks[text->str[0] - '0']++;
    return value_of_small(0);
}

static bool define_mark(Module *module, void *run, GError **error)
{
    return haskell_define_on_strings(module, program_add_host(module->program, "mark", 1, 1, mark, run), error);
}

Run *run_new(const char *program, const char *expression, Strategy strategy)
{
    GError *error = NULL;
    Run *run = g_new0(Run, 1);
    run->module = haskell_load_with(source_new("test.hs", program, strlen(program), NULL), define_mark, run, &error);
    g_assert_no_error(error);
    g_autofree char *shown = g_strdup_printf("let s = show (%s) in foldr seq s s", expression);
    run->expression =
        haskell_language.expression(run->module, source_new("-e", shown, strlen(shown), NULL), false, &error);
    g_assert_no_error(error);
    Limits limits = limits_default();
    run->machine = strategy_machine(&strategy, run->module->program, &limits, &error);
    g_assert_no_error(error);
    return run;
}

void run_free(Run *run)
{
    machine_free(run->machine);
    haskell_language.free(run->module);
    g_free(run);
}

char *run_outcome(Run *run, uint64_t steps, uint64_t stride)
{
    Value graph = value_build(run->expression->symbol, NULL);
    for (uint64_t limit = MIN(stride, steps);; limit = MIN(limit + stride, steps)) {
        g_autoptr(GError) error = NULL;
        machine_limits(run->machine)->steps = limit;
        Value value = machine_evaluate(run->machine, graph, &error);
        if (value) {
            GString *text = g_string_new(NULL);
            value_append_text(text, value);
            return g_string_free(text, FALSE);
        }
        if (error->code != ERROR_LIMIT)
            return g_strconcat("error: ", error->message, NULL);
        if (limit == steps)
            return NULL;
    }
}

Function *run_function(const Run *run, const char *name)
{
    const GPtrArray *functions = run->module->program->functions;
    for (guint i = 0; i < functions->len; i++) {
        Function *function = functions->pdata[i];
        if (function->origin == ORIGIN_PROGRAM && strcmp(function->name, name) == 0)
            return function;
    }
    g_assert_not_reached();
}

Scratch *scratch_new(void)
{
    GError *error = NULL;
    Scratch *scratch = g_new(Scratch, 1);
    scratch->folder = g_dir_make_tmp("atonce-XXXXXX", &error);
    g_assert_no_error(error);
    g_autofree char *path = g_build_filename(scratch->folder, "store", NULL);
    scratch->store = store_open(path, STORE_CREATE, &error);
    g_assert_no_error(error);
    return scratch;
}

void scratch_free(Scratch *scratch)
{
    store_close(scratch->store);
    g_autoptr(GDir) folder = g_dir_open(scratch->folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(scratch->folder);
    g_free(scratch->folder);
    g_free(scratch);
}
