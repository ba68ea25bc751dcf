#include "frontends/cli/tune/search.h"

#include <math.h>

#include "frontends/cli/progress.h"

enum {
    MOST_CANDIDATES = 6,
    LARGEST_SCALE = 64,
    ENOUGH_COST = 200 * 1000, // the input stops growing once `ultimate` or `lazy`, whichever is cheaper, costs this
    DEAREST_SCALED = 8 * 1000 * 1000, // the input is not scaled to where it would cost this
    DEAREST_GIVEN = 100 * 1000 * 1000,
    PATIENCE = 4, // a run is stopped at so many times the best cost so far
    PATIENCE_FOR_LAZY = 5 * 1000 * 1000,
};

static const double noise = 1.02;      // costs that differ by less are equal
static const double worthwhile = 1.15; // the gain that a further flag must bring

static const Setting lazy = {.kind = STRATEGY_LAZY, .depth = 1};
static const Setting ultimate = {.kind = STRATEGY_ULTIMATE, .depth = 1};

typedef struct {
    const Options *options;
    Tuning *tuning;
    double best; // the lowest cost at the scale
} TuningSearch;

static Cost try_at(TuningSearch *search, const Setting *setting, uint64_t scale, double most, GArray *candidates,
                   GError **error)
{
    g_autofree char *flags = setting_flags(setting);
    g_autofree char *line = g_strdup_printf("run %u: %s", ++search->tuning->runs, flags);
    progress_show(line);
    Cost result = setting_cost(search->options, setting, scale, most, candidates, error);
    progress_clear();
    return result;
}

static Cost try_setting(TuningSearch *search, const Setting *setting)
{
    double most = MAX(PATIENCE * search->best, setting->kind == STRATEGY_LAZY ? PATIENCE_FOR_LAZY : 0);
    Cost result = try_at(search, setting, search->tuning->scale, most, NULL, NULL);
    search->best = MIN(search->best, result.total);
    return result;
}

// Runs `ultimate` and `lazy` at a scale, and adopts that scale if either run ends.
static bool scout(TuningSearch *search, uint64_t scale, double most, GError **error)
{
    Tuning *tuning = search->tuning;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    g_autoptr(GError) failure = NULL;
    Cost shared = try_at(search, &ultimate, scale, most, candidates, &failure);
    bool is_wrong = failure && failure->code != ERROR_LIMIT;
    double cost = is_wrong ? INFINITY
                           : MIN(shared.total, try_at(search, &lazy, scale, MIN(most, shared.total), NULL, NULL).total);
    if (isinf(cost)) {
        if (!is_wrong)
            g_prefix_error(&failure, "tune runs the program many times, so give it a smaller input with -e; this one ");
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    g_array_unref(tuning->candidates);
    tuning->candidates = g_steal_pointer(&candidates);
    tuning->scale = scale;
    tuning->scalable = shared.scalable;
    search->best = cost;
    return true;
}

static int by_promise(const void *first, const void *second)
{
    const Candidate *a = first;
    const Candidate *b = second;
    return a->saved != b->saved ? (a->saved < b->saved) - (a->saved > b->saved)
                                : (a->calls < b->calls) - (a->calls > b->calls);
}

// `--share` takes a name, which several local functions may have.
static void choose_candidates(GArray *candidates)
{
    g_array_sort(candidates, by_promise);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < candidates->len;) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (i < MOST_CANDIDATES && candidate->hits > 0 && g_hash_table_add(names, (gpointer)candidate->name))
            i++;
        else
            g_array_remove_index(candidates, i);
    }
}

// Turns a setting into a finding. It runs the setting at half the scale too, to see how its cost grows.
static Finding assess(TuningSearch *search, Setting setting, Cost large)
{
    Finding finding = {setting, large, large, large.total};
    uint64_t scale = search->tuning->scale;
    if (scale > 1)
        finding.small = try_at(search, &setting, scale / 2,
                               MIN(2 * large.total, MAX(PATIENCE * search->best, PATIENCE_FOR_LAZY)), NULL, NULL);
    if (scale > 1 && isfinite(large.total))
        finding.outlook *= pow(MAX(large.total / finding.small.total, 1), 2);
    return finding;
}

// Tries a strategy that has no parameters. `lazy` is listed even if it was stopped, since the others are compared with
// it.
static void consider(TuningSearch *search, const Setting *setting)
{
    Finding finding = assess(search, *setting, try_setting(search, setting));
    if (isfinite(finding.large.total) || setting->kind == STRATEGY_LAZY)
        g_array_append_val(search->tuning->findings, finding);
}

