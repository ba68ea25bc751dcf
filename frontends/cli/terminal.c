#include "frontends/cli/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "frontends/language.h"

static GQuark closed_pipe_quark(void)
{
    return g_quark_from_static_string("atonce-closed-pipe");
}

bool terminal_is(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static bool wants_colour(FILE *stream)
{
    const char *refusal = g_getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is(stream);
}

void terminal_print(FILE *stream, Style style, const char *format, ...)
{
    static const char *const escapes[] = {
        [STYLE_STRONG] = "\033[1m", [STYLE_FAINT] = "\033[2m", [STYLE_GOOD] = "\033[32m", [STYLE_BAD] = "\033[1;31m"};
    bool styled = style != STYLE_PLAIN && wants_colour(stream);
    if (styled)
        fputs(escapes[style], stream);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    if (styled)
        fputs("\033[0m", stream);
}

// The length of the "file:line:" or "file:line:column:" that `message` starts with, or 0.
static size_t place_length(const char *message)
{
    const char *end = strstr(message, ": ");
    if (!end || memchr(message, '\n', end - message))
        return 0;
    const char *number = end;
    while (number > message && g_ascii_isdigit(number[-1]))
        number--;
    return number < end && number > message && number[-1] == ':' ? end + 1 - message : 0;
}

void terminal_report(const GError *error)
{
    if (error->domain == closed_pipe_quark() || error->domain == EXIT_ERROR)
        return;
    fflush(stdout);
    size_t length = place_length(error->message);
    if (length > 0) {
        terminal_print(stderr, STYLE_BAD, "%.*s", (int)length, error->message);
        fprintf(stderr, "%s\n", error->message + length);
    } else {
        terminal_print(stderr, STYLE_BAD, MESSAGE_PREFIX);
        fprintf(stderr, " %s\n", error->message);
    }
}

static int status_of(const GError *error)
{
    if (error && error->domain == EXIT_ERROR)
        return error->code;
    if (!error || error->domain != ATONCE_ERROR)
        return error && error->domain == closed_pipe_quark() ? STATUS_DONE : STATUS_FAILED;
    switch (error->code) {
    case ERROR_SOURCE:
    case ERROR_USAGE:
        return STATUS_USAGE;
    case ERROR_LIMIT:
        return STATUS_LIMIT;
    case ERROR_INTERRUPTED:
        return STATUS_INTERRUPTED;
    default:
        return STATUS_FAILED;
    }
}

void terminal_exit(bool done, GError *error)
{
    fflush(stdout);
    int status = done && terminal_check_output(&error) ? STATUS_DONE : status_of(error);
    if (error)
        terminal_report(error);
    if (g_error_matches(error, ATONCE_ERROR, ERROR_INTERRUPTED)) {
        // The process ends by the signal itself, because only then does a shell stop its own script too.
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    exit(status);
}

bool terminal_check_output(GError **error)
{
    static int cause; // the errno of the first failed write, which later calls may have changed
    if (!ferror(stdout))
        return true;
    cause = cause ? cause : errno;
    g_set_error(error, cause == EPIPE ? closed_pipe_quark() : ATONCE_ERROR, ERROR_SYSTEM, "cannot write the output: %s",
                g_strerror(cause));
    return false;
}

bool terminal_write_file(const char *path, FILE *dash, const char *text, GError **error)
{
    if (strcmp(path, "-") == 0) {
        fflush(stdout);
        fputs(text, dash);
        return true;
    }
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) != EOF;
    if (file && fclose(file) == 0 && written)
        return true;
    g_set_error(error, ATONCE_ERROR, file ? ERROR_SYSTEM : ERROR_USAGE, "cannot write %s: %s", path, g_strerror(errno));
    return false;
}

void terminal_print_wrapped(const char *text)
{
    enum { WIDTH = 96 };
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t column = 0;
    for (char **word = words; *word; word++) {
        if (column > 0 && column + 1 + strlen(*word) > WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%s%s", column == 0 ? "    " : " ", *word);
    }
    putchar('\n');
}
