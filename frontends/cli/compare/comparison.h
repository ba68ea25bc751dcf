// One program, tried with each contender, each value of a swept option and each input size.
// Rows are in that order of nesting, and a comparison owns them and its lists.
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
    uint64_t value, size; // of the swept option and of the input, where there are such
    Trial trial;
} ComparisonRow;

#define MEASURES "steps|work|calls|seconds|memory"
typedef enum { MEASURE_STEPS, MEASURE_WORK, MEASURE_CALLS, MEASURE_SECONDS, MEASURE_MEMORY } Measure;

typedef struct {
    Options *options;   // borrowed; changed for each row
    GArray *contenders; // of Contender
    const char *swept;  // an option's name, or NULL
    GArray *values;     // of uint64_t, ascending; empty without a sweep
    GArray *sizes;      // likewise
    double seconds;     // for each row
    Measure measure;    // what growth and the plot are about
    GArray *rows;
} Comparison;

Comparison *comparison_new(Options *options);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

// Fills `rows`. After a failure they are those that were finished.
bool comparison_run(Comparison *comparison, GError **error);

// Rows that belong on one curve: they differ only in size, or where there are no sizes, only in the swept value.
typedef struct {
    const ComparisonRow *rows;
    unsigned count;
} Series;

unsigned comparison_series_count(const Comparison *comparison);
Series comparison_series(const Comparison *comparison, unsigned number);

// The measure of each finished row, where it is above 0, against what varies. The caller frees the array of Point.
GArray *series_points(const Comparison *comparison, Series series);

// "ultimate --depth 4". The caller frees it.
char *series_label(const Comparison *comparison, Series series);

const char *measure_name(Measure measure);
double measure_of(const Trial *trial, Measure measure);

// Whether two finished rows of one size printed different things.
bool comparison_disagrees(const Comparison *comparison);
