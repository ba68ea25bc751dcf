// What `atonce explain` says of a trace: which external calls waited, for what, and what would free them.
#pragma once
#include <glib.h>
#include <stdbool.h>

bool explain_calls(const char *path, GError **error);
