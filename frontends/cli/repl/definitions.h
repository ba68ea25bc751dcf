// The definitions typed at the prompt, as an array of declarations that it owns. A name's latest definition is its only
// one. Lines are told apart by their looks alone; the parser judges them when they are loaded.
#pragma once
#include <glib.h>
#include <stdbool.h>

// The definition in `line`, without a leading "let"; or NULL if it does not look like one.
const char *definition_in(const char *line);

// Whether `line` is a comment, or a function's type signature: neither has anything to evaluate or to define.
bool definition_is_remark(const char *line);

// Whether one of `declarations` defines `name`.
bool definitions_have(const GPtrArray *declarations, const char *name);

// The declarations in `text`, each with its indented lines, as a new array.
GPtrArray *definitions_split(const char *text);

// A new array: `earlier`, less those that define what one of `added` does, and then `added`.
// If `added` is the very next line, `adjacent`, it may be one more equation of the last function. Then the equations
// that leave it something to match stay.
GPtrArray *definitions_with(const GPtrArray *earlier, const GPtrArray *added, bool adjacent);

// As source text. The caller frees it.
char *definitions_text(const GPtrArray *declarations);
