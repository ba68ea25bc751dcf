#include "frontends/cli/compare/comparison.h"

#include <inttypes.h>
#include <string.h>

#include "frontends/cli/compare/sizes.h"
#include "frontends/cli/progress.h"

static void clear_row(void *row)
{
    trial_clear(&((ComparisonRow *)row)->trial);
}

Comparison *comparison_new(Options *options)
{
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .options = options,
        .contenders = g_array_new(FALSE, FALSE, sizeof(Contender)),
        .values = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .sizes = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .rows = g_array_new(FALSE, FALSE, sizeof(ComparisonRow)),
    };
    g_array_set_clear_func(comparison->rows, clear_row);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    g_array_unref(comparison->contenders);
    g_array_unref(comparison->values);
    g_array_unref(comparison->sizes);
    g_array_unref(comparison->rows);
    g_free(comparison);
}

static unsigned turns(const GArray *numbers)
{
    return MAX(numbers->len, 1);
}

static uint64_t number_at(const GArray *numbers, unsigned turn)
{
    return numbers->len > 0 ? g_array_index(numbers, uint64_t, turn % numbers->len) : 0;
}

static ComparisonRow planned_row(const Comparison *comparison, unsigned number)
{
    unsigned setting = number / turns(comparison->sizes);
    return (ComparisonRow){
        .contender = g_array_index(comparison->contenders, Contender, setting / turns(comparison->values)),
        .value = number_at(comparison->values, setting),
        .size = number_at(comparison->sizes, number),
        .trial.outcome = TRIAL_SKIPPED,
    };
}

static bool try_row(const Comparison *comparison, ComparisonRow *row, GError **error)
{
    options_reset(comparison->options, "strategy");
    options_reset(comparison->options, "schedule");
    g_autofree char *value = g_strdup_printf("%" PRIu64, row->value);
    if (!options_set(comparison->options, row->contender.option, row->contender.name, error) ||
        (comparison->swept && !options_set(comparison->options, comparison->swept, value, error)))
        return false;
    if (comparison->sizes->len == 0)
        return trial_run(comparison->options, comparison->seconds, &row->trial, error);

    Options sized = *comparison->options;
    g_autofree char *expression = sizes_fill_expression(sized.expression, row->size);
    g_auto(GStrv) arguments = sizes_fill_arguments(sized.arguments, row->size);
    sized.expression = expression;
    sized.arguments = arguments;
    return trial_run(&sized, comparison->seconds, &row->trial, error);
}

// Did the same setting already run out of time on a smaller input?
static bool is_hopeless(const Comparison *comparison, unsigned number)
{
    if (number % turns(comparison->sizes) == 0)
        return false;
    TrialOutcome before = g_array_index(comparison->rows, ComparisonRow, number - 1).trial.outcome;
    return before == TRIAL_TIMEOUT || before == TRIAL_SKIPPED;
}

bool comparison_run(Comparison *comparison, GError **error)
{
    unsigned count = comparison->contenders->len * turns(comparison->values) * turns(comparison->sizes);
    for (unsigned number = 0; number < count; number++) {
        ComparisonRow row = planned_row(comparison, number);
        g_autofree char *line = g_strdup_printf("run %u of %u: %s", number + 1, count, row.contender.name);
        progress_show(line);
        bool tried = is_hopeless(comparison, number) || try_row(comparison, &row, error);
        progress_clear();
        if (!tried)
            return false;
        g_array_append_val(comparison->rows, row);
    }
    return true;
}

static unsigned series_length(const Comparison *comparison)
{
    return turns(comparison->sizes->len > 0 ? comparison->sizes : comparison->values);
}

unsigned comparison_series_count(const Comparison *comparison)
{
    return (comparison->rows->len + series_length(comparison) - 1) / series_length(comparison);
}

Series comparison_series(const Comparison *comparison, unsigned number)
{
    unsigned first = number * series_length(comparison);
    return (Series){&g_array_index(comparison->rows, ComparisonRow, first),
                    MIN(series_length(comparison), comparison->rows->len - first)};
}

const char *measure_name(Measure measure)
{
    static const char *const names[] = {"steps", "work", "calls", "seconds", "memory"};
    return names[measure];
}

double measure_of(const Trial *trial, Measure measure)
{
    const Counters *counters = &trial->counters;
    const double measures[] = {
        [MEASURE_STEPS] = (double)counters->steps, [MEASURE_WORK] = (double)counters->work,
        [MEASURE_CALLS] = (double)counters->calls, [MEASURE_SECONDS] = counters->seconds,
        [MEASURE_MEMORY] = (double)trial->memory,
    };
    return measures[measure];
}

GArray *series_points(const Comparison *comparison, Series series)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    for (const ComparisonRow *row = series.rows; row < series.rows + series.count; row++) {
        Point point = {(double)(comparison->sizes->len > 0 ? row->size : row->value),
                       measure_of(&row->trial, comparison->measure)};
        if (row->trial.outcome == TRIAL_DONE && point.y > 0)
            g_array_append_val(points, point);
    }
    return points;
}

char *series_label(const Comparison *comparison, Series series)
{
    const ComparisonRow *row = series.rows;
    if (comparison->swept && comparison->sizes->len > 0)
        return g_strdup_printf("%s --%s %" PRIu64, row->contender.name, comparison->swept, row->value);
    return g_strdup(row->contender.name);
}

bool comparison_disagrees(const Comparison *comparison)
{
    g_autofree const char **digests = g_new0(const char *, turns(comparison->sizes));
    for (unsigned number = 0; number < comparison->rows->len; number++) {
        const Trial *trial = &g_array_index(comparison->rows, ComparisonRow, number).trial;
        const char **first = &digests[number % turns(comparison->sizes)];
        if (trial->outcome != TRIAL_DONE)
            continue;
        if (*first && strcmp(*first, trial->digest) != 0)
            return true;
        *first = trial->digest;
    }
    return false;
}
