#include "frontends/cli/traces/rehearsal.h"
#include "frontends/cli/python.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "frontends/cli/figures.h"
#include "frontends/cli/progress.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/scratch.h"
#include "frontends/cli/traces/verdict.h"
#include "frontends/cli/traces/wording.h"
#include "frontends/cli/trial.h"

enum { COMPARED_OUTPUT_BYTES = 64 << 20 }; // past this, a difference is found but not shown

typedef struct {
    char *name;
    Trial trial;
    Trace *trace;
} RehearsedRun;

static void run_clear(RehearsedRun *run)
{
    g_free(run->name);
    trial_clear(&run->trial);
    g_clear_pointer(&run->trace, trace_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RehearsedRun, run_clear)

static bool fail_as(const RehearsedRun *run, const char *what, GError **error)
{
    ErrorCode code = run->trial.outcome == TRIAL_LIMIT ? ERROR_LIMIT : ERROR_PROGRAM;
    g_set_error(error, ATONCE_ERROR, code, "%s%s%s", what, *run->trial.message ? ":\n" : "", run->trial.message);
    return false;
}

static bool perform(RehearsedRun *run, const Options *options, GError **error)
{
    unlink(options->trace);
    g_autofree char *line = g_strdup_printf("running %s; Ctrl-C stops", run->name);
    progress_show(line);
    bool ran = trial_run(options, INFINITY, &run->trial, error);
    progress_clear();
    if (!ran)
        return false;
    if (run->trial.outcome == TRIAL_LIMIT)
        return fail_as(run, "a run reached a limit, so the runs cannot be compared", error);
    g_autoptr(GError) failure = NULL;
    run->trace = trace_load(options->trace, &failure);
    if (!run->trace && failure->code != ERROR_LIMIT)
        return fail_as(run, "the program ended abruptly and left no whole trace", error);
    if (!run->trace) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }

    g_autoptr(Timing) timing = timing_new(run->trace);
    g_autofree char *seconds = figure_seconds(run->trial.counters.seconds);
    g_autofree char *counts = wording_counts(timing);
    printf("%-24s%10s   %s\n", run->name, seconds, counts);
    fflush(stdout);
    return true;
}

static void print_lines(const RehearsedRun *const runs[2], const char *const lines[2])
{
    char *shown[2];
    for (int side = 0; side < 2; side++) {
        g_autofree char *line = g_strndup(lines[side], strcspn(lines[side], "\n"));
        shown[side] = wording_printable(*lines[side] ? line : "(nothing)");
    }
    for (int side = 0; side < 2; side++) {
        g_autofree char *excerpt = wording_excerpt(shown[side], shown[1 - side]);
        terminal_print(stdout, STYLE_STRONG, "  %s\n", runs[side]->name);
        printf("    %s\n", excerpt);
    }
    g_free(shown[0]);
    g_free(shown[1]);
}

static bool same_output(const RehearsedRun *const runs[2])
{
    if (strcmp(runs[0]->trial.digest, runs[1]->trial.digest) == 0)
        return true;
    const char *first = runs[0]->trial.output, *second = runs[1]->trial.output;
    size_t at = 0, start = 0, line = 1;
    for (; first[at] && first[at] == second[at]; at++) {
        line += first[at] == '\n';
        start = first[at] == '\n' ? at + 1 : start;
    }
    terminal_print(stdout, STYLE_BAD, "The output differs");
    printf(" %s line %zu.\n", first[at] == second[at] ? "somewhere past" : "on", line);
    if (first[at] != second[at])
        print_lines(runs, (const char *const[]){first + start, second + start});
    return false;
}

// The last line of a traceback names the exception.
static char *ending_of(const Trial *trial)
{
    const char *last_break = strrchr(trial->message, '\n');
    const char *last_line = trial->status == STATUS_DONE ? "" : last_break ? last_break + 1 : trial->message;
    return g_strdup_printf("status %d%s%s", trial->status, *last_line ? ": " : "", last_line);
}

static bool same_status(const RehearsedRun *const runs[2])
{
    if (runs[0]->trial.status == runs[1]->trial.status)
        return true;
    g_autofree char *first = ending_of(&runs[0]->trial);
    g_autofree char *second = ending_of(&runs[1]->trial);
    terminal_print(stdout, STYLE_BAD, "The runs end differently.\n");
    print_lines(runs, (const char *const[]){first, second});
    return false;
}

static bool agree(const RehearsedRun *reference, const RehearsedRun *run, bool replay)
{
    const RehearsedRun *const runs[] = {reference, run};
    bool same = verdict_compare((const Trace *const[]){reference->trace, run->trace},
                                (const char *const[]){reference->name, run->name});
    same = same_output(runs) && same;
    same = same_status(runs) && same;
    if (!same)
        printf("Either an annotation promises too much, or the program differs from run to run by itself.\n%s",
               replay ? "" : "If its calls are sampled, check it with --replay.\n");
    return same;
}

static bool run_in_order(RehearsedRun *run, const Options *given, bool replay, GError **error)
{
    g_autoptr(Options) options = options_copy(given);
    options_reset(options, "shuffle");
    run->name = g_strdup("in order");
    // This makes the run sequential even if the program names a schedule of its own.
    g_setenv("ATONCE_DISABLE", "1", TRUE);
    return (replay || options_set(options, "no-merge", NULL, error)) && perform(run, options, error);
}

// Makes one of the runs under the program's schedule. The first has the seed that the user gave, if any.
static bool run_scheduled(RehearsedRun *run, const Options *given, uint64_t number, bool replay, GError **error)
{
    g_autoptr(Options) options = options_copy(given);
    const char *schedule = python_schedule(options, NULL);
    g_autofree char *seed = g_strdup_printf("%" PRIu64, options->shuffle + number);
    run->name = options->shuffle + number > 0 ? g_strconcat(schedule, " --shuffle ", seed, NULL) : g_strdup(schedule);
    g_unsetenv("ATONCE_DISABLE");
    return options_set(options, "shuffle", seed, error) && (!replay || options_set(options, "resume", NULL, error)) &&
           perform(run, options, error);
}

bool rehearse(const Options *given, uint64_t runs, bool replay, GError **error)
{
    // Without a fixed hash seed, the order of a set would differ between the runs.
    g_setenv("PYTHONHASHSEED", "0", FALSE);
    trial_keep_output(COMPARED_OUTPUT_BYTES);
    g_autoptr(Options) options = options_copy(given);
    g_auto(Scratch) scratch = {0};
    g_auto(RehearsedRun) reference = {0};
    if (!scratch_open(&scratch, error) || !scratch_use_for(&scratch, options, "trace", error) ||
        (replay && !scratch_use_for(&scratch, options, "store", error)) ||
        !run_in_order(&reference, options, replay, error))
        return false;

    for (uint64_t number = 0; number < runs; number++) {
        g_auto(RehearsedRun) run = {0};
        if (!run_scheduled(&run, options, number, replay, error) || !agree(&reference, &run, replay))
            return false;
        if (number + 1 == runs)
            verdict_list_wasted(run.trace, run.name);
    }
    if (reference.trial.outcome != TRIAL_DONE)
        return fail_as(&reference, "the runs agree, but the program failed in each", error);
    terminal_print(stdout, STYLE_GOOD, "Equivalent:");
    printf(" the same output%s.\n", reference.trace->count > 0 ? " and the same calls" : ", but no call was annotated");
    return true;
}
