#include "frontends/cli/traces/wording.h"

#include <inttypes.h>
#include <string.h>

#include "core/source.h"
#include "frontends/cli/figures.h"
#include "strategies/trace/json.h"
#include "strategies/trace/scanner.h"

enum { EXCERPT_CHARACTERS = 100, LEAD_CHARACTERS = 30 };

char *wording_excerpt(const char *text, const char *other)
{
    size_t common = 0;
    while (other && text[common] && text[common] == other[common])
        common++;
    long agreed = other && text[common] != other[common] ? g_utf8_strlen(text, (gssize)common) : 0;
    long length = g_utf8_strlen(text, -1);
    long from = agreed > EXCERPT_CHARACTERS - LEAD_CHARACTERS ? agreed - LEAD_CHARACTERS : 0;
    long to = MIN(from + EXCERPT_CHARACTERS, length);
    g_autofree char *part = g_utf8_substring(text, from, to);
    return g_strconcat(from > 0 ? "..." : "", part, to < length ? "..." : "", NULL);
}

char *wording_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(shown, *at);
        else
            json_append_character(shown, g_utf8_get_char(at));
    }
    return g_string_free(shown, FALSE);
}

static bool append_keyword(JsonScanner *scanner, const char *name, void *text)
{
    g_string_append_printf(text, "%s%s=", ((GString *)text)->len > 0 ? ", " : "", name);
    return scanner_copy(scanner, text);
}

// Arguments as they would be written in a call; or if they have another shape, as they stand.
static char *arguments_of(const TraceRecord *call)
{
    JsonScanner scanner = {call->arguments, call->arguments + strlen(call->arguments), NULL};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    if (!scanner_accept(&scanner, "{\"args\":") || !scanner_copy(&scanner, text) || text->str[0] != '[')
        return g_strdup(call->arguments);
    g_string_erase(g_string_truncate(text, text->len - 1), 0, 1);
    if (scanner_accept(&scanner, ", \"kwargs\":"))
        scanner_object(&scanner, name, append_keyword, text);
    return g_strdup(scanner.problem || !scanner_accept(&scanner, "}") ? call->arguments : text->str);
}

static const char *outcome_of(const TraceRecord *call)
{
    return call->error ? call->error : call->result ? call->result : "";
}

char *wording_call(const TraceRecord *call, const TraceRecord *other)
{
    g_autofree char *all_arguments = arguments_of(call);
    g_autofree char *other_arguments = other ? arguments_of(other) : NULL;
    g_autofree char *arguments = wording_excerpt(all_arguments, other_arguments);
    g_autofree char *outcome = wording_excerpt(outcome_of(call), other ? outcome_of(other) : NULL);
    const char *arrow = call->error ? " raised " : call->result ? " -> " : "";
    return g_strdup_printf("%s(%s)%s%s", call->function, arguments, arrow, outcome);
}

char *wording_place(SourceLine at)
{
    if (!at.file)
        return g_strdup("an unknown line");
    g_autofree char *folder = g_get_current_dir();
    size_t length = strlen(folder);
    bool is_inside = strncmp(at.file, folder, length) == 0 && at.file[length] == '/';
    return g_strdup_printf("%s:%" PRIu32, is_inside ? at.file + length + 1 : at.file, at.line);
}

char *wording_source_line(SourceLine at)
{
    bool is_file = at.file && at.line > 0 && g_file_test(at.file, G_FILE_TEST_IS_REGULAR);
    g_autoptr(Source) source = is_file ? source_read(at.file, NULL) : NULL;
    const char *start = source ? source->text : NULL;
    for (uint32_t line = 1; start && line < at.line; line++)
        if ((start = strchr(start, '\n')))
            start++;
    if (!start)
        return NULL;
    g_autofree char *text = g_strstrip(g_strndup(start, strcspn(start, "\n")));
    g_autofree char *printable = wording_printable(text);
    return wording_excerpt(printable, NULL);
}

char *wording_time(int64_t microseconds)
{
    return figure_seconds((double)microseconds / G_USEC_PER_SEC);
}

char *wording_calls(uint64_t count)
{
    g_autofree char *figure = figure_count(count);
    return g_strconcat(figure, count == 1 ? " call" : " calls", NULL);
}

char *wording_counts(const Timing *timing)
{
    const struct {
        uint64_t count;
        const char *word;
    } others[] = {
        {timing->shared, "shared"},
        {timing->replayed, "replayed"},
        {timing->failed, "failed"},
        {timing->wasted, "wasted"},
    };
    g_autofree char *made = wording_calls(timing->made);
    GString *text = g_string_append(g_string_new(made), " made");
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *figure = figure_count(others[i].count);
        if (others[i].count > 0)
            g_string_append_printf(text, ", %s %s", figure, others[i].word);
    }
    return g_string_free(text, FALSE);
}

const char *wording_cause(WaitCause cause)
{
    static const char *const causes[WAIT_COUNT] = {
        [WAIT_NONE] = "program order",         [WAIT_DEPENDENCY] = "a true dependency",
        [WAIT_BRANCH] = "an undecided branch", [WAIT_UNKNOWN_CODE] = "unknown code",
        [WAIT_EFFECT] = "an effect",           [WAIT_LIMIT] = "a limit",
    };
    return causes[cause];
}
