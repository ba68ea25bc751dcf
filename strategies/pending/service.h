// An external function from strings to a string, such as `llm`, and one call of it on its way through the scheduler
// and the store. Nothing here touches the collected heap, so any thread may use it.
#pragma once
#include "rules/store/claim.h"
#include "rules/store/results.h"
#include "strategies/scheduler/call.h"

typedef struct ServiceCall ServiceCall;

typedef struct {
    const char *name;
    uint32_t arity;
    Annotation annotation; // a call that is neither pure nor unordered is made only when the program comes to it
    uint64_t limit;        // of calls in flight
    uint32_t retries;

    // Begins an attempt, on any thread, and returns without waiting. `arguments` ends with NULL and lasts until the
    // attempt is ended, by one call of `service_answer` or `service_fail`.
    void (*begin)(ServiceCall *call, const char *const *arguments, void *data);

    // Optional: a text, which the caller frees, for what decides its answers besides their arguments.
    char *(*version)(void *data);
    void *data; // must outlive every call
} Service;

// Bytes that are not UTF-8 become U+FFFD.
void service_answer(ServiceCall *call, const char *text, size_t length);

// Before `service_answer`: has the run tell its user `warning`, a literal, when it takes the answer. It does so once.
void service_warn(ServiceCall *call, const char *warning);

// `retry_after` is the pause that the server asked for, in seconds; 0 or less if it did not.
void service_fail(ServiceCall *call, const char *message, bool retryable, double retry_after);

// What a run keeps out of its store and its trace.
typedef struct {
    const char *(*key)(void); // returns the key of the model server, or NULL if there is none
    const char *key_name;     // what the user calls that key
    const char *in_url;       // a regular expression for a secret in a URL; its first two groups are kept
} Secrets;

// The rest is for strategies/pending/broker.c.

// A service as one run uses it. It lives as long as any of its calls.
typedef struct {
    Service service;
    const Secrets *secrets;
    External external;
    Results *results; // a reference, or NULL
} ServiceUse;

ServiceUse *service_use_new(const Service *service, const Secrets *secrets);
void service_use_release(ServiceUse *use);

struct ServiceCall {
    Call base;
    ServiceUse *use;
    char **arguments;
    EntryKey key;
    Claim *claim; // during an attempt of a stored pure call, or NULL

    // To be read once the call is over.
    GString *answer; // UTF-8, which may hold U+0000
    char *failure;
    const char *warning; // about the answer, or NULL
    char *trouble;       // with the store, or NULL
    uint64_t mark;       // to wait for with `store_wait` before the answer is used
};

// Takes ownership of `arguments`. The call is ready to be submitted, with its answer if the store has that.
ServiceCall *service_call_new(ServiceUse *use, char **arguments);
