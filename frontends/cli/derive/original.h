// The Haskell program that a command derives another from. It holds the heap's gate until it is freed.
#pragma once
#include "frontends/cli/input.h"
#include "frontends/haskell/target/write.h"

typedef struct {
    Module *module;
    HsOutline *outline;
} Original;

// Fails for another language, saying that the command `what` needs this one.
bool require_haskell(const Options *options, const char *what, GError **error);

// Identifies the input, and requires it to be Haskell.
Original *original_load(Options *options, const char *what, GError **error);
void original_free(Original *original);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Original, original_free)

// Tells the user the target's notes, and writes `text` to `path`, or if that is NULL to standard output.
bool write_derived(const Target *target, const char *text, const char *path, GError **error);
