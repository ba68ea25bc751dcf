#include "frontends/c_api/blocking.h"

#include <stdlib.h>
#include <string.h>

static void make_call(void *task, void *data)
{
    ServiceCall *call = task;
    const Blocking *blocking = data;
    char *result = NULL;
    if (blocking->function(blocking->data, (const char *const *)call->arguments, &result) != 0)
        service_fail(call, result ? result : "it failed, and gave no reason", false, 0);
    else if (!result)
        service_fail(call, "it gave no result", false, 0);
    else
        service_answer(call, result, strlen(result));
    free(result);
}

static void begin(ServiceCall *call, const char *const *arguments G_GNUC_UNUSED, void *blocking)
{
    g_thread_pool_push(((Blocking *)blocking)->workers, call, NULL);
}

Blocking *blocking_new(Service service, AtonceExternal *function, void *data)
{
    Blocking *blocking = g_new(Blocking, 1);
    *blocking = (Blocking){service, function, data, g_thread_pool_new(make_call, blocking, -1, FALSE, NULL)};
    blocking->service.name = g_intern_string(service.name);
    blocking->service.begin = begin;
    blocking->service.data = blocking;
    return blocking;
}

void blocking_free(Blocking *blocking)
{
    g_thread_pool_free(blocking->workers, FALSE, TRUE);
    g_free(blocking);
}
