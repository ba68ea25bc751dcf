// A finished comparison, written out. The table is for people; CSV and JSON hold the same fields as each other.
#pragma once
#include "frontends/cli/compare/comparison.h"

// These print to standard output.
void comparison_print_table(const Comparison *comparison);
void comparison_print_csv(const Comparison *comparison);
void comparison_print_json(const Comparison *comparison);

// The caller frees the document.
char *comparison_to_svg(const Comparison *comparison);
