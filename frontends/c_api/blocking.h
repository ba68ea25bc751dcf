// Wraps an embedding program's blocking function as a Service. The calls run on a thread pool that the wrapper owns.
#pragma once
#include "frontends/c_api/atonce.h"
#include "strategies/pending/service.h"

typedef struct {
    Service service;
    AtonceExternal *function;
    void *data;
    GThreadPool *workers;
} Blocking;

// Copies `service`, but supplies its `begin` and `data` itself.
Blocking *blocking_new(Service service, AtonceExternal *function, void *data);

// Waits for the calls that have begun. No other may begin.
void blocking_free(Blocking *blocking);
