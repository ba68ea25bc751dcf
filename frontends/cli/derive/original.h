// The Haskell program that a command derives another from. It holds the heap's gate until it is freed.
#pragma once
#include "frontends/cli/input.h"
#include "frontends/haskell/target/write.h"

typedef struct {
    Module *module;
    HsOutline *outline;
} Original;

// Fails unless the program is in Haskell. The message says that the command `what` needs Haskell, or if
// `takes_clauses`, Haskell or Prolog.
bool require_haskell(const Options *options, const char *what, bool takes_clauses, GError **error);

// Loads a Haskell program after `input_identify`. `for_laws` is as in HaskellSettings (haskell/haskell.h).
Original *original_load(const Options *options, bool is_untyped, bool for_laws, GError **error);
void original_free(Original *original);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Original, original_free)

// Notes that `what` was taken without types, and why.
void note_without_types(Target *target, const char *what, const GError *cause);

// Tells the user the target's notes, and writes `text` to `path`, or if that is NULL to standard output.
bool write_derived(const Target *target, const char *text, const char *path, GError **error);
