// Completion for bash, made from the tables of commands and options.
#pragma once

// Prints the script.
void completion_print(void);
