#include "frontends/cli/compare/reading.h"

#include <math.h>

// `auto` evaluates lazily until its trials have shown what to share. They are mostly over after this many steps.
#define TRIAL_STEPS 5e4

// Below these, a time is mostly noise, and memory is mostly the process's own.
#define LEAST_SECONDS 0.02
#define LEAST_BYTES 32e6

// Sizes are suggested that should take no more than this.
#define AFFORDABLE_STEPS 3e7
#define AFFORDABLE_SECONDS 20.0

// A cost that rises faster than this power of n may well be exponential.
#define STEEP 3.5

enum { SUGGESTED = 4, MOST_FACTOR = 16 };

// The runs that an order of growth is read from. They are the finished ones since the last that was too small to
// measure, or since `auto` last changed whether it shares.
typedef struct {
    GArray *points;
    const ComparisonRow *first, *last; // of those, or NULL
    const ComparisonRow *largest;      // of all that finished, or NULL
    bool changed;                      // `auto` shared calls in some runs and not in others
    bool faint;                        // some measure was too small to use
    bool stopped;                      // a larger size did not finish
} Evidence;

static bool is_auto(Series series)
{
    return g_str_equal(series.rows->contender.name, strategy_name(STRATEGY_AUTO));
}

static bool is_noisy(Measure measure)
{
    return measure == MEASURE_SECONDS || measure == MEASURE_MEMORY;
}

static double steps_of(const ComparisonRow *row)
{
    return (double)row->trial.counters.steps;
}

static bool has_shared(const ComparisonRow *row)
{
    return row->trial.counters.hits > 0;
}

static Evidence evidence_of(const Comparison *comparison, Series series)
{
    Measure measure = comparison->measure;
    double least = measure == MEASURE_SECONDS ? LEAST_SECONDS : measure == MEASURE_MEMORY ? LEAST_BYTES : 1;
    Evidence evidence = {.points = g_array_new(FALSE, FALSE, sizeof(Point))};
    for (const ComparisonRow *row = series.rows; row < series.rows + series.count; row++) {
        evidence.stopped = row->trial.outcome != TRIAL_DONE;
        if (evidence.stopped || row->size == 0)
            continue;
        evidence.largest = row;
        Point point = {(double)row->size, measure_of(&row->trial, measure)};
        bool changes = evidence.last && is_auto(series) && has_shared(row) != has_shared(evidence.last);
        evidence.changed |= changes;
        evidence.faint |= point.y < least;
        if (changes || point.y < least) {
            g_array_set_size(evidence.points, 0);
            evidence.first = evidence.last = NULL;
        }
        if (point.y >= least) {
            g_array_append_val(evidence.points, point);
            evidence.first = evidence.first ? evidence.first : row;
            evidence.last = row;
        }
    }
    return evidence;
}

// Under `auto`, short runs show lazy evaluation or the cost of the trials, and neither is how long runs grow.
static Growth growth_under_auto(const Evidence *evidence, Precision precision)
{
    const Point *points = (const Point *)evidence->points->data;
    size_t count = evidence->points->len;
    if (!has_shared(evidence->last)) {
        Growth growth = growth_of(points, count, precision);
        bool is_gentle = growth.kind != GROWTH_EXPONENTIAL && growth.rate < 1.1;
        return is_gentle || steps_of(evidence->last) >= 4 * TRIAL_STEPS ? growth : (Growth){0};
    }
    size_t short_runs = 0;
    for (const ComparisonRow *row = evidence->first; row <= evidence->last; row++) {
        while (steps_of(row) < TRIAL_STEPS && short_runs < count && points[short_runs].x <= (double)row->size)
            short_runs++;
    }
    Growth growth = growth_of(points + short_runs, count - short_runs, precision);
    // Tables of rules that come and go make even long runs a few percent uneven.
    if (!growth.kind)
        growth = growth_of(points + short_runs, count - short_runs, PRECISION_NOISY);
    return growth.kind || precision == PRECISION_NOISY ? growth : growth_of(points, count, PRECISION_ROUGH);
}

static bool has_tried(Series series, const double *sizes)
{
    unsigned found = 0;
    for (const ComparisonRow *row = series.rows; row < series.rows + series.count; row++) {
        for (int i = 0; i < SUGGESTED; i++)
            found += (double)row->size == sizes[i];
    }
    return found == SUGGESTED;
}

