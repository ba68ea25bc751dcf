// What the command says to its user: colour, error messages, and the exit status that an error stands for.
#pragma once
#include <stdbool.h>
#include <stdio.h>

#include "core/error.h"

#define MESSAGE_PREFIX "atonce:"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_LIMIT, STATUS_INTERRUPTED = 130 };

typedef enum { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_BAD } Style;

// Whether `stream` is a terminal that takes escape sequences.
bool terminal_is(FILE *stream);

// Prints in a style if `stream` is such a terminal and NO_COLOR is not set; otherwise plainly.
void terminal_print(FILE *stream, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Prints an indented paragraph on standard output.
void terminal_print_wrapped(const char *text);

// Prints to standard error, after the output so far. A message that names no place starts with MESSAGE_PREFIX.
void terminal_report(const GError *error);

// Ends the process after a command: reports `error`, which may be NULL, and exits with the status that it stands for.
G_NORETURN void terminal_exit(bool done, GError *error);

// Fails if anything written to standard output was lost. If that is because nobody reads it any more, `terminal_exit`
// prints nothing for the error, and exits with status 0.
bool terminal_check_output(GError **error);

// Writes a whole file, which may be a device or a pipe. A `path` of "-" means the stream `dash`.
bool terminal_write_file(const char *path, FILE *dash, const char *text, GError **error);