// Makes the arguments of the setting's last function dynamic, from the right, wherever that costs no more.
static Cost find_static_arguments(TuningSearch *search, Setting *setting)
{
    Share *share = &setting->shares[setting->count - 1];
    Cost best = try_setting(search, setting);
    for (uint32_t i = share->function->arity, left = i; i-- > 0 && left > 1;) {
        share->dynamic ^= (uint64_t)1 << i;
        Cost other = try_setting(search, setting);
        if (isfinite(other.total) && other.total <= best.total * noise) {
            best = other;
            left--;
        } else {
            share->dynamic ^= (uint64_t)1 << i;
        }
    }
    return best;
}

static bool is_shared(const Setting *setting, const Candidate *candidate)
{
    for (uint32_t i = 0; i < setting->count; i++) {
        if (setting->shares[i].function == candidate)
            return true;
    }
    return false;
}

// Returns the best setting that shares one function more than `base` does.
static Finding extend(TuningSearch *search, const Setting *base)
{
    Finding best = {.outlook = INFINITY};
    const GArray *candidates = search->tuning->candidates;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (is_shared(base, candidate))
            continue;
        Setting setting = *base;
        setting.shares[setting.count++] = (Share){candidate, 0};
        Cost large =
            setting.kind == STRATEGY_PARTIAL ? find_static_arguments(search, &setting) : try_setting(search, &setting);
        Finding finding = isfinite(large.total) ? assess(search, setting, large) : best;
        if (finding.outlook * noise < best.outlook)
            best = finding;
    }
    return best;
}

static Finding tune_depth(TuningSearch *search, Finding best)
{
    static const uint64_t depths[] = {0, 2, 4};
    for (size_t i = 0; i < G_N_ELEMENTS(depths); i++) {
        Setting setting = best.setting;
        setting.depth = depths[i];
        Cost large = try_setting(search, &setting);
        Finding finding = large.total < best.large.total * worthwhile ? assess(search, setting, large) : best;
        if (finding.outlook * worthwhile < best.outlook)
            best = finding;
    }
    return best;
}

static void tune_shares(TuningSearch *search, StrategyKind kind)
{
    Finding best = extend(search, &(Setting){.kind = kind, .depth = 1});
    while (isfinite(best.outlook) && best.setting.count < MOST_SHARED) {
        Finding wider = extend(search, &best.setting);
        if (wider.outlook * worthwhile >= best.outlook)
            break;
        best = wider;
    }
    if (isfinite(best.outlook)) {
        best = kind == STRATEGY_PARTIAL ? tune_depth(search, best) : best;
        g_array_append_val(search->tuning->findings, best);
    }
}

// Returns a finding's cost for ranking, with a penalty for sharing. Of two equal findings, the one that shares less
// comes first. Sharing anything, and sharing everything, must each be clearly better to win.
static double handicapped(const Finding *finding)
{
    StrategyKind kind = finding->setting.kind;
    double handicap = pow(noise, kind - STRATEGY_LAZY) * (kind == STRATEGY_ULTIMATE ? worthwhile : 1);
    return finding->outlook * (kind == STRATEGY_LAZY ? 1 / worthwhile : handicap);
}

static int by_outlook(const void *first, const void *second)
{
    return (handicapped(first) > handicapped(second)) - (handicapped(first) < handicapped(second));
}

Tuning *tuning_search(const Options *options, GError **error)
{
    g_autoptr(Tuning) tuning = g_new0(Tuning, 1);
    tuning->candidates = g_array_new(false, false, sizeof(Candidate));
    tuning->findings = g_array_new(false, false, sizeof(Finding));
    TuningSearch search = {options, tuning, INFINITY};
    if (!scout(&search, 1, DEAREST_GIVEN, error))
        return NULL;
    while (tuning->scalable && tuning->scale < LARGEST_SCALE && (tuning->scale == 1 || search.best < ENOUGH_COST) &&
           scout(&search, 2 * tuning->scale, DEAREST_SCALED, NULL))
        continue;
    choose_candidates(tuning->candidates);

    consider(&search, &lazy);
    consider(&search, &(Setting){.kind = STRATEGY_FULLY_LAZY, .depth = 1});
    tune_shares(&search, STRATEGY_MEMO);
    tune_shares(&search, STRATEGY_PARTIAL);
    Finding everything = tune_depth(&search, assess(&search, ultimate, try_setting(&search, &ultimate)));
    if (isfinite(everything.outlook))
        g_array_append_val(tuning->findings, everything);
    g_array_sort(tuning->findings, by_outlook);
    return g_steal_pointer(&tuning);
}

void tuning_free(Tuning *tuning)
{
    g_array_unref(tuning->candidates);
    g_array_unref(tuning->findings);
    g_free(tuning);
}
