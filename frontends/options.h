// The options that the commands and the library share. One table gives their names, their help, how they are read and
// where they go. An Options owns its strings.
#pragma once
#include "strategies/strategy.h"

// A command names the groups that it takes.
typedef enum {
    OPTIONS_LANGUAGE = 1 << 0,   // --language, --untyped
    OPTIONS_EXPRESSION = 1 << 1, // -e
    OPTIONS_STRATEGY = 1 << 2,   // -s, --share, --depth, --max-level, --max-rules
    OPTIONS_LIMITS = 1 << 3,     // --max-steps, --max-memory, --max-calls, --no-native, --no-optimize
    OPTIONS_PYTHON = 1 << 4,     // --schedule, the annotations and their options, --shuffle, --no-merge
    OPTIONS_STORE = 1 << 5,      // --store, --resume
    OPTIONS_RECORDS = 1 << 6,    // --trace, --stats
    OPTIONS_ARGUMENTS = 1 << 7,  // what follows --
    OPTIONS_ALL = (1 << 8) - 1,
} OptionGroup;

// Lists end with NULL and are never NULL themselves. A text that was not given is NULL.
typedef struct {
    char **operands;  // what the command acts on: FILE first
    char **arguments; // what followed "--"
    char *appendix;   // source text to read as if it ended FILE
    char *language, *expression;
    bool untyped;
    Strategy strategy;
    Limits limits;
    bool no_optimize;
    char *schedule;
    char **unordered, **readonly, **pure;
    bool no_catalog;
    uint64_t in_flight, calls_per_minute, tokens_per_minute, retries;
    uint64_t shuffle;
    bool no_merge;
    bool is_module; // the first operand names a Python module
    uint64_t max_tokens;
    char *max_cost; // a number, as it was written
    char *store, *trace, *stats;
    bool resume;
    bool is_trial;  // the run is only measured, so it writes none of the user's files
    uint64_t given; // a bit for each row of the table
} Options;

typedef enum {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_CHOICE,
    TAKES_LIST,
    TAKES_COUNT,
    TAKES_SIZE,
    TAKES_DOLLARS,
    TAKES_STRATEGY
} OptionKind;

typedef struct {
    const char *name;
    char letter;
    OptionGroup group;
    OptionKind kind;
    size_t offset;           // of its field in Options
    const char *placeholder; // for a choice, the choices with '|' between them
    const char *help;
} Option;

extern const Option option_table[]; // ends with a row without a name

Options *options_new(void);
Options *options_copy(const Options *options);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

// The option with this long name or this one letter, or NULL.
const Option *option_find(const char *name);

// Sets the option `name`, which exists, from what a user typed; adds to it if it is a list. A flag ignores `text`.
bool options_set(Options *options, const char *name, const char *text, GError **error);
bool options_given(const Options *options, const char *name);

// Makes the option as if it had never been given.
void options_reset(Options *options, const char *name);

static inline const void *options_field(const Options *options, const Option *option)
{
    return (const char *)options + option->offset;
}

// Readers for a command's own options. They fail with an ERROR_USAGE that names the option `name`.
bool option_read_count(const char *name, const char *text, uint64_t *count, GError **error);
bool option_read_seconds(const char *name, const char *text, double *seconds, GError **error);
bool option_read_choice(const char *name, const char *text, const char *choices, unsigned *index, GError **error);
