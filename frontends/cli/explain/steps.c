#include "frontends/cli/explain/steps.h"

#include <time.h>

#include "frontends/cli/derive/dry_run.h"
#include "frontends/cli/explain/advice.h"
#include "frontends/cli/explain/calls.h"
#include "frontends/cli/figures.h"
#include "frontends/cli/interrupt.h"
#include "frontends/cli/session.h"
#include "frontends/cli/table.h"
#include "strategies/sharing/own.h"

enum {
    MOST_ROWS = 8,
    PERCENT_LISTED = 1,   // a function that takes this percentage of the steps is listed
    PERCENT_ADVISED = 10, // a function that takes this percentage of the steps gets a paragraph
    FEW_STEPS = 100000,   // a run this short needs no cure
    DRY_MEMORY = 1 << 30, // bytes
    CLEARLY_CHEAPER = 4,  // another strategy is named if it is this many times cheaper
};

// How much processor time each kind of run may take.
static const double run_seconds = 2, census_seconds = 1.5, trial_seconds = 0.5;

// What the real run showed.
typedef struct {
    const Options *options;
    Program *program;
    Counters cost;
    bool ended;
    GArray *rows; // of ProfileRow
} Profile;

// A dry run, which loads its own copy of the program.
typedef struct {
    const Options *options;
    Module *module;
    Machine *machine;
    Function *entry;
    bool is_census;
    double most_cost, deadline;
} Rerun;

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool watch(void *data, const Counters *counters, GError **error)
{
    const Rerun *rerun = data;
    if (!(rerun->is_census && census_is_complete(rerun->machine)) && counters_cost(counters) < rerun->most_cost &&
        processor_seconds() < rerun->deadline)
        return interrupt_check(error);
    g_set_error_literal(error, ATONCE_ERROR, ERROR_LIMIT, "enough has been seen");
    return false;
}

static bool rerun_open(Rerun *rerun, const Options *options, StrategyKind kind, GError **error)
{
    Strategy strategy = strategy_default(kind);
    Limits limits = options->limits;
    limits.memory = MIN(limits.memory, heap_size() + DRY_MEMORY);
    rerun->options = options;
    return (rerun->module = input_load(options, error)) &&
           (rerun->entry = module_entry(rerun->module, options->expression, error)) &&
           (rerun->machine = strategy_machine(&strategy, rerun->module->program, &limits, error));
}

// Returns whether the program ran to its end.
static bool rerun_go(Rerun *rerun, double seconds)
{
    rerun->deadline = processor_seconds() + seconds;
    machine_set_ticker(rerun->machine, watch, rerun);
    return dry_run(rerun->options, rerun->module, rerun->machine, rerun->entry, NULL);
}

static void rerun_clear(Rerun *rerun)
{
    g_clear_pointer(&rerun->machine, machine_free);
    g_clear_pointer(&rerun->module, module_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rerun, rerun_clear)

// Names the first other strategy that is seen to do clearly better.
static void try_strategies(const Profile *profile)
{
    static const StrategyKind kinds[] = {STRATEGY_AUTO, STRATEGY_FULLY_LAZY, STRATEGY_ULTIMATE};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_auto(Rerun) rerun = {.most_cost = counters_cost(&profile->cost) / (profile->ended ? CLEARLY_CHEAPER : 1)};
        bool is_new = kinds[i] != profile->options->strategy.kind || options_given(profile->options, "share");
        if (!is_new || !rerun_open(&rerun, profile->options, kinds[i], NULL))
            continue;
        bool ended = rerun_go(&rerun, trial_seconds);
        const Counters *cost = machine_counters(rerun.machine);
        double further =
            ((double)cost->steps + sharing_saved(rerun.machine)) / ((double)profile->cost.steps + profile->cost.saved);
        g_autofree char *steps = figure_count(cost->steps);
        if (ended && counters_cost(cost) < rerun.most_cost)
            terminal_print(stdout, STYLE_GOOD, "\nTry -s %s: with it the program ended in %s steps.\n",
                           strategy_name(kinds[i]), steps);
        else if (!profile->ended && further > CLEARLY_CHEAPER)
            terminal_print(stdout, STYLE_GOOD,
                           "\nTry -s %s: in %s steps, its rules saved more than this whole run took.\n",
                           strategy_name(kinds[i]), steps);
        else
            continue;
        return;
    }
}

static uint64_t percent_of(const Profile *profile, const ProfileRow *row)
{
    return (uint64_t)(0.5 + 100 * (double)row->steps / (double)MAX(profile->cost.steps, 1));
}

static void print_heading(const Profile *profile)
{
    g_autofree char *steps = figure_count(profile->cost.steps);
    printf("Under -s %s the run %s %s steps", strategy_name(profile->options->strategy.kind),
           profile->ended ? "took" : "was stopped after", steps);
    if (profile->cost.saved >= 1) {
        g_autofree char *saved = sharing_savings_text(profile->cost.saved);
        printf(", and rules saved about %s", saved);
    }
    puts(".");
}

