#include "frontends/cli/traces/scratch.h"

#include <unistd.h>

bool scratch_open(Scratch *scratch, GError **error)
{
    scratch->folder = g_dir_make_tmp("atonce-XXXXXX", error);
    return scratch->folder != NULL;
}

bool scratch_use_for(const Scratch *scratch, Options *options, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
    return options_set(options, name, path, error);
}

void scratch_clear(Scratch *scratch)
{
    g_autofree char *folder = g_steal_pointer(&scratch->folder);
    g_autoptr(GDir) files = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        unlink(path);
    }
    if (folder)
        rmdir(folder);
}
