#include "frontends/cli/traces/remedy.h"

#include <string.h>

#include "frontends/cli/traces/wording.h"

enum { SHORT_CALL = 5 * G_TIME_SPAN_MILLISECOND };

#define WAY_OUT                                                                                                \
    "If the items are independent, move the work on one of them into a function that returns its result, and " \
    "put @atonce.unordered on that."

// The scout is the part of the `ahead` schedule that runs ahead of a Python program to find its calls. These are the
// reasons that it gives for stopping, other than a piece of unknown code, and the cure for each.
static const struct {
    const char *phrase, *cure;
} limits[] = {
    {"a long computation", "If there is one here, do it before the first call. If not, the scout went a long way "
                           "without finding a call that it could start: cure the other places first."},
    {"a setting that the program keeps changing", "Pass the setting to the call as an argument."},
    {"a class that is yet to be defined", "Define the class before the first call."},
    {"a collection that CPython is filling", "Gather the results with a list comprehension, and pass that list on."},
    {"a value that CPython hides", "Gather the results with a list comprehension, and pass that list on."},
    {"a function written in C", "Make the calls in a comprehension first. In place of list.sort, use sorted."},
    {"Environment.__setitem__", "Pass the setting to the call as an argument."},
};

void remedy_clear(Remedy *remedy)
{
    g_free(remedy->advice);
    g_free(remedy->paste);
}

// A trace may hold any text, and only a name is safe to paste into a shell or a program.
static bool is_name(const char *text)
{
    return text && g_regex_match_simple("^[^\\W\\d]\\w*(\\.[^\\W\\d]\\w*)*\\z", text, 0, 0);
}

static char *flag_for(const char *function)
{
    return is_name(function) ? g_strconcat("--unordered ", function, NULL) : NULL;
}

// The function that handles one item, if `at` lies in it or in a function that it was seen to call.
static const TraceSite *handler_around(const Trace *trace, SourceLine at)
{
    for (guint i = 0; at.file && i < trace->handlers->len; i++) {
        const TraceSite *site = &g_array_index(trace->handlers, TraceSite, i);
        if (site->at.file == at.file && site->at.line <= at.line && at.line <= site->last && is_name(site->name))
            return site;
    }
    return NULL;
}

// Returns a remedy that states `problem` and then advises annotating the function that handles one item. That cure
// needs the scout to follow only the loop around the function.
static Remedy with_way_out(const Trace *trace, const Holdup *holdup, const char *cause, const char *problem)
{
    const TraceSite *handler = handler_around(trace, holdup->wait.at);
    if (!handler)
        return (Remedy){cause, g_strconcat(problem, " " WAY_OUT, NULL), NULL};
    char *advice = g_strdup_printf("%s %s handles one item. If the items are independent, and it changes nothing that "
                                   "another one reads, add this to the command:",
                                   problem, handler->name);
    return (Remedy){cause, advice, flag_for(handler->name)};
}

static bool line_matches(SourceLine at, const char *pattern)
{
    g_autofree char *line = wording_source_line(at);
    return line && g_regex_match_simple(pattern, line, 0, 0);
}

static Remedy for_unknown_code(const Trace *trace, const Holdup *holdup, const char *cause)
{
    const char *what = holdup->wait.detail ? holdup->wait.detail : "this code";
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (g_str_equal(what, limits[i].phrase))
            return (Remedy){cause, g_strdup_printf("The scout does not look past %s. %s", what, limits[i].cure), NULL};
    g_autofree char *problem = g_strdup_printf(
        is_name(what) ? "Nothing is known of what %s returns or changes." : "The scout does not look past %s.", what);
    if (!handler_around(trace, holdup->wait.at) && line_matches(holdup->wait.at, "^for .* in (?!list\\()"))
        return (Remedy){cause,
                        g_strconcat(problem,
                                    " Put list(...) around what the loop goes through, so that all its "
                                    "items are there before the first call.",
                                    NULL),
                        NULL};
    return with_way_out(trace, holdup, cause, problem);
}

static Remedy for_effect(const Holdup *holdup, const char *cause)
{
    const TraceRecord *call = holdup->call;
    const char *which = call->wait.at.file ? "this" : "an earlier";
    if (call->annotation == ANNOTATION_SEQUENTIAL)
        return (Remedy){cause,
                        g_strdup_printf("%s is sequential. If it changes nothing, make it @readonly; if its order does "
                                        "not matter, @unordered.",
                                        call->function),
                        NULL};
    if (call->annotation == ANNOTATION_READONLY)
        return (Remedy){cause,
                        g_strdup_printf("%s is readonly, so it must follow %s write. If it does not read what is "
                                        "written, make it @unordered; or if the write is a sequential call, give each "
                                        "of the two its own on=\"resource\".",
                                        call->function, which),
                        NULL};
    return (Remedy){cause,
                    g_strdup_printf("%s needs what %s line changes. Give each call the value as an argument, or make "
                                    "the change before the first call or after the last.",
                                    call->function, which),
                    NULL};
}

