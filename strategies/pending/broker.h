// A program's external calls: turns services into host functions, and their calls into pending nodes. While the
// machine waits for one, the broker looks ahead for others (strategies/pending/lookahead.h), so that they overlap.
// Use it inside the heap's gate, which it leaves while it waits.
#pragma once
#include "strategies/machine/machine.h"
#include "strategies/pending/service.h"

typedef struct Broker Broker;

// Appends the values that the run is sure to evaluate in full, as it does whatever it waits for.
typedef void BrokerNeeds(void *data, Values *needs);

// `needs` may be NULL. `program` and `secrets` must outlive the broker.
Broker *broker_new(Program *program, const Secrets *secrets, BrokerNeeds *needs, void *data);
void broker_free(Broker *broker);

// Adds a host function whose arguments must be strings, evaluated in full. Until the broker starts, calling it fails.
Function *broker_add(Broker *broker, const Service *service);

// Adds another host function like one from `broker_add`, whose calls the trace places at `at`.
Function *broker_locate(const Function *function, Span at);

typedef struct {
    const char *program_name;  // for the trace
    const char *store, *trace; // paths, or NULL; the store may also be a URL
    bool resume;
    const char *const *pure; // the names of services to take as pure, ending with NULL; or NULL

    // Both are optional. The ticker is called many times a second during a wait.
    MachineTicker *ticker;
    void (*warn)(void *data, const char *message);
    void *data;
} BrokerOptions;

// Becomes the machine's waiter, and takes its limit on calls. The machine must last until `broker_stop`.
bool broker_start(Broker *broker, Machine *machine, const BrokerOptions *options, GError **error);

// Gives up the calls that are left, ends the trace and settles the machine's counters. If `patient`, it first waits for
// the answers in flight that the store would keep. Does nothing unless the broker has started.
bool broker_stop(Broker *broker, bool patient, GError **error);

// Whether the machine is evaluating something before the program has come to it; see `lookahead_postpone`.
bool broker_is_looking_ahead(const Broker *broker);
