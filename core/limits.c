#include "core/limits.h"

#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

static uint64_t physical_memory(void)
{
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UNLIMITED;
}

static uint64_t resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UNLIMITED;
}

static uint64_t container_memory(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL) || !g_ascii_isdigit(text[0]))
        return UNLIMITED;
    return g_ascii_strtoull(text, NULL, 10);
}

Limits limits_default(void)
{
    const uint64_t bounds[] = {physical_memory(), container_memory(), resource_limit(RLIMIT_AS),
                               resource_limit(RLIMIT_DATA)};
    uint64_t available = UNLIMITED;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        available = MIN(available, bounds[i]);
    return (Limits){.steps = UNLIMITED, .memory = available / 2, .calls = UNLIMITED};
}
