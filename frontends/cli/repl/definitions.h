// The definitions typed at the prompt, as an array of lines that it owns. A name's latest definition is its only one.
#pragma once
#include <glib.h>
#include <stdbool.h>

// The definition in `line`, without a leading "let"; or NULL if it does not look like one.
const char *definition_in(const char *line);

// A new array: `lines`, less those that define what `definition` does, and then `definition`.
GPtrArray *definitions_with(const GPtrArray *lines, const char *definition);

// As source text. The caller frees it.
char *definitions_text(const GPtrArray *lines);
