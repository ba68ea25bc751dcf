#include "strategies/native/pages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RESERVED_BYTES = 16 << 20, CACHE_LINE = 64 };

static bool write_code(Pages *pages, const Assembler *code, size_t offset)
{
    size_t first = offset - offset % (size_t)getpagesize();
    size_t length = offset + x86_size(code) - first;
    if (pages->is_refused || mprotect(pages->start + first, length, PROT_READ | PROT_WRITE) != 0) {
        pages->is_refused = true;
        return false;
    }
    x86_link(code, pages->start + offset);
    pages->is_refused = mprotect(pages->start + first, length, PROT_READ | PROT_EXEC) != 0;
    return !pages->is_refused;
}

// The file's name and format are those that `perf` looks for.
static void name_for_perf(const void *start, size_t size, const char *name)
{
    if (!g_getenv("ATONCE_PERF_MAP"))
        return;
    g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    g_autofree char *line = g_strdelimit(g_strdup(name), "\n", ' ');
    dprintf(file, "%" PRIxPTR " %zx %s\n", (uintptr_t)start, size, line);
    close(file);
}

bool pages_add(Pages *pages, const Assembler *code, const char *name)
{
    if (!pages->start) {
        void *start = mmap(NULL, RESERVED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        pages->is_refused = start == MAP_FAILED;
        pages->start = pages->is_refused ? NULL : start;
    }
    size_t size = x86_size(code);
    pages->is_full |= size > RESERVED_BYTES - pages->used;
    if (pages->is_refused || pages->is_full || !write_code(pages, code, pages->used))
        return false;
    name_for_perf(pages->start + pages->used, size, name);
    pages->used += (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return true;
}

bool pages_patch(Pages *pages, const Assembler *code, const void *address)
{
    return write_code(pages, code, (size_t)((const uint8_t *)address - pages->start));
}

void pages_clear(Pages *pages)
{
    if (pages->start)
        munmap(pages->start, RESERVED_BYTES);
    *pages = (Pages){0};
}