// Prints the table and frees `verdicts`, which has one text for each row.
static void print_table(const Profile *profile, char **verdicts)
{
    g_autoptr(Table) table = table_new();
    table_column(table, "steps", ALIGN_RIGHT);
    table_column(table, "part", ALIGN_RIGHT);
    table_column(table, "function", ALIGN_LEFT);
    table_column(table, "place", ALIGN_LEFT);
    table_column(table, "shared", ALIGN_LEFT);
    for (guint i = 0; i < profile->rows->len; i++) {
        const ProfileRow *row = &g_array_index(profile->rows, ProfileRow, i);
        table_cell(table, STYLE_PLAIN, figure_count(row->steps));
        table_cell(table, STYLE_PLAIN, g_strdup_printf("%u%%", (unsigned)percent_of(profile, row)));
        table_cell(table, STYLE_STRONG, function_describe(row->function));
        table_cell(table, STYLE_PLAIN, advice_place(row->function->span));
        table_cell(table, STYLE_PLAIN, verdicts[i]);
    }
    putchar('\n');
    table_print(table);
}

static bool explain_rows(const Profile *profile, GError **error)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    for (guint i = 0; i < profile->rows->len; i++)
        g_ptr_array_add(functions, g_array_index(profile->rows, ProfileRow, i).function);
    g_auto(Rerun) census = {.is_census = true, .most_cost = G_MAXDOUBLE};
    if (!rerun_open(&census, profile->options, STRATEGY_LAZY, error))
        return false;
    census_attach(census.machine, functions);
    rerun_go(&census, census_seconds);

    Diagnosis diagnoses[MOST_ROWS];
    const ProfileRow *rows = (ProfileRow *)profile->rows->data;
    char *verdicts[MOST_ROWS];
    for (guint i = 0; i < functions->len; i++) {
        diagnoses[i] =
            diagnose(profile->program, &profile->options->strategy, &rows[i], census_count(census.machine, i));
        verdicts[i] = advice_summary(&rows[i], diagnoses[i]);
    }
    print_table(profile, verdicts);
    if (profile->ended && profile->cost.steps < FEW_STEPS) {
        puts("\nThe run is too short for more sharing to matter.");
        return true;
    }
    // A function whose calls repeat may leave most of its steps to others, and is still the one to cure.
    for (guint i = 0; i < functions->len; i++) {
        if (percent_of(profile, &rows[i]) >= PERCENT_ADVISED || advice_has_cure(diagnoses[i].cause))
            advice_print(&rows[i], census_count(census.machine, i), diagnoses[i]);
    }
    rerun_clear(&census);
    try_strategies(profile);
    return true;
}

// Explains a program whose front end does its own sharing, as Prolog's does, and so knows why a call was not shared.
static void explain_own_rows(const Profile *profile, OwnSharing *own)
{
    const ProfileRow *rows = (ProfileRow *)profile->rows->data;
    char *verdicts[MOST_ROWS];
    g_autoptr(GString) paragraphs = g_string_new(NULL);
    for (guint i = 0; i < profile->rows->len; i++) {
        g_autofree char *advice = NULL;
        g_autofree char *place = advice_place(rows[i].function->span);
        verdicts[i] = own->verdict(own, rows[i].function, &advice);
        if (advice && percent_of(profile, &rows[i]) >= PERCENT_ADVISED)
            g_string_append_printf(paragraphs, "\n'%s' at %s is not shared. %s\n", rows[i].function->name, place,
                                   advice);
    }
    print_table(profile, verdicts);
    bool is_short = profile->ended && profile->cost.steps < FEW_STEPS;
    fputs(is_short ? "\nThe run is too short for more sharing to matter.\n" : paragraphs->str, stdout);
    if (!is_short)
        try_strategies(profile);
}

bool explain_steps(const Options *options, GError **error)
{
    g_autoptr(Session) session = session_open(options, error);
    if (!session)
        return false;
    Program *program = session->module->program;
    profile_start(program);
    session->overhear = dry_run_remember;
    session->spares_files = true;
    session->most_seconds = processor_seconds() + run_seconds;
    g_autoptr(GError) failure = NULL;
    bool ended = session_run_aside(session, &failure);
    fputs(session->mid_line ? "\n" : "", stderr);
    if (!session->started) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }

    g_autoptr(GArray) rows = profile_rows(session->machine);
    Profile profile = {options, program, *machine_counters(session->machine), ended, rows};
    g_clear_pointer(&session->machine, machine_free);
    guint listed = 0;
    while (listed < MIN(rows->len, MOST_ROWS) &&
           percent_of(&profile, &g_array_index(rows, ProfileRow, listed)) >= PERCENT_LISTED)
        listed++;
    g_array_set_size(rows, listed);

    if (profile.cost.calls + profile.cost.calls_shared > 0 && explain_calls(options->trace, NULL))
        putchar('\n');
    print_heading(&profile);
    interrupt_forget();
    if (listed > 0 && program->own_sharing)
        explain_own_rows(&profile, program->own_sharing);
    else if (listed > 0 && !explain_rows(&profile, error))
        return false;
    if (ended || session->cut_short)
        return interrupt_check(error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}
