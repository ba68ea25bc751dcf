// Stored values: one that passes the check can be read to its end, and what is read can be written and read again.
#include "rules/store/datum.h"
#include "tests/fuzz/fuzz.h"

static GString *rewritten(const char *bytes, size_t length)
{
    DatumReader reader;
    if (!datum_reader_start(&reader, bytes, length, NULL))
        return NULL;
    GString *copy = g_string_new("");
    while (reader.at < reader.end)
        datum_write(copy, datum_read(&reader));
    return copy;
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(GString) once = rewritten(bytes, length);
    g_autoptr(GString) twice = once ? rewritten(once->str, once->len) : NULL;
    g_assert(!once || (twice && g_string_equal(once, twice)));
}
