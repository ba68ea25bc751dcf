#include "frontends/cli/explain/advice.h"

#include "frontends/cli/figures.h"
#include "frontends/cli/terminal.h"
#include "frontends/cli/traces/wording.h"

static const struct {
    const char *summary;
    bool has_cure;
} causes[] = {
    [CAUSE_NONE] = {"", false},
    [CAUSE_CONSTANT] = {"it has no arguments, and is computed once", false},
    [CAUSE_EXTERNAL_CALL] = {"it may make an external call", false},
    [CAUSE_GIVEN_FUNCTION] = {"it applies a function that it is given", false},
    [CAUSE_UNOBSERVED] = {"its calls come too late to be counted", false},
    [CAUSE_NO_REPEATS] = {"its calls do not repeat", false},
    [CAUSE_ONE_DIFFERS] = {"its calls differ in one argument", false},
    [CAUSE_ACCUMULATOR] = {"an accumulator tells its calls apart", true},
    [CAUSE_STRATEGY] = {"the strategy misses its repeats", false},
    [CAUSE_REBUILT_ARRAY] = {"an array is built again for each call", true},
    [CAUSE_LAZY_FIELDS] = {"an argument has lazy fields", true},
    [CAUSE_REBUILT] = {"an argument is built again, lazily", true},
    [CAUSE_TOO_CHEAP] = {"a call costs less than a look-up", false},
    [CAUSE_DID_NOT_PAY] = {"its rules would not pay", false},
};

bool advice_has_cure(Cause cause)
{
    return causes[cause].has_cure;
}

char *advice_place(Span at)
{
    return wording_place((SourceLine){at.source ? at.source->name : NULL, at.line});
}

static bool is_shared_in_part(const ProfileRow *row, Cause cause)
{
    return causes[cause].has_cure && row->shared.saved >= (double)row->steps;
}

char *advice_summary(const ProfileRow *row, Diagnosis diagnosis)
{
    if (diagnosis.cause != CAUSE_NONE)
        return g_strconcat(
            is_shared_in_part(row, diagnosis.cause) ? "in part: " : "no: ", causes[diagnosis.cause].summary, NULL);
    g_autofree char *hits = wording_calls(row->shared.hits);
    return g_strdup_printf("yes: rules answered %s", hits);
}

static char *argument_text(const Function *function, uint32_t position)
{
    const char *name = function->parameters[position]->name;
    if (position < function->captured)
        return name ? g_strdup_printf("the variable '%s'", name) : g_strdup("a variable from outside it");
    uint32_t own = position - function->captured + 1;
    return name ? g_strdup_printf("argument %u ('%s')", own, name) : g_strdup_printf("argument %u", own);
}

static void print_line(Span at)
{
    g_autofree char *line = at.source ? wording_source_line((SourceLine){at.source->name, at.line}) : NULL;
    if (line)
        terminal_print(stdout, STYLE_FAINT, "    | %s\n", line);
}

static void append_fields(GString *text, const ArgumentCount *argument)
{
    uint64_t fields = argument->lazy_fields;
    g_string_append(text, fields & (fields - 1) ? "fields" : "field");
    const char *separator = " ";
    for (uint32_t i = 0; i < MOST_LAZY_FIELDS; i++) {
        if (fields >> i & 1) {
            g_string_append_printf(text, "%s%u", separator, i + 1);
            separator = ", ";
        }
    }
    g_autofree char *place = advice_place(argument->lazy_constructor->span);
    g_string_append_printf(text, " of '%s' at %s", argument->lazy_constructor->name, place);
}

// Appends the cure for a cause that concerns one argument.
static void append_argument_cure(GString *text, Cause cause, const char *name, const ArgumentCount *argument)
{
    g_autofree char *without = figure_count(argument->calls_without);
    switch (cause) {
    case CAUSE_ACCUMULATOR:
        g_string_append_printf(
            text,
            "Without %s, which only gathers the result, there would be %s. Take that argument "
            "out: have a call return its own part of the result, and combine the parts after the call.",
            name, without);
        break;
    case CAUSE_ONE_DIFFERS:
        g_string_append_printf(text,
                               "Without %s there would be %s. If the result depends on only a part of that "
                               "argument, pass that part alone.",
                               name, without);
        break;
    case CAUSE_REBUILT_ARRAY:
        g_string_append_printf(text,
                               "But %s holds an array that is built again for equal calls, and an array equals only "
                               "itself. Build it once and pass that one, or pass a list in its place.",
                               name);
        break;
    case CAUSE_LAZY_FIELDS:
        g_string_append_printf(text, "There are thunks in %s when it arrives, and a thunk equals only itself. Make ",
                               name);
        append_fields(text, argument);
        g_string_append(
            text,
            " strict, with a ! before each type. If the value is infinite, pass what it is built from in its place.");
        break;
    default:
        g_string_append_printf(
            text,
            "But %s is built again for equal calls, and is not evaluated in full: it may be "
            "infinite or long, or hold a part that fails. Such a value equals only itself. Pass what it "
            "is built from, such as a number, and build it inside the function.",
            name);
    }
}

