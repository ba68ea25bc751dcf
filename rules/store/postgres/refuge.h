// The local file that takes a run's answers when its server has gone, or will not be written to.
#pragma once
#include "rules/store/backend.h"

// Opens the file for the store of this name, and writes `rows` to it. Sets `*notice` to `trouble` followed by what
// the user can do about it. Returns NULL if there can be no such file.
Store *refuge_open(const char *name, const GPtrArray *rows, const char *trouble, char **notice);
