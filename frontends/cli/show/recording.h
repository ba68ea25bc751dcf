// Runs the options' expression, or their program, and records its steps.
#pragma once
#include "frontends/options.h"
#include "strategies/steps/log.h"

#define STEPS_FOR_TEXT ((LogSettings){.first = 1, .last = 50, .most_nodes = 80, .width = 100})
#define STEPS_FOR_PAGE ((LogSettings){.first = 1, .last = 200, .most_nodes = 80, .width = 58, .has_graphs = true})

// The program writes no file and makes no external call. If `input` is NULL it reads nothing; otherwise it reads that,
// and then standard input, which is added to it for the next recording. A failure of the program is part of the log.
StepLog *steps_record(const Options *options, LogSettings settings, GString *input, GError **error);

// text.c. Prints a log. If it was cut, `more` says how to see the rest. Fails as the program did.
bool steps_print(const StepLog *log, const char *more, GError **error);

// page.c. A page that shows the logs of STRATEGY_COUNT strategies, of which some may be NULL. The caller frees it.
char *steps_page(const char *title, StepLog *const *logs, StrategyKind left, const StrategyKind *right);
