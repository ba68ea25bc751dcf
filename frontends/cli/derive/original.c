#include "frontends/cli/derive/original.h"

#include <string.h>

#include "frontends/cli/terminal.h"
#include "frontends/haskell/haskell.h"

bool require_haskell(const Options *options, const char *what, bool takes_clauses, GError **error)
{
    if (strcmp(options->language, "hs") != 0)
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s needs a .hs program%s, not a .%s one", what,
                    takes_clauses ? " or a .pl one" : "", options->language);
    return strcmp(options->language, "hs") == 0;
}

Original *original_load(const Options *options, bool is_untyped, bool for_laws, GError **error)
{
    heap_enter();
    g_autoptr(Original) original = g_new0(Original, 1);
    Source *source = input_read(options, error);
    const HaskellSettings settings = {.is_untyped = is_untyped, .for_deriving = true, .for_laws = for_laws};
    original->module = source ? haskell_load_with(source, &settings, error) : NULL;
    if (original->module)
        original->outline = hs_outline_new(original->module->program->sources->pdata[0], error);
    return original->outline ? g_steal_pointer(&original) : NULL;
}

void original_free(Original *original)
{
    hs_outline_free(original->outline);
    g_clear_pointer(&original->module, module_free);
    g_free(original);
    heap_leave();
}

void note_without_types(Target *target, const char *what, const GError *cause)
{
    target_note(target, "took the %s without types, because of %.*s", what, (int)strcspn(cause->message, "\n"),
                cause->message);
}

bool write_derived(const Target *target, const char *text, const char *path, GError **error)
{
    for (guint i = 0; i < target->notes->len; i++)
        fprintf(stderr, MESSAGE_PREFIX " %s\n", (char *)target->notes->pdata[i]);
    return terminal_write_file(path ? path : "-", stdout, text, error);
}
