// One annotated call, as a trace holds it. docs/traces.md gives the format.
// A record owns nothing: its strings belong to whoever filled it in.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define TRACE_VERSION 1
#define TRACE_LOOKAHEAD "lookahead" // the schedule of a program that is not Python

#define ANNOTATIONS(X)          \
    X(SEQUENTIAL, "sequential") \
    X(READONLY, "readonly")     \
    X(UNORDERED, "unordered")   \
    X(PURE, "pure")

typedef enum {
#define X(name, text) ANNOTATION_##name,
    ANNOTATIONS(X)
#undef X
        ANNOTATION_COUNT,
} Annotation;

// Why a call was not made sooner.
#define WAIT_CAUSES(X)                                                              \
    X(NONE, "none")                 /* nothing, or nothing known                 */ \
    X(DEPENDENCY, "dependency")     /* an argument needed an earlier result      */ \
    X(BRANCH, "branch")             /* a test on an earlier result guarded it    */ \
    X(UNKNOWN_CODE, "unknown code") /* code of unknown effect came before it     */ \
    X(EFFECT, "effect")             /* it had to follow a write, or is one       */ \
    X(LIMIT, "limit")               /* a limit on calls in flight or on the rate */

typedef enum {
#define X(name, text) WAIT_##name,
    WAIT_CAUSES(X)
#undef X
        WAIT_COUNT,
} WaitCause;

typedef struct {
    const char *file; // NULL if unknown
    uint32_t line;
} SourceLine;

typedef struct {
    WaitCause cause;
    SourceLine at;      // the test, the unknown call, the write, or the call whose result was needed
    const char *detail; // a name for what stands there, or NULL
} Wait;

typedef struct {
    const char *function;
    Annotation annotation;
    const char *resource; // NULL: every resource
    const char *thread;   // NULL: the program's main thread

    // JSON texts. A call that had not ended when the run did has neither result nor error.
    const char *arguments;
    const char *result;
    const char *error;

    SourceLine at;
    Wait wait;
    uint64_t place;                    // in program order, from 1; 0 for a wasted call
    int64_t queued, started, resolved; // microseconds since the trace began
    uint32_t attempts;
    bool shared, replayed, wasted;
} TraceRecord;

const char *annotation_name(Annotation annotation);
bool annotation_parse(const char *name, Annotation *annotation);

const char *wait_cause_name(WaitCause cause);
bool wait_cause_parse(const char *name, WaitCause *cause);
