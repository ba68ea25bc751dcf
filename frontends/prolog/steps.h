// Records the resolution steps of a logic program: each goal that calls one of the user's predicates, with the bindings
// that it has then, and the clause that is tried on it or the derived rule that answers it.
#pragma once
#include "frontends/prolog/compile/compiler.h"
#include "strategies/steps/log.h"

typedef struct PlNarrator PlNarrator;

PlCompiler *prolog_compiler(Module *module); // in language.c

// Make it before anything runs, and run nothing after it is freed. A run fails with an ERROR_LIMIT once the log is cut.
PlNarrator *pl_narrator_new(PlCompiler *compiler, StepLog *log);
void pl_narrator_free(PlNarrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlNarrator, pl_narrator_free)

// Notes the rules that have been derived since the last step.
void pl_narrator_conclude(PlNarrator *narrator);
