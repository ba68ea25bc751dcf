#include "frontends/cli/traces/verdict.h"

#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/wording.h"
#include "strategies/trace/equivalence.h"

enum { WASTED_CALLS_SHOWN = 5 };

static void print_call(const TraceRecord *call, const TraceRecord *other)
{
    g_autofree char *place = wording_place(call->at);
    g_autofree char *text = wording_call(call, other);
    printf("    %s: %s %s", place, annotation_name(call->annotation), text);
    if (call->resource)
        printf(" on %s", call->resource);
    if (call->thread)
        printf(" in %s", call->thread);
    putchar('\n');
}

static void print_side(const Difference *difference, int side, const char *name)
{
    const TraceRecord *const *calls = difference->calls[side];
    if (!calls[0] && difference->kind == DIFFERENCE_OVERLAP)
        return;
    terminal_print(stdout, STYLE_STRONG, "  %s\n", name);
    if (!calls[0])
        puts("    no such call, or fewer of them");
    for (int i = 0; i < 2 && calls[i]; i++)
        print_call(calls[i], difference->kind == DIFFERENCE_ORDER ? calls[1 - i] : difference->calls[1 - side][0]);
}

bool verdict_compare(const Trace *const traces[2], const char *const names[2])
{
    static const char *const headings[] = {
        [DIFFERENCE_OUTCOME] = "the same call has another outcome",
        [DIFFERENCE_CALL] = "each has a call that the other lacks",
        [DIFFERENCE_EXTRA] = "one has a call that the other lacks",
        [DIFFERENCE_ORDER] = "two calls that must keep their order have changed places",
        [DIFFERENCE_OVERLAP] = "a call started before one that it must follow had ended",
    };
    Difference difference = trace_difference(traces[0], traces[1]);
    if (difference.kind == DIFFERENCE_NONE)
        return true;
    terminal_print(stdout, STYLE_BAD, "The traces differ:");
    printf(" %s.\n", headings[difference.kind]);
    for (int side = 0; side < 2; side++)
        print_side(&difference, side, names[side]);
    return false;
}

void verdict_list_wasted(const Trace *trace, const char *name)
{
    uint64_t count = 0;
    for (size_t i = 0; i < trace->count; i++) {
        if (!trace->records[i]->wasted)
            continue;
        if (count == 0)
            printf("Started and never needed (%s):\n", name);
        if (count++ < WASTED_CALLS_SHOWN)
            print_call(trace->records[i], NULL);
    }
    g_autofree char *all = wording_calls(count);
    if (count > WASTED_CALLS_SHOWN)
        printf("    ... %s in all\n", all);
}
