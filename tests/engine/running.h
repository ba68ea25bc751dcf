// Running a Haskell expression on a machine of its own. Programs may call `mark 3`, which is 0 and is counted.
#pragma once
#include "frontends/language.h"
#include "rules/store/store.h"
#include "strategies/strategy.h"

enum { MARKS = 10 };

typedef struct {
    Module *module;
    Machine *machine;
    Function *expression; // gives its value as a string
    uint64_t marks[MARKS];
} Run;

// Aborts if the program or the strategy is wrong.
Run *run_new(const char *program, const char *expression, Strategy strategy);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

// The value as `show` writes it, up to any "error: " and its message; NULL if that takes more than `steps`.
// The evaluation is stopped and taken up again after every `stride` steps, or in the end more.
char *run_outcome(Run *run, uint64_t steps, uint64_t stride);

Function *run_function(const Run *run, const char *name);

// A store in a folder of its own, which is removed with it.
typedef struct {
    char *folder;
    Store *store;
} Scratch;

Scratch *scratch_new(void);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
