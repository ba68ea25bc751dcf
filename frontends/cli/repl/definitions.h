// Keeps the definitions typed at the prompt, as an array that owns the text of each declaration. A name's latest
// definition replaces its earlier ones. Lines are classified here by regular expressions alone; the parser checks them
// when they are loaded.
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

// Returns a new array: `earlier`, without the definitions of names that `added` defines, and then `added`. `adjacent`
// says that `added` is the very next line, which may be one more equation of the last function. That function's earlier
// equations then stay, if they leave the new one something to match.
GPtrArray *definitions_with(const GPtrArray *earlier, const GPtrArray *added, bool adjacent);

// Returns the declarations as source text, which the caller frees.
char *definitions_text(const GPtrArray *declarations);
