// What `atonce rules` prints, for any language: a machine's derived rules with their levels, uses and savings.
#pragma once
#include "rules/print.h"
#include "strategies/machine/machine.h"

typedef struct {
    const char *function; // only its rules and those of its local functions; or NULL
    bool all;             // also the rules that only lead on to others
    uint64_t top;         // if not 0, only so many: those that saved the most, and in that order
} ReportOptions;

// Returns whole lines, which the caller frees. `printer` is for the machine's program.
char *sharing_report(const Machine *machine, RulePrinter *printer, const ReportOptions *options);
