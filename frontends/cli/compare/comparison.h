// A comparison runs one program with each contender (a strategy or a schedule), each value of a swept option and each
// input size. Its rows are nested in that order. A comparison owns its rows and its lists, and borrows its options.
#pragma once
#include "frontends/cli/compare/growth.h"
#include "frontends/cli/trial.h"

// A strategy or a schedule.
typedef struct {
    const char *option; // "strategy" or "schedule"
    const char *name;
} Contender;

typedef struct {
    Contender contender;
    uint64_t value, size; // the swept option's value and the input's size, where those apply
    Trial trial;
} ComparisonRow;

#define MEASURES "steps|work|calls|seconds|memory"
typedef enum { MEASURE_STEPS, MEASURE_WORK, MEASURE_CALLS, MEASURE_SECONDS, MEASURE_MEMORY } Measure;

typedef struct {
    Options *options;   // borrowed; changed for each row
    GArray *contenders; // of Contender
    const char *swept;  // an option's name, or NULL
    GArray *values;     // of uint64_t, ascending; empty without a sweep
    GArray *sizes;      // of uint64_t, ascending; empty without --sizes
    double seconds;     // the time limit of each row
    Measure measure;    // what growth and the plot are about
    GArray *rows;
} Comparison;

Comparison *comparison_new(Options *options);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

// Runs every row. After a failure, `rows` holds those that were finished.
bool comparison_run(Comparison *comparison, GError **error);

// Rows that belong on one curve: they differ only in size, or where there are no sizes, only in the swept value.
typedef struct {
    const ComparisonRow *rows;
    unsigned count;
} Series;

unsigned comparison_series_count(const Comparison *comparison);
Series comparison_series(const Comparison *comparison, unsigned number);

// Returns a Point for each finished row whose measure is above 0, with the size or the swept value as its x. The caller
// frees the array.
GArray *series_points(const Comparison *comparison, Series series);

// Returns a label such as "ultimate --depth 4". The caller frees it.
char *series_label(const Comparison *comparison, Series series);

const char *measure_name(Measure measure);
double measure_of(const Trial *trial, Measure measure);

// Whether two finished rows of one size printed different things.
bool comparison_disagrees(const Comparison *comparison);
