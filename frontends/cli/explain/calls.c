#include "frontends/cli/explain/calls.h"

#include "frontends/cli/table.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/remedy.h"
#include "frontends/cli/traces/spending.h"
#include "frontends/cli/traces/wording.h"

enum { STRETCHES_SHOWN = 12, HOLDUPS_SHOWN = 20 };

static void print_figure(const char *title, int64_t microseconds, const char *remark)
{
    g_autofree char *time = wording_time(microseconds);
    printf("%-14s%10s   %s\n", title, time, remark);
}

static void print_summary(const Trace *trace, const Timing *timing)
{
    g_autofree char *counts = wording_counts(timing);
    g_autofree char *own = wording_time(timing->own);
    g_autofree char *gain =
        g_strdup_printf("%.1f times as fast; %s of it with no call under way",
                        trace->duration ? (double)timing->in_order / (double)trace->duration : 1, own);
    g_autofree char *steps = wording_calls(timing->path->len);
    print_figure("In order", timing->in_order, counts);
    print_figure("Taken", trace->duration, gain);
    print_figure("Critical path", timing->critical, steps);
}

static bool same_site(const TraceRecord *a, const TraceRecord *b)
{
    return a->function == b->function && a->at.file == b->at.file && a->at.line == b->at.line;
}

// Steps that follow one another from one line are shown as one stretch.
static void print_path(const GArray *path)
{
    const PathStep *steps = (const PathStep *)path->data;
    guint next = 0;
    for (int shown = 0; next < path->len && shown < STRETCHES_SHOWN; shown++) {
        guint first = next;
        int64_t cost = 0;
        for (; next < path->len && same_site(steps[first].call, steps[next].call); next++)
            cost += steps[next].cost;
        g_autofree char *place = wording_place(steps[first].call->at);
        g_autofree char *times = next - first > 1 ? g_strdup_printf(", %u times", next - first) : g_strdup("");
        g_autofree char *remark = g_strdup_printf("  %s at %s%s", steps[first].call->function, place, times);
        print_figure("", cost, remark);
    }
    if (next < path->len)
        printf("%29sand %u more\n", "", path->len - next);
}

static void print_tokens(const Trace *trace)
{
    g_autoptr(GPtrArray) rows = spending_rows(trace);
    g_autoptr(Table) table = table_new();
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];
        for (guint column = 0; column < row->len; column++) {
            if (i == 0)
                table_column(table, row->pdata[column], column == 0 ? ALIGN_LEFT : ALIGN_RIGHT);
            else
                table_cell(table, STYLE_PLAIN, g_strdup(row->pdata[column]));
        }
    }
    if (rows->len > 0) {
        putchar('\n');
        table_print(table);
    }
}

static void print_source_line(SourceLine at)
{
    g_autofree char *line = wording_source_line(at);
    if (line)
        terminal_print(stdout, STYLE_FAINT, "    | %s\n", line);
}

static void print_remedy(const Remedy *remedy)
{
    terminal_print_wrapped(remedy->advice);
    if (remedy->paste)
        terminal_print(stdout, STYLE_GOOD, "        %s\n", remedy->paste);
}

static void print_slow_call(const TraceSite *call)
{
    g_autofree char *place = wording_place(call->at);
    g_autofree char *time = wording_time(call->seconds);
    g_auto(Remedy) remedy = remedy_for_slow_call(call);
    terminal_print(stdout, STYLE_STRONG, "\n%s: %s", place, remedy.cause);
    printf(" took about %s in all\n", time);
    print_source_line(call->at);
    print_remedy(&remedy);
}

static void print_waste(const Waste *waste)
{
    g_autofree char *place = wording_place(waste->call->at);
    g_autofree char *calls = wording_calls(waste->calls);
    g_auto(Remedy) remedy = remedy_for_waste(waste);
    terminal_print(stdout, STYLE_STRONG, "\n%s: %s", place, remedy.cause);
    printf(" wasted %s\n", calls);
    print_source_line(waste->call->at);
    print_remedy(&remedy);
}

static void print_holdup(const Trace *trace, const Holdup *holdup)
{
    g_autofree char *place = wording_place(holdup->wait.at);
    g_autofree char *calls = wording_calls(holdup->calls);
    g_autofree char *cost = wording_time(holdup->cost);
    g_autofree char *site = wording_place(holdup->call->at);
    g_auto(Remedy) remedy = remedy_for_holdup(trace, holdup);
    terminal_print(stdout, STYLE_STRONG, "\n%s: %s", place, remedy.cause);
    printf(" held back %s, %s%s the critical path\n", calls, holdup->cost > 0 ? cost : "",
           holdup->cost > 0 ? " of" : "off");
    print_source_line(holdup->wait.at);
    printf("    First to wait: %s at %s\n", holdup->call->function, site);
    print_remedy(&remedy);
}

bool explain_calls(const char *path, GError **error)
{
    g_autoptr(Trace) trace = trace_load(path, error);
    if (!trace)
        return false;
    g_autoptr(Timing) timing = timing_new(trace);
    print_summary(trace, timing);
    print_path(timing->path);
    print_tokens(trace);
    if (trace->count == 0 && trace->slow->len > 0)
        puts("\nNo annotated call was made.");
    else if (trace->count == 0)
        puts("\nNo annotated call was made. In Python, put @unordered on the slow functions, or name them with "
             "--unordered.\nTo see which functions are shared, add -s auto.");
    else if (timing->holdups->len == 0)
        puts("\nNo call waited for another.");
    for (guint i = 0; i < MIN(trace->slow->len, HOLDUPS_SHOWN); i++)
        print_slow_call(&g_array_index(trace->slow, TraceSite, i));
    for (guint i = 0; i < MIN(timing->wastes->len, HOLDUPS_SHOWN); i++)
        print_waste(&g_array_index(timing->wastes, Waste, i));
    for (guint i = 0; i < MIN(timing->holdups->len, HOLDUPS_SHOWN); i++)
        print_holdup(trace, &g_array_index(timing->holdups, Holdup, i));
    if (timing->holdups->len > HOLDUPS_SHOWN)
        printf("\nCalls also waited at %u cheaper places.\n", timing->holdups->len - HOLDUPS_SHOWN);
    for (guint i = 0; i < MIN(trace->remarks->len, HOLDUPS_SHOWN); i++)
        printf("%s%s\n", i == 0 ? "\n" : "", (const char *)trace->remarks->pdata[i]);
    return true;
}
