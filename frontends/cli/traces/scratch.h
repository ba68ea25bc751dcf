// A private temporary folder, for the traces and stores of runs that a command makes for itself.
#pragma once
#include "frontends/options.h"

typedef struct {
    char *folder;
} Scratch;

bool scratch_open(Scratch *scratch, GError **error);

// Sets the option `name` to a file of that name in the folder.
bool scratch_use_for(const Scratch *scratch, Options *options, const char *name, GError **error);

// Removes the folder and its files.
void scratch_clear(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_clear)
