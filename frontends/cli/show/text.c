// An evaluation as a calculation: each term, and between two of them the reason in braces.
#include <inttypes.h>
#include <string.h>

#include "frontends/cli/show/recording.h"
#include "frontends/cli/terminal.h"
#include "rules/print.h"

#define MARGIN "       "

static void print_term_text(const char *term)
{
    Style style = STYLE_PLAIN;
    fputs(MARGIN, stdout);
    while (*term) {
        int length = (int)strcspn(term, "\n" PRINT_MARK_START PRINT_MARK_END);
        terminal_print(stdout, style, "%.*s", length, term);
        term += length;
        if (*term == '\n')
            fputs("\n" MARGIN, stdout);
        else if (*term)
            style = *term == *PRINT_MARK_START ? STYLE_STRONG : STYLE_PLAIN;
        term += *term != '\0';
    }
    putchar('\n');
}

static void print_output(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (line[1] || **line); line++)
        printf("%-*s%s\n", (int)strlen(MARGIN), "output", *line);
}

// Prints the remarks from index `next` on that come before a moment, and returns the index of the first that is left.
static guint print_remarks(const StepLog *log, guint next, guint moment)
{
    g_autoptr(GString) output = g_string_new(NULL);
    for (; next < log->remarks->len && g_array_index(log->remarks, Remark, next).before <= moment; next++) {
        const Remark *remark = &g_array_index(log->remarks, Remark, next);
        if (remark->level == 0)
            g_string_append(output, remark->text);
        else
            terminal_print(stdout, STYLE_GOOD, MARGIN "{ derived, level %" PRIu32 ": %s }\n", remark->level,
                           remark->text);
    }
    print_output(output->str);
    return next;
}

bool steps_print(const StepLog *log, const char *more, GError **error)
{
    guint remark = 0;
    for (guint i = 0; i < log->moments->len; i++) {
        const Moment *moment = &g_array_index(log->moments, Moment, i);
        remark = print_remarks(log, remark, i);
        if (moment->starts && i > 0)
            putchar('\n');
        print_term_text(moment->term);
        if (moment->move != MOVE_NONE)
            terminal_print(stdout, moment->level > 0 ? STYLE_GOOD : STYLE_FAINT,
                           "%4" PRIu64 " = { level %" PRIu32 ": %s%s }\n", moment->number, moment->level,
                           moment->move == MOVE_LIBRARY ? "the library's " : "", moment->rule);
    }
    print_remarks(log, remark, G_MAXUINT);
    const char *unit = log->steps == 1 ? "step" : "steps";
    if (log->is_cut)
        printf("Stopped after %" PRIu64 " %s; %s.\n", log->steps, unit,
               log->is_stalled ? "the library goes on at length without a step to show" : more);
    else if (!log->failure)
        printf("Done in %" PRIu64 " %s.\n", log->steps, unit);
    else
        g_propagate_error(error, g_error_copy(log->failure));
    return !log->failure;
}
