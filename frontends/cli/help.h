// What the command says of itself, on standard output. All of it comes from the tables of commands and options.
#pragma once
#include "frontends/cli/command.h"

void help_overview(void);
void help_command(const Command *command);
void help_manual_page(void);
