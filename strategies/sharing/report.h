// What `atonce rules` prints, for any language: a machine's derived rules with their levels, uses and savings.
#pragma once
#include "rules/print.h"
#include "strategies/strategy.h"

#define REPORT_FORMS "table|automaton|dot"
typedef enum { REPORT_TABLE, REPORT_AUTOMATON, REPORT_DOT } ReportForm;

typedef struct {
    const char *function; // only its rules and those of its local functions; or NULL
    bool all;             // also the rules that only lead on to others
    uint64_t top;         // if not 0, only so many: those that saved the most, and in that order
    ReportForm form;      // the last two show only the rules of matchers; see rules/automaton/automaton.h
} ReportOptions;

// An estimate of steps saved, which may be huge. The caller frees it.
char *sharing_savings_text(double steps);

// Returns whole lines, which the caller frees. `printer` is for the machine's program.
char *sharing_report(const Machine *machine, RulePrinter *printer, const ReportOptions *options);

// After a run: says so if no rule answered a call of what one `--share` names, for a reason that was not known before
// the run. Otherwise returns NULL. The caller frees the text.
char *sharing_idle_share(const Machine *machine, const Strategy *strategy, const char *item);
