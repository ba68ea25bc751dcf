// An input is a program, a goal and a script, with a line "%%" between them. What is derived must be readable.
#include <string.h>

#include "frontends/prolog/transform/program.h"
#include "frontends/prolog/transform/script.h"
#include "frontends/prolog/transform/specialize.h"
#include "tests/fuzz/fuzz.h"

static Source *source_of(const char *text)
{
    return source_new("input.pl", text, strlen(text), NULL);
}

static void check_readable(const char *text)
{
    g_autoptr(Source) source = text ? source_of(text) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(ClProgram) program = source ? cl_program_read(source, &error) : NULL;
    if (source && !program && strstr(error->message, "syntax error"))
        g_error("%s\n%s", error->message, text);
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(Source) whole = source_new("input.pl", bytes, length, NULL);
    g_auto(GStrv) parts = g_strsplit(whole ? whole->text : "", "\n%%\n", 3);
    if (g_strv_length(parts) < 3)
        return;
    g_autoptr(Source) source = source_of(parts[0]);
    g_autoptr(Source) goal = source_of(parts[1]);
    g_autoptr(Source) script = source_of(parts[2]);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) first = NULL;
    g_autoptr(GError) second = NULL;
    g_autofree char *residual = cl_specialize(source, &(ClSpecialization){goal, NULL, 20, 10000}, notes, &first);
    g_autofree char *target = cl_run_script(source, script, NULL, &second);
    g_assert_true(!residual != !first && !target != !second);
    check_readable(residual);
    check_readable(target);
}
