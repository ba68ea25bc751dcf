// Records the reductions of a functional program, in its own syntax, under whatever strategy its machine follows.
#pragma once
#include "strategies/machine/machine.h"
#include "strategies/steps/log.h"

typedef struct Narrator Narrator;

// `machine` must not have evaluated anything yet, and must have native code switched off. It cannot be used once the
// narrator is freed. An evaluation fails with an ERROR_LIMIT once the log is cut.
Narrator *narrator_new(Machine *machine, StepLog *log);
void narrator_free(Narrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrator, narrator_free)

// Makes `root` the term that every moment shows. Without this call, a moment shows whatever the machine has been asked
// to evaluate.
void narrator_set_root(Narrator *narrator, Value root);

// Records the value that the last step has led to. Call it when an evaluation has ended well, before its output.
void narrator_conclude(Narrator *narrator);
