#include "frontends/cli/derive/dry_run.h"

#include <string.h>
#include <unistd.h>

static GByteArray *input; // all that has been read so far

static bool discard(void *data G_GNUC_UNUSED, const char *bytes G_GNUC_UNUSED, size_t length G_GNUC_UNUSED,
                    GError **error G_GNUC_UNUSED)
{
    return true;
}

void dry_run_remember(const char *bytes, size_t length)
{
    input = input ? input : g_byte_array_new();
    g_byte_array_append(input, (const guint8 *)bytes, (guint)length);
}

static bool read_again(void *data, char *bytes, size_t capacity, size_t *length, GError **error G_GNUC_UNUSED)
{
    size_t *offset = data;
    bool wants_more = !input || *offset == input->len;
    ssize_t count = wants_more && !isatty(STDIN_FILENO) ? read(STDIN_FILENO, bytes, capacity) : 0;
    dry_run_remember(bytes, (size_t)MAX(count, 0));
    *length = MIN(capacity, input->len - *offset);
    if (*length > 0)
        memcpy(bytes, input->data + *offset, *length);
    *offset += *length;
    return true;
}

bool dry_run(const Options *options, Module *module, Machine *machine, Function *entry, GError **error)
{
    size_t offset = 0;
    const Console console = {.write = discard,
                             .read = read_again,
                             .data = &offset,
                             .files = FILES_SPARED,
                             .name = options->operands[0],
                             .arguments = (const char *const *)options->arguments};
    return module->language->run(module, machine, entry, &console, error);
}
