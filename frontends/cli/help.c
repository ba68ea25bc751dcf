#include "frontends/cli/help.h"

#include <string.h>

#include "frontends/cli/terminal.h"

#define SUMMARY "do each computation once, and independent external calls at once"

enum { HELP_COLUMN = 24 };

typedef struct {
    const char *term, *meaning;
} HelpEntry;

static const HelpEntry statuses[] = {
    {"0", "Done"},
    {"1", "The program failed, or traces differ"},
    {"2", "Wrong usage, or an error in the source"},
    {"3", "A limit was reached"},
    {0},
};

static const HelpEntry variables[] = {
    {"ATONCE_PYTHON", "The interpreter for .py programs"},
    {"ATONCE_DISABLE", "If 1, Python runs in order"},
    {"OPENAI_BASE_URL", "The server for model calls"},
    {"OPENAI_API_KEY", "The key for it"},
    {"OPENAI_MODEL", "The chat model for a call that names none"},
    {"NO_COLOR", "If set, nothing is coloured"},
    {0},
};

static const HelpEntry strategies[] = {
#define X(name, text, summary) {text, summary},
    STRATEGIES(X)
#undef X
        {0},
};

// A way to write help: for a terminal or for the manual page. Both get the same text.
typedef struct {
    void (*heading)(const char *title);
    void (*paragraphs)(const char *text);
    void (*definition)(const char *term, const char *meaning);
    void (*code)(const char *lines);
} Page;

static void plain_heading(const char *title)
{
    terminal_print(stdout, STYLE_STRONG, "\n%s:\n", title);
}

static void plain_paragraphs(const char *text)
{
    printf("\n%s\n", text);
}

static void plain_definition(const char *term, const char *meaning)
{
    if (strlen(term) < HELP_COLUMN - 3)
        printf("  %-*s%s\n", HELP_COLUMN - 2, term, meaning);
    else
        printf("  %s\n%*s%s\n", term, HELP_COLUMN, "", meaning);
}

static void plain_code(const char *lines)
{
    g_auto(GStrv) each = g_strsplit(lines, "\n", -1);
    for (char **line = each; *line; line++)
        printf("  %s\n", *line);
}

static const Page plain_page = {plain_heading, plain_paragraphs, plain_definition, plain_code};

// Prints `request`, then `text` on lines that roff takes literally.
static void roff(const char *request, const char *text)
{
    printf("%s\\&", request);
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\n' ? "\n\\&"
                                             : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void roff_heading(const char *title)
{
    roff(".PP\n.I\n", title);
}

static void roff_paragraphs(const char *text)
{
    g_auto(GStrv) each = g_strsplit(text, "\n\n", -1);
    for (char **paragraph = each; *paragraph; paragraph++)
        roff(".PP\n", *paragraph);
}

static void roff_definition(const char *term, const char *meaning)
{
    roff(".TP\n.B\n", term);
    roff("", meaning);
}

static void roff_code(const char *lines)
{
    roff(".IP\n.nf\n", lines);
    puts(".fi");
}

static const Page roff_page = {roff_heading, roff_paragraphs, roff_definition, roff_code};

static void define_all(const Page *page, const HelpEntry *definitions)
{
    for (; definitions->term; definitions++)
        page->definition(definitions->term, definitions->meaning);
}

static void define_options(const Page *page, const GArray *entries)
{
    for (unsigned i = 0; i < entries->len; i++) {
        const GOptionEntry *entry = &g_array_index(entries, GOptionEntry, i);
        g_autoptr(GString) term = g_string_new(NULL);
        if (entry->short_name)
            g_string_append_printf(term, "-%c, ", entry->short_name);
        g_string_append_printf(term, "--%s", entry->long_name);
        if (entry->arg_description)
            g_string_append_printf(term, " %s", entry->arg_description);
        page->definition(term->str, entry->description);
    }
}

static void describe_command(const Page *page, const Command *command)
{
    g_autofree char *summary = g_strconcat(command->summary, ".", NULL);
    page->paragraphs(summary);
    if (command->details)
        page->paragraphs(command->details);
    g_autoptr(GArray) entries = command_entries(command);
    if (entries->len > 0) {
        page->heading("Options");
        define_options(page, entries);
    }
    page->heading(strchr(command->examples, '\n') ? "Examples" : "Example");
    page->code(command->examples);
}

void help_overview(void)
{
    puts("Usage: atonce COMMAND [OPTIONS] FILE\n\natonce: " SUMMARY ".");
    plain_heading("Commands");
    for (const Command *const *command = command_table; *command; command++)
        plain_definition((*command)->name, (*command)->summary);
    plain_heading("Strategies");
    define_all(&plain_page, strategies);
    plain_heading("Exit status");
    define_all(&plain_page, statuses);
    plain_heading("Examples");
    plain_code(run_command.examples);
    plain_paragraphs("'atonce COMMAND --help' gives a command's options; 'atonce --version' the version.");
}

void help_command(const Command *command)
{
    printf("Usage: atonce %s [OPTIONS] %s\n", command->name, command->operands);
    describe_command(&plain_page, command);
}

void help_manual_page(void)
{
    puts(".TH ATONCE 1 \"\" \"atonce " ATONCE_VERSION "\"\n.nh\n.ad l\n.SH NAME\natonce \\- " SUMMARY);
    roff(".SH SYNOPSIS\n", "atonce COMMAND [OPTIONS] FILE");
    puts(".SH COMMANDS");
    for (const Command *const *command = command_table; *command; command++) {
        g_autofree char *usage = g_strdup_printf("atonce %s %s", (*command)->name, (*command)->operands);
        roff(".SS\n", usage);
        describe_command(&roff_page, *command);
    }
    puts(".SH STRATEGIES");
    define_all(&roff_page, strategies);
    puts(".SH EXIT STATUS");
    define_all(&roff_page, statuses);
    roff_paragraphs("A Python program's own status passes through.");
    puts(".SH ENVIRONMENT");
    define_all(&roff_page, variables);
}