// Returns the factor by which the largest run's cost could grow and still be worth waiting for.
static double headroom_of(const Comparison *comparison, const Evidence *evidence)
{
    const Counters *counters = &evidence->largest->trial.counters;
    if (evidence->stopped)
        return 1;
    if (is_noisy(comparison->measure) || counters->steps == 0)
        return MIN(comparison->seconds / 2, AFFORDABLE_SECONDS) / MAX(counters->seconds, 1e-4);
    return AFFORDABLE_STEPS / (double)counters->steps;
}

static double steepness_of(const Evidence *evidence)
{
    return growth_steepness((const Point *)evidence->points->data, evidence->points->len);
}

// Suggests sizes to try: evenly spaced ones if the cost rises steeply, and otherwise ones in a constant ratio. Returns
// false if they have all been tried.
static bool suggest(const Comparison *comparison, Series series, const Evidence *evidence, double *sizes)
{
    double largest = (double)evidence->largest->size;
    double steepness = steepness_of(evidence);
    double room = log(MAX(headroom_of(comparison, evidence), 1)) / MAX(steepness, 1);
    if (steepness > STEEP) {
        double top = floor(largest * (1 + MIN(0.7 * room, 1)));
        for (int i = 0; i < SUGGESTED; i++)
            sizes[i] = MAX(top - (SUGGESTED - 1 - i) * ceil(top / 8), i + 1);
    } else {
        bool is_tiny = largest < GROWTH_LEAST_LARGEST && !has_shared(evidence->largest);
        double top =
            MIN(largest * exp2(floor(room / G_LN2)), is_tiny ? 2 * GROWTH_LEAST_LARGEST : MOST_FACTOR * largest);
        double ratio = steepness < 0.5 && top >= 256 ? 4 : 2;
        for (int i = 0; i < SUGGESTED; i++)
            sizes[i] = MAX(floor(top / pow(ratio, SUGGESTED - 1 - i)), i + 1);
    }
    return !has_tried(series, sizes);
}

static const char *cause_of(const Comparison *comparison, Series series, const Evidence *evidence)
{
    const Point *points = (const Point *)evidence->points->data;
    size_t count = evidence->points->len;
    if (count < 3 && evidence->faint)
        return is_noisy(comparison->measure) ? "too little to measure" : "nothing to count";
    if (is_auto(series) && (count < 3 ? evidence->changed : steps_of(evidence->first) < TRIAL_STEPS))
        return "too short for auto to settle";
    if (count < 3)
        return "too few runs";
    if (steepness_of(evidence) > STEEP)
        return "steep, but with no steady base";
    if (points[count - 1].x < 3 * points[0].x)
        return "the sizes are too close";
    return points[count - 1].x < GROWTH_LEAST_LARGEST ? "the sizes are too small" : "no law fits yet";
}

static char *note_on(const Comparison *comparison, Series series, const Evidence *evidence)
{
    if (!evidence->largest)
        return g_strdup("too few runs; try smaller sizes");
    const char *cause = cause_of(comparison, series, evidence);
    double sizes[SUGGESTED];
    if (!suggest(comparison, series, evidence, sizes))
        return g_strdup_printf("%s; it takes sizes above %.0f, and perhaps a longer --timeout", cause,
                               sizes[SUGGESTED - 1]);
    return g_strdup_printf("%s; try --sizes %.0f,%.0f,%.0f,%.0f", cause, sizes[0], sizes[1], sizes[2], sizes[3]);
}

GrowthReading series_reading(const Comparison *comparison, Series series)
{
    GrowthReading reading = {0};
    if (comparison->sizes->len == 0)
        return reading;
    Evidence evidence = evidence_of(comparison, series);
    g_autoptr(GArray) points = evidence.points;
    Precision precision = is_noisy(comparison->measure) ? PRECISION_NOISY : PRECISION_EXACT;
    if (evidence.last && is_auto(series) && evidence.last->trial.counters.steps > 0)
        reading.growth = growth_under_auto(&evidence, precision);
    else
        reading.growth = growth_of((const Point *)points->data, points->len, precision);
    if (reading.growth.kind == GROWTH_UNKNOWN)
        reading.note = note_on(comparison, series, &evidence);
    return reading;
}
