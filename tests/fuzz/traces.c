// Traces: one that is read is safe to show, equals itself, and can be explained; one that is not is refused by line.
#include "strategies/trace/equivalence.h"
#include "strategies/trace/timing.h"
#include "tests/fuzz/fuzz.h"

static void assert_printable(const char *text)
{
    g_assert(!text || g_utf8_validate(text, -1, NULL));
    for (; text && *text; text = g_utf8_next_char(text))
        g_assert(!g_unichar_iscntrl(g_utf8_get_char(text)));
}

static void examine(const Trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        const TraceRecord *call = trace->records[i];
        const char *texts[] = {call->function, call->resource, call->thread,       call->arguments,  call->result,
                               call->error,    call->at.file,  call->wait.at.file, call->wait.detail};
        for (size_t j = 0; j < G_N_ELEMENTS(texts); j++)
            assert_printable(texts[j]);
    }
    DifferenceKind kind = trace_difference(trace, trace).kind;
    g_assert(kind == DIFFERENCE_NONE || kind == DIFFERENCE_OVERLAP);

    Trace front = *trace, back = *trace;
    front.count /= 2;
    back.count -= front.count;
    back.records = front.count > 0 ? trace->records + front.count : trace->records;
    bool one_way = trace_difference(&front, &back).kind == DIFFERENCE_NONE;
    g_assert(one_way == (trace_difference(&back, &front).kind == DIFFERENCE_NONE));

    g_autoptr(Timing) timing = timing_new(trace);
    g_assert(timing->made + timing->shared + timing->replayed + timing->wasted == trace->count);
    g_assert(timing->critical >= 0 && timing->critical <= trace->duration);
}

void fuzz_input(const char *bytes, size_t length)
{
    FILE *file = length > 0 ? fmemopen((void *)bytes, length, "r") : NULL;
    if (!file)
        return;
    g_autoptr(GError) error = NULL;
    TraceLimits limits = {.records = 30, .line_bytes = 2000, .memory = 1 << 20};
    g_autoptr(Trace) trace = trace_read(file, "input", limits, &error);
    fclose(file);
    if (trace)
        examine(trace);
    else
        g_assert(g_str_has_prefix(error->message, "input:"));
}
