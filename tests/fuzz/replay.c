// Runs a fuzz target on every file in a folder, as an ordinary test.
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/heap.h"
#include "tests/fuzz/fuzz.h"

static void replay(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    size_t length = 0;
    fprintf(stderr, "%s\n", path);
    g_assert(g_file_get_contents(path, &text, &length, NULL));

    // Without the final NUL, so that the address sanitizer sees a read past the end.
    g_autofree char *bytes = g_memdup2(text, MAX(length, 1));
    heap_enter();
    fuzz_input(bytes, length);
    heap_leave();
}

int main(int argc, char **argv)
{
    g_autoptr(GDir) folder = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    unsigned count = 0;
    for (const char *name; folder && (name = g_dir_read_name(folder)); count++)
        replay(argv[1], name);
    printf("%u inputs\n", count);
    return count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
