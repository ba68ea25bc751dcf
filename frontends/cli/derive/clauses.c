#include "frontends/cli/derive/clauses.h"

#include <stdio.h>
#include <string.h>

#include "frontends/cli/terminal.h"
#include "frontends/prolog/transform/script.h"
#include "frontends/prolog/transform/specialize.h"
#include "strategies/transform/specialize/specialize.h"

bool has_clauses(const Options *options)
{
    return strcmp(options->language, "pl") == 0;
}

bool specialize_clauses(const Options *options, const char *main, uint64_t versions, uint64_t work, const char *path,
                        GError **error)
{
    g_autoptr(Source) source = input_read(options, error);
    g_autoptr(Source) goal = source ? expression_source(options->expression, error) : NULL;
    g_autoptr(Source) action = goal && main ? source_new("<main>", main, strlen(main), error) : NULL;
    if (!goal || (main && !action))
        return false;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    const ClSpecialization how = {goal, action, versions, work ? work : SPECIALIZE_STEPS};
    g_autofree char *text = cl_specialize(source, &how, notes, error);
    for (unsigned i = 0; i < notes->len; i++)
        fprintf(stderr, MESSAGE_PREFIX " %s\n", (char *)notes->pdata[i]);
    return text && terminal_write_file(path ? path : "-", stdout, text, error);
}

bool transform_clauses(const Options *options, const Source *script, bool shows_steps, const char *path, GError **error)
{
    g_autoptr(Source) source = input_read(options, error);
    g_autoptr(GString) log = g_string_new(NULL);
    g_autofree char *text = source ? cl_run_script(source, script, shows_steps ? log : NULL, error) : NULL;
    fputs(log->str, stderr);
    return text && terminal_write_file(path ? path : "-", stdout, text, error);
}