static Remedy for_order(const Trace *trace, const Holdup *holdup, const char *cause)
{
    const char *advice = NULL, *paste = NULL;
    if (g_str_equal(trace->schedule, TRACE_LOOKAHEAD)) {
        advice = "In a .hs program a call starts once its arguments are known and it is sure to be needed. This one "
                 "needed an earlier result for one or the other.";
    } else if (!g_str_equal(trace->schedule, "ahead")) {
        advice = g_str_equal(trace->schedule, "sequential")
                     ? "This schedule makes one call at a time. With ATONCE_DISABLE unset, run the program with:"
                     : "This schedule did not see the call until the program reached it. Run the program with:";
        paste = "--schedule ahead";
    } else if (holdup->call->resolved - holdup->call->started < SHORT_CALL) {
        advice = "The calls end before atonce has looked ahead. They are too quick for overlapping to pay.";
    } else if (holdup->calls == 1 && trace->count > 2 && trace->runs == 1 &&
               holdup->call->queued < trace->records[1]->resolved) {
        advice = "The first call ended before atonce had loaded what it needs to look ahead. That happens once in a "
                 "process, and needs no cure.";
    } else if (trace->runs > 1) {
        advice = "The calls are in different runs. Put @opportunistic on the function that holds the loop, or start "
                 "the script with atonce run.";
    } else {
        return with_way_out(trace, holdup, cause,
                            "The call was not foreseen. If each item has a run of its own, take those away.");
    }
    return (Remedy){cause, g_strdup(advice), g_strdup(paste)};
}

static Remedy for_dependency(const Trace *trace, const Holdup *holdup, const char *cause)
{
    const char *function = holdup->call->function;
    // Where the trace has no place for the awaited result, the line that is shown is the call's own.
    const char *which = holdup->call->wait.at.file ? "this" : "an earlier";
    if (!holdup->is_doubtful)
        return (Remedy){cause,
                        g_strdup_printf("An argument of %s needs %s result. Only a call that does without it can start "
                                        "sooner.",
                                        function, which),
                        NULL};
    g_autofree char *problem =
        g_strdup_printf("Each call of %s waited in case it needs %s result, but the trace shows "
                        "no part of that in its arguments. Do not hand a result on to an item that does without it.",
                        function, which);
    return with_way_out(trace, holdup, "a possible dependency", problem);
}

static Remedy for_limit(const Trace *trace, const Holdup *holdup, const char *cause)
{
    const char *how = g_str_equal(trace->schedule, TRACE_LOOKAHEAD)
                          ? "In a .hs program the limit is fixed."
                          : "If the server takes more, raise the limit= of its annotation; or --limit and the rates, "
                            "if the catalog or the command line annotates it.";
    return (Remedy){cause, g_strdup_printf("Calls of %s stood in the queue. %s", holdup->call->function, how), NULL};
}

Remedy remedy_for_holdup(const Trace *trace, const Holdup *holdup)
{
    const char *cause = wording_cause(holdup->wait.cause);
    switch (holdup->wait.cause) {
    case WAIT_DEPENDENCY:
        return for_dependency(trace, holdup, cause);
    case WAIT_BRANCH:
        return (Remedy){cause,
                        g_strdup_printf("%s needs an earlier result, and no call starts that may not be needed. If the "
                                        "calls' arguments do not need it too, make them all first and test the results "
                                        "afterwards.",
                                        holdup->call->wait.at.file ? "This test" : "A test or a loop around this line"),
                        NULL};
    case WAIT_UNKNOWN_CODE:
        return for_unknown_code(trace, holdup, cause);
    case WAIT_EFFECT:
        return for_effect(holdup, cause);
    case WAIT_LIMIT:
        return for_limit(trace, holdup, cause);
    default:
        return for_order(trace, holdup, cause);
    }
}

Remedy remedy_for_waste(const Waste *waste)
{
    const char *function = waste->call->function;
    if (2 * waste->repeated > waste->calls)
        return (Remedy){"a change",
                        g_strdup_printf("Something that %s reads was changed after these calls had started, so they "
                                        "were made again. Pass it as an argument, or set it before the first call.",
                                        function),
                        NULL};
    return (Remedy){
        "an unforeseen turn",
        g_strdup(
            "The program never came to these calls: an exception or an exit ended the loop, or their arguments "
            "changed. Catch the exception inside the loop; or lower limit= or --limit, which bounds what is lost."),
        NULL};
}

Remedy remedy_for_slow_call(const TraceSite *call)
{
    static const char cause[] = "a slow call that is not annotated";
    if (!is_name(call->name) && line_matches(call->at, "\\bsleep\\("))
        return (Remedy){
            cause,
            g_strdup(
                "If this pause only spares a server, take it out and give --calls-per-minute. If it stands for a slow "
                "answer, move it into a function that only returns that, and put @atonce.unordered on the function."),
            NULL};
    if (!is_name(call->name))
        return (Remedy){cause,
                        g_strdup("If this line waits for an answer, move it into a function that only returns that, "
                                 "and put @atonce.unordered on the function."),
                        NULL};
    char *advice = g_strdup_printf("If it does not matter when %s runs, and it is safe on any thread, add this to the "
                                   "command:",
                                   call->name);
    return (Remedy){cause, advice, flag_for(call->name)};
}
