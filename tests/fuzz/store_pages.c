// A damaged store's pages. The input's first half is the file and the rest its log; every field found can be read.
#include <string.h>

#include "rules/store/sqlite/pages.h"
#include "tests/fuzz/fuzz.h"

static bool read_fields(const FoundRow *row, void *checksum)
{
    for (size_t i = 0; i < strlen(row->types); i++)
        g_checksum_update(checksum, row->fields[i].bytes, (gssize)row->fields[i].length);
    return true;
}

void fuzz_input(const char *bytes, size_t length)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_autoptr(GBytes) file = g_bytes_new(bytes, length / 2);
    g_autoptr(GBytes) log = g_bytes_new(bytes + length / 2, length - length / 2);
    g_assert(pages_visit_rows(file, log, read_fields, checksum));
}
