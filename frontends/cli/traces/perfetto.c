#include "frontends/cli/traces/perfetto.h"

#include <inttypes.h>

#include "frontends/cli/traces/wording.h"
#include "strategies/trace/json.h"

enum { CALLS_PROCESS = 1, PATH_PROCESS = 2 };

// The events of one track must not overlap, so calls are dealt out to as few lanes as will hold them.
typedef struct {
    int64_t free_at;
    int number;
} Lane;

static int by_start(const void *left, const void *right)
{
    int64_t a = (*(TraceRecord *const *)left)->started, b = (*(TraceRecord *const *)right)->started;
    return (a > b) - (a < b);
}

static int by_time_free(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    int64_t a = ((const Lane *)left)->free_at, b = ((const Lane *)right)->free_at;
    return (a > b) - (a < b);
}

static int take_lane(GSequence *lanes, const TraceRecord *call)
{
    GSequenceIter *first = g_sequence_get_begin_iter(lanes);
    Lane lane = {call->resolved, g_sequence_get_length(lanes) + 1};
    if (!g_sequence_iter_is_end(first) && ((Lane *)g_sequence_get(first))->free_at <= call->started) {
        lane.number = ((Lane *)g_sequence_get(first))->number;
        g_sequence_remove(first);
    }
    g_sequence_insert_sorted(lanes, g_memdup2(&lane, sizeof lane), by_time_free, NULL);
    return lane.number;
}

static void add_event(GString *json, const TraceRecord *call, int process, int lane)
{
    g_string_append(json, ",\n{\"ph\": \"X\", \"name\": ");
    json_append_string(json, call->function);
    g_string_append_printf(json, ", \"cat\": \"%s\", \"pid\": %d, \"tid\": %d, \"ts\": %" PRId64 ", \"dur\": %" PRId64,
                           annotation_name(call->annotation), process, lane, call->started,
                           call->resolved - call->started);
    g_string_append_printf(json, ", \"args\": {\"place\": %" PRIu64 ", \"queued_us\": %" PRId64 ", \"state\": \"%s\"",
                           call->place, call->started - call->queued,
                           call->wasted     ? "wasted"
                           : call->replayed ? "replayed"
                           : call->shared   ? "shared"
                                            : "made");
    g_autofree char *place = wording_place(call->at);
    json_append_string(g_string_append(json, ", \"at\": "), place);
    g_string_append_printf(json, ", \"arguments\": %s", call->arguments);
    if (call->error || call->result)
        g_string_append_printf(json, ", \"%s\": %s", call->error ? "error" : "result",
                               call->error ? call->error : call->result);
    g_string_append(json, "}}");
}

static void add_process(GString *json, int process, const char *name)
{
    g_string_append_printf(
        json, "{\"ph\": \"M\", \"name\": \"process_name\", \"pid\": %d, \"args\": {\"name\": \"%s\"}}", process, name);
}

char *perfetto_of_trace(const Trace *trace)
{
    GString *json = g_string_new("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n");
    add_process(json, CALLS_PROCESS, "calls");
    add_process(g_string_append(json, ",\n"), PATH_PROCESS, "critical path");

    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (size_t i = 0; i < trace->count; i++)
        g_ptr_array_add(calls, trace->records[i]);
    g_ptr_array_sort(calls, by_start);
    g_autoptr(GSequence) lanes = g_sequence_new(g_free);
    for (guint i = 0; i < calls->len; i++)
        add_event(json, calls->pdata[i], CALLS_PROCESS, take_lane(lanes, calls->pdata[i]));

    g_autoptr(Timing) timing = timing_new(trace);
    for (guint i = 0; i < timing->path->len; i++)
        add_event(json, g_array_index(timing->path, PathStep, i).call, PATH_PROCESS, 1);
    return g_string_free(g_string_append(json, "\n]}\n"), FALSE);
}
