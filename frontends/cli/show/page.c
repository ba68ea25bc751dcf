// The page of an evaluation: fixed markup, style and script, around the logs as JSON.
#include <inttypes.h>

#include "frontends/cli/html.h"
#include "frontends/cli/show/recording.h"
#include "frontends/cli/show_page.h"
#include "strategies/trace/json.h"

static const char *const shape_names[] = {
#define X(name, text) text,
    SHAPES(X)
#undef X
};

static const char *const strategy_summaries[] = {
#define X(name, text, summary) summary,
    STRATEGIES(X)
#undef X
};

static void add_text(GString *json, const char *before, const char *text)
{
    json_append_string(g_string_append(json, before), text);
}

static const char *boolean(bool truth)
{
    return truth ? "true" : "false";
}

static void add_vertex(GString *json, const MomentVertex *vertex)
{
    add_text(json, "[", shape_names[vertex->shape]);
    add_text(json, ",", vertex->label);
    g_string_append(json, ",[");
    for (guint i = 0; i < vertex->edges->len; i++)
        g_string_append_printf(json, "%s%u", i > 0 ? "," : "", g_array_index(vertex->edges, guint, i));
    g_string_append_c(json, ']');
    if (vertex->name)
        add_text(json, ",", vertex->name);
    g_string_append_c(json, ']');
}

static void add_moment(GString *json, const Moment *moment)
{
    add_text(json, "{\"term\":", moment->term);
    add_text(json, ",\"rule\":", moment->rule);
    g_string_append_printf(json, ",\"number\":%" PRIu64 ",\"level\":%" PRIu32 ",\"library\":%s,\"graph\":[",
                           moment->number, moment->level, boolean(moment->move == MOVE_LIBRARY));
    int redex = -1;
    for (guint i = 0; i < moment->vertices->len; i++) {
        add_vertex(g_string_append(json, i > 0 ? "," : ""), moment_vertex(moment, i));
        redex = moment_vertex(moment, i)->is_redex ? (int)i : redex;
    }
    g_string_append_printf(json, "],\"redex\":%d}", redex);
}

static void add_log(GString *json, StrategyKind kind, const StepLog *log)
{
    add_text(json, "{\"name\":", strategy_name(kind));
    add_text(json, ",\"summary\":", strategy_summaries[kind]);
    add_text(json, ",\"failure\":", log->failure ? log->failure->message : NULL);
    g_string_append_printf(json, ",\"steps\":%" PRIu64 ",\"cut\":%s,\"stalled\":%s,\"moments\":[", log->steps,
                           boolean(log->is_cut), boolean(log->is_stalled));
    for (guint i = 0; i < log->moments->len; i++)
        add_moment(g_string_append(json, i > 0 ? "," : ""), &g_array_index(log->moments, Moment, i));
    g_string_append(json, "],\"remarks\":[");
    for (guint i = 0; i < log->remarks->len; i++) {
        const Remark *remark = &g_array_index(log->remarks, Remark, i);
        g_string_append_printf(json, "%s{\"before\":%u,\"level\":%" PRIu32, i > 0 ? "," : "", remark->before,
                               remark->level);
        add_text(json, ",\"text\":", remark->text);
        g_string_append_c(json, '}');
    }
    g_string_append(json, "]}");
}

char *steps_page(const char *title, StepLog *const *logs, StrategyKind left, const StrategyKind *right)
{
    g_autoptr(GString) json = g_string_new(NULL);
    add_text(json, "{\"title\":", title);
    add_text(json, ",\"left\":", strategy_name(left));
    add_text(json, ",\"right\":", right ? strategy_name(*right) : NULL);
    const char *before = ",\"runs\":[";
    for (StrategyKind kind = 0; kind < STRATEGY_COUNT; kind++) {
        if (!logs[kind])
            continue;
        add_log(g_string_append(json, before), kind, logs[kind]);
        before = ",";
    }
    g_string_append(json, "]}");
    return html_page(PAGE_PARTS, "data", json->str);
}
