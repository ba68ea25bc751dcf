// The requests that a running call sends to models. Everything here needs the interpreter lock.
//
// A call is watched if it is unordered or pure and has a place in the store, or is pure and may be merged. The requests
// of the calls that are nested in it count as its own. atonce._requests does the watching.
#pragma once
#include "frontends/python/calls/call.h"

typedef struct {
    PyObject *exchanges; // the call's record of them (atonce._requests), or NULL while it needs none
    PyObject *replies;   // the run's dict of replies, or NULL if the call is not watched
    uint32_t ended;      // the latest attempt that has ended
    uint64_t strays;     // how many requests of unknown owners the process had sent when the call began to run
} Requests;

typedef enum {
    REQUESTS_NONE,     // the call sent no request to a model
    REQUESTS_SENT,     // at least one went to a server
    REQUESTS_ANSWERED, // all were answered from the store, or by an equal pure call's
} RequestsMade;

// Called before the call is submitted, and after the store was consulted. False with an exception set.
bool requests_prepare(Run *run, PythonCall *call);

// Called on the attempt's own thread, just before the function.
void requests_before_attempt(PythonCall *call);

// Called when any attempt's function has ended, before the store gets its result. `exception` is NULL if it returned.
void requests_after_attempt(PythonCall *call, uint32_t attempt, PyObject *exception);

// Which requests the call has made so far, counting those of the calls that are nested in it.
RequestsMade requests_made(const PythonCall *call);

// Whether a library's hidden settings may have shaped one of its requests, so that only running it can tell what an
// equal call asks.
bool requests_hide_settings(const PythonCall *call);

void requests_clear(Requests *requests);
bool requests_init(PyObject *module);
