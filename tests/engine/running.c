#include "tests/engine/running.h"

#include <glib/gstdio.h>
#include <string.h>

#include "frontends/haskell/haskell.h"

enum { STOPS_PER_WIDENING = 500 };

static Value mark(Machine *machine G_GNUC_UNUSED, void *data, const Value *arguments)
{
    ((Run *)data)->marks[value_small(arguments[0])]++;
    return value_of_small(0);
}

static void load(Run *run, const char *program)
{
    GError *error = NULL;
    g_autofree char *text = g_strconcat(program, "\nmark :: a -> b\nmark n = mark n\n", NULL);
    // The typed language refuses this pragma, so no time is spent on trying it.
    const HaskellSettings settings = {.is_untyped = strstr(program, "ExtendedDefaultRules")};
    run->module = haskell_load_with(source_new("test.hs", text, strlen(text), NULL), &settings, &error);
    g_assert_no_error(error);
    Function *function = run_function(run, "mark");
    function->origin = ORIGIN_LIBRARY;
    function->body = NULL;
    function->host = mark;
    function->host_data = run;
    function->host_strict = 1;
}

Run *run_new(const char *program, const char *expression, Strategy strategy)
{
    GError *error = NULL;
    Run *run = g_new0(Run, 1);
    load(run, program);
    g_autofree char *shown = g_strdup_printf("show (%s)", expression);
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

// A shared call that is stopped in an argument starts again, for one more step. Nested deeply, those would use up each
// stride, so it widens when there have been many stops.
static Value evaluate(Machine *machine, Value graph, uint64_t steps, uint64_t stride, GError **error)
{
    Limits *limits = machine_limits(machine);
    for (uint64_t stops = 1;; stops++) {
        Value value = machine_evaluate(machine, graph, error);
        if (value || (*error)->code != ERROR_LIMIT || limits->steps == steps)
            return value;
        g_clear_error(error);
        stride *= stops % STOPS_PER_WIDENING == 0 ? 2 : 1;
        limits->steps += MIN(stride, steps - limits->steps);
    }
}

char *run_outcome(Run *run, uint64_t steps, uint64_t stride)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    machine_limits(run->machine)->steps = MIN(stride, steps);
    Value list = value_build(run->expression->symbol, NULL);
    while ((list = evaluate(run->machine, list, steps, stride, &error)) && list != VALUE_NIL) {
        Value letter = evaluate(run->machine, value_node(list)->fields[0], steps, stride, &error);
        if (!letter)
            break;
        g_string_append_unichar(text, value_character(letter));
        list = value_node(list)->fields[1];
    }
    if (error && error->code == ERROR_LIMIT)
        return NULL;
    return g_strconcat(text->str, error ? "error: " : "", error ? error->message : "", NULL);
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
