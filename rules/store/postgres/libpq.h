// libpq, loaded when the first store on a server is opened, so that nobody else needs it or waits for it to load. Once
// loaded it stays.
#pragma once
#include <libpq-fe.h>
#include <stdbool.h>

#include "core/error.h"

#define LIBPQ_FUNCTIONS(X) \
    X(clear)               \
    X(connectdbParams)     \
    X(conninfo)            \
    X(conninfoFree)        \
    X(conninfoParse)       \
    X(consumeInput)        \
    X(enterPipelineMode)   \
    X(errorMessage)        \
    X(finish)              \
    X(flush)               \
    X(getResult)           \
    X(getlength)           \
    X(getvalue)            \
    X(isBusy)              \
    X(ntuples)             \
    X(pingParams)          \
    X(pipelineSync)        \
    X(resultErrorField)    \
    X(resultErrorMessage)  \
    X(resultStatus)        \
    X(sendQueryParams)     \
    X(sendQueryPrepared)   \
    X(setNoticeProcessor)  \
    X(setnonblocking)      \
    X(socket)              \
    X(status)

typedef struct {
#define X(name) __typeof__(PQ##name) *name;
    LIBPQ_FUNCTIONS(X)
#undef X
} Libpq;

extern Libpq libpq; // usable once `libpq_load` has succeeded

bool libpq_load(GError **error); // on any thread
