// The commands. Each is one file that defines `const Command NAME_command`, and one line in the table below.
// Help, the manual page and shell completion are all made from these descriptions.
#pragma once
#include "frontends/options.h"

#define COMMANDS(X) \
    X(run)          \
    X(compare)      \
    X(rules)        \
    X(check)        \
    X(explain)      \
    X(report)       \
    X(tune)         \
    X(specialize)   \
    X(transform)    \
    X(tabulate)     \
    X(store)        \
    X(show)         \
    X(repl)         \
    /* in the order of the help */

typedef struct {
    const char *name;
    const char *operands;  // as the help shows them: "FILE [-- ARGS]"
    const char *summary;   // one line, without a full stop
    const char *details;   // paragraphs for its help, wrapped at 80 columns; or NULL
    const char *examples;  // one command line on each line
    unsigned fewest, most; // how many operands it takes; a lone FILE may be left out with -e
    unsigned groups;       // of OptionGroup
    bool has_words;        // the operands after the first are not files
    bool writes_programs;  // so its output may replace a source file

    // The command's own options, or NULL. An own option hides a shared one of the same name. Declare text as
    // G_OPTION_ARG_FILENAME, which GLib does not convert by locale.
    const GOptionEntry *entries;

    // Runs the command, outside the heap's gate (see core/heap.h). The caller prints the error, whose code picks the
    // exit status. A failure without an error prints nothing and gives status 1.
    bool (*run)(Options *options, GError **error);
} Command;

#define X(name) extern const Command name##_command;
COMMANDS(X)
#undef X

extern const Command *const command_table[]; // ends with NULL

// Sets an ERROR_USAGE, and returns false.
bool command_refuse(const char *message, GError **error);

// Fails with a hint at the nearest name.
const Command *command_find(const char *name, GError **error);

// All the options of `command` as GOptionEntry, its own first. The caller frees the array.
GArray *command_entries(const Command *command);

// Reads the words that follow the command's name.
Options *command_parse(const Command *command, char **words, GError **error);

// Fails, before any work is done, if `path` cannot be written or is an input, a source file or another output. A `path`
// of NULL or "-" always passes.
bool command_check_destination(const Command *command, const Options *options, const char *path, GError **error);
