// One line on standard error that says how a long job is going. It shows only on a terminal.
#pragma once

// Replaces the line.
void progress_show(const char *text);

// Takes it away, if it is there: call this before printing anything else.
void progress_clear(void);
