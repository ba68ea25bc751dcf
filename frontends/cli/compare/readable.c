// A comparison for people: the table and the plot.
#include <string.h>

#include "frontends/cli/compare/formats.h"
#include "frontends/cli/compare/plot.h"
#include "frontends/cli/compare/reading.h"
#include "frontends/cli/figures.h"
#include "frontends/cli/input.h"
#include "frontends/cli/table.h"

enum { RESULT_LETTERS = 32 };

static char *abridged(const char *text)
{
    GString *line = g_string_new(NULL);
    for (int count = 0; *text && strcmp(text, "\n") != 0; text = g_utf8_next_char(text), count++) {
        if (count == RESULT_LETTERS) {
            g_string_append(line, "...");
            break;
        }
        gunichar letter = g_utf8_get_char(text);
        g_string_append_unichar(line, g_unichar_iscntrl(letter) ? ' ' : letter);
    }
    return g_string_free(line, FALSE);
}

static char *result_text(const Comparison *comparison, const Trial *trial)
{
    if (trial->outcome == TRIAL_DONE)
        return abridged(trial->output);
    if (trial->outcome == TRIAL_TIMEOUT)
        return g_strdup_printf("(timeout after %g s)", comparison->seconds);
    return g_strdup_printf("(%s)", outcome_name(trial->outcome));
}

#define FIGURES(X)                                     \
    X(steps, figure_count(counters->steps), ALWAYS)    \
    X(work, figure_count(counters->work), ALWAYS)      \
    X(rules, figure_count(counters->rules), ALWAYS)    \
    X(levels, figure_count(counters->levels), ALWAYS)  \
    X(gain, figure_factor(trial_gain(trial)), SAVINGS) \
    X(calls, figure_count(counters->calls), CALLS)     \
    X(time, figure_seconds(counters->seconds), ALWAYS) \
    X(memory, figure_bytes(trial->memory), ALWAYS)

// The groups of columns. The last two are left out where they would say nothing in any row.
enum { ALWAYS = 1, SAVINGS = 2, CALLS = 4 };

static unsigned groups_shown(const Comparison *comparison)
{
    unsigned groups = ALWAYS | (input_is_python(comparison->options) ? CALLS : 0);
    for (unsigned i = 0; i < comparison->rows->len; i++) {
        const Counters *counters = &g_array_index(comparison->rows, ComparisonRow, i).trial.counters;
        groups |= (counters->saved > 0 ? SAVINGS : 0) | (counters->calls > 0 ? CALLS : 0);
    }
    return groups;
}

static void add_figure(Table *table, const Trial *trial, char *figure)
{
    if (trial->outcome == TRIAL_SKIPPED)
        figure[0] = '\0';
    table_cell(table, trial->outcome == TRIAL_DONE ? STYLE_PLAIN : STYLE_FAINT, figure);
}

static void add_row(Table *table, const Comparison *comparison, unsigned groups, const ComparisonRow *row)
{
    const Trial *trial = &row->trial;
    const Counters *counters = &trial->counters;
    table_cell(table, STYLE_PLAIN, g_strdup(row->contender.name));
    if (comparison->swept)
        table_cell(table, STYLE_PLAIN, figure_count(row->value));
    if (comparison->sizes->len > 0)
        table_cell(table, STYLE_PLAIN, figure_count(row->size));
    table_cell(table, trial->outcome == TRIAL_DONE ? STYLE_PLAIN : STYLE_BAD, result_text(comparison, trial));
#define X(title, figure, group) \
    if (groups & (group))       \
        add_figure(table, trial, figure);
    FIGURES(X)
#undef X
}

static void print_rows(const Comparison *comparison)
{
    unsigned groups = groups_shown(comparison);
    g_autoptr(Table) table = table_new();
    table_column(table, g_array_index(comparison->contenders, Contender, 0).option, ALIGN_LEFT);
    if (comparison->swept)
        table_column(table, comparison->swept, ALIGN_RIGHT);
    if (comparison->sizes->len > 0)
        table_column(table, "n", ALIGN_RIGHT);
    table_column(table, "result", ALIGN_LEFT);
#define X(title, figure, group) \
    if (groups & (group))       \
        table_column(table, #title, ALIGN_RIGHT);
    FIGURES(X)
#undef X
    for (unsigned i = 0; i < comparison->rows->len; i++)
        add_row(table, comparison, groups, &g_array_index(comparison->rows, ComparisonRow, i));
    table_print(table);
}

static void print_growth(const Comparison *comparison)
{
    g_autoptr(Table) table = table_new();
    g_autofree char *title = g_strconcat("growth of ", measure_name(comparison->measure), NULL);
    table_column(table, g_array_index(comparison->contenders, Contender, 0).option, ALIGN_LEFT);
    table_column(table, title, ALIGN_LEFT);
    for (unsigned i = 0; i < comparison_series_count(comparison); i++) {
        Series series = comparison_series(comparison, i);
        g_auto(GrowthReading) reading = series_reading(comparison, series);
        table_cell(table, STYLE_PLAIN, series_label(comparison, series));
        table_cell(table, STYLE_PLAIN,
                   reading.note ? g_strdup_printf("(%s)", reading.note) : growth_text(reading.growth));
    }
    putchar('\n');
    table_print(table);
}

// Prints why rows failed or met a limit. Each different message appears once, under the first contender that gave it.
static void print_messages(const Comparison *comparison)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < comparison->rows->len; i++) {
        const ComparisonRow *row = &g_array_index(comparison->rows, ComparisonRow, i);
        bool stopped = row->trial.outcome == TRIAL_FAILED || row->trial.outcome == TRIAL_LIMIT;
        if (stopped && *row->trial.message && g_hash_table_add(seen, row->trial.message))
            printf("%s%s: %s\n", g_hash_table_size(seen) == 1 ? "\n" : "", row->contender.name, row->trial.message);
    }
}

void comparison_print_table(const Comparison *comparison)
{
    print_rows(comparison);
    if (comparison->sizes->len > 1)
        print_growth(comparison);
    print_messages(comparison);
}

static void clear_curve(void *curve)
{
    g_free(((Curve *)curve)->label);
    g_array_unref(((Curve *)curve)->points);
}

char *comparison_to_svg(const Comparison *comparison)
{
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(Curve));
    g_array_set_clear_func(curves, clear_curve);
    for (unsigned i = 0; i < comparison_series_count(comparison); i++) {
        Series series = comparison_series(comparison, i);
        g_autofree char *label = series_label(comparison, series);
        g_auto(GrowthReading) reading = series_reading(comparison, series);
        g_autofree char *growth = growth_text(reading.growth);
        Curve curve = {g_strconcat(label, *growth ? ": " : "", growth, NULL), series_points(comparison, series)};
        g_array_append_val(curves, curve);
    }
    const Options *options = comparison->options;
    return plot_to_svg(&(Plot){
        .title = options->expression ? options->expression : options->operands[0],
        .x_label = comparison->sizes->len > 0 ? "n" : comparison->swept,
        .y_label = measure_name(comparison->measure),
        .curves = curves,
    });
}
