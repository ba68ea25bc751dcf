#include "frontends/cli/traces/page.h"

#include <inttypes.h>
#include <string.h>

#include "frontends/cli/html.h"
#include "frontends/cli/traces/remedy.h"
#include "frontends/cli/traces/spending.h"
#include "frontends/cli/traces/wording.h"
#include "frontends/cli/traces_page.h"
#include "strategies/trace/json.h"

static void add_text(GString *json, const char *name, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(json, "\"%s\":", name);
    json_append_string(json, text);
    g_string_append_c(json, ',');
}

static void add_own_text(GString *json, const char *name, char *text)
{
    add_text(json, name, text);
    g_free(text);
}

static void add_number(GString *json, const char *name, int64_t number)
{
    g_string_append_printf(json, "\"%s\":%" PRId64 ",", name, number);
}

static void add_flag(GString *json, const char *name, bool flag)
{
    if (flag)
        add_number(json, name, 1);
}

// Closes an array or an object. Every item is written with a comma after it, so the last comma is removed.
static void close_with(GString *json, const char *closer)
{
    g_string_append(g_string_truncate(json, json->len - (json->str[json->len - 1] == ',')), closer);
}

// Arguments and results are embedded as strings of JSON, so that the page parses only those of the call that it shows.
static void add_call(GString *json, const TraceRecord *call, bool critical)
{
    g_string_append_c(json, '{');
    add_text(json, "name", call->function);
    add_text(json, "annotation", annotation_name(call->annotation));
    add_text(json, "resource", call->resource);
    add_text(json, "thread", call->thread);
    add_text(json, "arguments", call->arguments);
    add_text(json, "result", call->result);
    add_text(json, "error", call->error);
    add_own_text(json, "at", wording_place(call->at));
    add_number(json, "place", (int64_t)call->place);
    add_number(json, "queued", call->queued);
    add_number(json, "started", call->started);
    add_number(json, "resolved", call->resolved);
    add_number(json, "attempts", call->attempts);
    add_flag(json, "shared", call->shared);
    add_flag(json, "replayed", call->replayed);
    add_flag(json, "wasted", call->wasted);
    add_flag(json, "critical", critical);
    Wait wait = timing_wait_of(call);
    if (wait.cause != WAIT_NONE) {
        add_text(json, "cause", wording_cause(wait.cause));
        add_own_text(json, "causeAt", wording_place(wait.at));
    }
    close_with(json, "},");
}

static void add_calls(GString *json, const Trace *trace, const Timing *timing)
{
    g_autoptr(GHashTable) critical = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < timing->path->len; i++)
        g_hash_table_add(critical, (void *)g_array_index(timing->path, PathStep, i).call);
    g_string_append(json, "\"calls\":[");
    for (size_t i = 0; i < trace->count; i++)
        add_call(json, trace->records[i], g_hash_table_contains(critical, trace->records[i]));
    close_with(json, "],");
}

static void add_remedy(GString *json, Remedy remedy)
{
    add_text(json, "cause", remedy.cause);
    add_text(json, "remedy", remedy.advice);
    add_text(json, "paste", remedy.paste);
    remedy_clear(&remedy);
}

static void add_slow_calls(GString *json, const Trace *trace)
{
    g_string_append(json, "\"slow\":[");
    for (guint i = 0; i < trace->slow->len; i++) {
        const TraceSite *call = &g_array_index(trace->slow, TraceSite, i);
        g_string_append_c(json, '{');
        add_own_text(json, "at", wording_place(call->at));
        add_remedy(json, remedy_for_slow_call(call));
        add_number(json, "cost", call->seconds);
        close_with(json, "},");
    }
    close_with(json, "],");
}

static void add_wastes(GString *json, const Timing *timing)
{
    g_string_append(json, "\"wastes\":[");
    for (guint i = 0; i < timing->wastes->len; i++) {
        const Waste *waste = &g_array_index(timing->wastes, Waste, i);
        g_string_append_c(json, '{');
        add_own_text(json, "at", wording_place(waste->call->at));
        add_own_text(json, "calls", wording_calls(waste->calls));
        add_remedy(json, remedy_for_waste(waste));
        close_with(json, "},");
    }
    close_with(json, "],");
}

static void add_tokens(GString *json, const Trace *trace)
{
    g_autoptr(GPtrArray) rows = spending_rows(trace);
    g_string_append(json, "\"tokens\":[");
    for (guint i = 0; i < rows->len; i++) {
        const GPtrArray *row = rows->pdata[i];
        g_string_append_c(json, '[');
        for (guint column = 0; column < row->len; column++) {
            json_append_string(json, row->pdata[column]);
            g_string_append_c(json, ',');
        }
        close_with(json, "],");
    }
    close_with(json, "],");
}

static void add_holdups(GString *json, const Trace *trace, const Timing *timing)
{
    g_string_append(json, "\"holdups\":[");
    for (guint i = 0; i < timing->holdups->len; i++) {
        const Holdup *holdup = &g_array_index(timing->holdups, Holdup, i);
        g_string_append_c(json, '{');
        add_own_text(json, "at", wording_place(holdup->wait.at));
        add_own_text(json, "calls", wording_calls(holdup->calls));
        add_remedy(json, remedy_for_holdup(trace, holdup));
        add_number(json, "cost", holdup->cost);
        close_with(json, "},");
    }
    close_with(json, "],");
}

static GString *data_of(const Trace *trace)
{
    g_autoptr(Timing) timing = timing_new(trace);
    GString *json = g_string_new("{");
    add_text(json, "program", trace->program);
    add_text(json, "schedule", trace->schedule);
    add_own_text(json, "counts", wording_counts(timing));
    add_number(json, "taken", trace->duration);
    add_number(json, "inOrder", timing->in_order);
    add_number(json, "critical", timing->critical);
    add_tokens(json, trace);
    add_slow_calls(json, trace);
    add_wastes(json, timing);
    add_holdups(json, trace, timing);
    add_calls(json, trace, timing);
    close_with(json, "}");
    return json;
}

char *page_of_trace(const Trace *trace)
{
    g_autoptr(GString) data = data_of(trace);
    return html_page(PAGE_PARTS, "trace", data->str);
}
