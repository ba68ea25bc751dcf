// Evaluates one expression to its normal form, from left to right as printing would.
#pragma once
#include "frontends/cli/session.h"

// An Evaluation must lie on the C stack, where the collector finds its values.
typedef struct {
    Machine *machine;
    Value root;
    Values pending;     // still to evaluate, the next one last
    GHashTable *opened; // the nodes whose fields were made pending
} Evaluation;

// Starts on the options' expression, or on their program's entry.
bool evaluation_start(Evaluation *evaluation, const Session *session, GError **error);

// Goes on until nothing is pending, or the machine fails or stops.
bool evaluation_finish(Evaluation *evaluation, GError **error);

void evaluation_clear(Evaluation *evaluation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_clear)
