// Reads lines from the user. On a terminal they are edited with libedit, completed, and kept in a history file; from a
// pipe they are just read. There is one prompt in a process.
#pragma once
#include <glib.h>

// Adds to `words` the completions of the word that follows `before`. It adds none where a file's name is expected.
typedef void Completer(void *data, const char *before, GStrvBuilder *words);

void prompt_open(Completer *completer, void *data);
void prompt_close(void);

// Returns the next line, which the caller frees, or NULL at the end of the input. Ctrl-C gives an empty line.
char *prompt_read(const char *label);

// Returns the lines before the one that is `closer`, as they were indented; or NULL if the input ends or Ctrl-C comes.
char *prompt_read_block(const char *label, const char *closer);
