#include "rules/store/postgres/libpq.h"

#include <dlfcn.h>
#include <pthread.h>

Libpq libpq;

static char *failure; // why it could not be loaded, or NULL

static void *open_library(void)
{
    // A wheel has the first, which brings in its own libpq.
    static const char *const names[] = {"libatonce-pq.so", "libpq.so.5"};
    void *library = NULL;
    for (size_t i = 0; !library && i < G_N_ELEMENTS(names); i++)
        library = dlopen(names[i], RTLD_LAZY | RTLD_LOCAL);
    return library;
}

static void load(void)
{
    void *library = open_library();
    bool found = library != NULL;
#define X(name) found = found && (libpq.name = (__typeof__(libpq.name))dlsym(library, "PQ" #name));
    LIBPQ_FUNCTIONS(X)
#undef X
    failure = found ? NULL : g_strdup(dlerror());
}

bool libpq_load(GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (failure)
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "a store on PostgreSQL needs libpq 14 or later, which Debian and Ubuntu call libpq5: %s", failure);
    return !failure;
}