static void append_cure(GString *text, const ProfileRow *row, const CallCount *count, Diagnosis diagnosis)
{
    const Function *function = row->function;
    switch (diagnosis.cause) {
    case CAUSE_NONE:
    case CAUSE_CONSTANT:
        break;
    case CAUSE_EXTERNAL_CALL:
        g_string_append(text, "Equal external calls must all be made. Move the work that repeats into a function that "
                              "makes none, and give that the answers as arguments.");
        break;
    case CAUSE_GIVEN_FUNCTION:
        g_string_append(text,
                        "In a program with external calls, that function might make one, and equal calls must all "
                        "be made. Call the function by its name, here and in what this one calls: use recursion or a "
                        "list comprehension in place of 'map' or 'foldr'.");
        break;
    case CAUSE_UNOBSERVED:
        g_string_append(text, "Explain a smaller input, or a call of it alone, with -e.");
        break;
    case CAUSE_NO_REPEATS:
        g_string_append(
            text,
            "There is too little for rules to answer. Share a function that calls it, or find a better algorithm.");
        break;
    case CAUSE_STRATEGY:
        g_string_append(text, "Run it with -s auto and no --share; 'atonce tune' searches for other flags.");
        break;
    case CAUSE_TOO_CHEAP:
        g_string_append(text, "Each call takes only a few steps. Share a function that calls it.");
        break;
    case CAUSE_DID_NOT_PAY:
        g_string_append_printf(text,
                               "Rules for its calls would cost about as much as they save, or fill the memory. To "
                               "share it all the same, run it with -s memo --share %s.",
                               function->name);
        break;
    default: {
        g_autofree char *name = argument_text(function, diagnosis.argument);
        append_argument_cure(text, diagnosis.cause, name, &count->arguments[diagnosis.argument]);
    }
    }
}

void advice_print(const ProfileRow *row, const CallCount *count, Diagnosis diagnosis)
{
    bool in_library = row->library && row->in_library > row->steps / 2;
    if (diagnosis.cause == CAUSE_NONE && !in_library)
        return;
    g_autofree char *place = advice_place(row->function->span);
    g_autofree char *name = function_describe(row->function);
    terminal_print(stdout, STYLE_STRONG, "\n%s: %s", place, name);
    if (diagnosis.cause == CAUSE_NONE)
        puts(" is shared");
    else
        printf(" is %s: %s\n", is_shared_in_part(row, diagnosis.cause) ? "shared only in part" : "not shared",
               causes[diagnosis.cause].summary);
    print_line(row->function->span);

    g_autoptr(GString) text = g_string_new(NULL);
    if (count->calls > 1 && diagnosis.cause != CAUSE_NONE) {
        g_autofree char *calls = wording_calls(count->calls);
        g_autofree char *distinct = figure_count(count->distinct);
        g_string_printf(text, "Among its first %s under lazy evaluation, %s %s distinct. ", calls, distinct,
                        count->distinct == 1 ? "is" : "are");
    }
    append_cure(text, row, count, diagnosis);
    if (text->len > 0)
        terminal_print_wrapped(text->str);
    if (diagnosis.cause == CAUSE_LAZY_FIELDS)
        print_line(count->arguments[diagnosis.argument].lazy_constructor->span);
    if (in_library) {
        g_string_printf(
            text,
            "%.0f%% of its steps are in calls of the prelude's '%s', which is never shared. If those repeat, "
            "make them through a function of your own, or name the result once.",
            100 * (double)row->in_library / (double)row->steps, row->library->name);
        terminal_print_wrapped(text->str);
    }
}
