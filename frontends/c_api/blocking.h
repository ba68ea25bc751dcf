// An embedder's blocking function as a service, whose calls run on threads of its own.
#pragma once
#include "frontends/c_api/atonce.h"
#include "strategies/pending/service.h"

typedef struct {
    Service service;
    AtonceExternal *function;
    void *data;
    GThreadPool *workers;
} Blocking;

// Takes all but `begin` and `data` from `service`.
Blocking *blocking_new(Service service, AtonceExternal *function, void *data);

// Waits for the calls that have begun. No other may begin.
void blocking_free(Blocking *blocking);
