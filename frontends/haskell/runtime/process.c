// What a program has as a process: its arguments, its environment, its exit status, and a line to standard error.
#include <string.h>

#include "frontends/haskell/runtime/run.h"

enum { HIGHEST_STATUS = 255 };

static Value strings_of(const char *const *texts)
{
    Value list = VALUE_NIL;
    for (guint i = texts ? g_strv_length((char **)texts) : 0; i-- > 0;)
        list = value_cons(hs_string_of_bytes(texts[i]), list);
    return list;
}

static Value get_arguments(Machine *machine, void *data, G_GNUC_UNUSED const Value *arguments)
{
    const HsRun *run = hs_run_of(machine, data);
    return run ? hs_return(machine, data, strings_of(run->console->arguments)) : NO_VALUE;
}

static Value get_name(Machine *machine, void *data, G_GNUC_UNUSED const Value *arguments)
{
    const HsRun *run = hs_run_of(machine, data);
    if (!run)
        return NO_VALUE;
    g_autofree char *name = g_path_get_basename(run->console->name ? run->console->name : "<interactive>");
    return hs_return(machine, data, hs_string_of_bytes(name));
}

// Returns the environment as a list of NAME=VALUE strings.
static Value get_environment(Machine *machine, void *data, G_GNUC_UNUSED const Value *arguments)
{
    g_auto(GStrv) environment = g_get_environ();
    return hs_run_of(machine, data) ? hs_return(machine, data, strings_of((const char *const *)environment)) : NO_VALUE;
}

static Value exit_run(Machine *machine, void *data, const Value *arguments)
{
    HsRun *run = hs_run_of(machine, data);
    uintptr_t status = value_is_small(arguments[0]) ? (uintptr_t)value_small(arguments[0]) : HIGHEST_STATUS;
    int code = (int)MIN(status, HIGHEST_STATUS);
    return run ? hs_end_run(run, g_error_new(EXIT_ERROR, code, "the program exited with status %d", code)) : NO_VALUE;
}

// Writes a string, and gives its second argument.
static Value trace(G_GNUC_UNUSED Machine *machine, void *data, const Value *arguments)
{
    const HsRun *run = ((HsRuntime *)data)->run;
    g_autoptr(GString) line = g_string_new(NULL);
    if (run && run->console->write_aside && value_append_text(line, arguments[0])) {
        g_string_append_c(line, '\n');
        run->console->write_aside(run->console->data, line->str, line->len);
    }
    return arguments[1];
}

const HsHost hs_process_hosts[] = {
    {"_getArgs", 1, 1, get_arguments, .harmless = false},
    {"_getProgName", 1, 1, get_name, .harmless = false},
    {"_getEnvironment", 1, 1, get_environment, .harmless = false},
    {"_exit", 2, 1, exit_run, .harmless = false},
    {"_trace", 2, 1, trace, .harmless = false},
    {0},
};
