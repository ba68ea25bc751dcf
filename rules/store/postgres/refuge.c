#include "rules/store/postgres/refuge.h"

#include <string.h>

#include "rules/store/sqlite/file.h"

enum { NAME_DIGITS = 16 };

static Store *open_in(const char *folder, const char *name, const GPtrArray *rows, GError **error)
{
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_autofree char *path = g_strdup_printf("%s/atonce-%.*s.db", folder, NAME_DIGITS, digest);
    g_mkdir_with_parents(folder, 0700);
    g_autoptr(Store) store = file_open(path, STORE_CREATE, error);
    return store && store->methods->write_rows(store, rows, error) ? g_steal_pointer(&store) : NULL;
}

// A container's user often has no home, so the working folder is tried next.
Store *refuge_open(const char *name, const GPtrArray *rows, const char *trouble, char **notice)
{
    g_autofree char *usual = g_build_filename(g_get_user_data_dir(), "atonce", NULL);
    g_autofree char *working = g_get_current_dir();
    g_autoptr(GError) error = NULL;
    Store *store = open_in(usual, name, rows, &error);
    if (!store && !(store = open_in(working, name, rows, NULL))) {
        *notice = g_strdup_printf("%s; the run goes on, but its results are not kept: %s", trouble, error->message);
        return NULL;
    }
    g_autofree char *from = g_shell_quote(store->location);
    g_autofree char *to = g_shell_quote(name);
    *notice = g_strdup_printf("%s; the run goes on, and keeps its answers in a local file. To bring them back:\n"
                              "atonce store copy %s %s",
                              trouble, from, to);
    return store;
}
