#include "frontends/cli/repl/prompt.h"

#include <editline/readline.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "frontends/cli/interrupt.h"

enum { HISTORY_LINES = 1000 };

static struct {
    bool edits;
    char *history;
    Completer *completer;
    void *data;
    char **candidates;
} prompt;

// libedit asks for one match after another, starting with `state` 0, and frees each.
static char *next_match(const char *start, int state)
{
    static size_t next;
    for (next = state == 0 ? 0 : next; prompt.candidates[next]; next++) {
        if (g_str_has_prefix(prompt.candidates[next], start))
            return strdup(prompt.candidates[next++]);
    }
    return NULL;
}

static char **complete(const char *start, int from, int to)
{
    (void)from;
    (void)to;
    g_autofree char *before = g_strndup(rl_line_buffer, MAX(rl_point - (int)strlen(start), 0));
    if (!*start && !before[strspn(before, " \t")]) { // pasted source may be indented with tabs
        rl_insert_text("\t");
        rl_attempted_completion_over = true;
        return NULL;
    }
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    prompt.completer(prompt.data, before, words);
    g_strfreev(prompt.candidates);
    prompt.candidates = g_strv_builder_end(words);
    rl_attempted_completion_over = prompt.candidates[0] != NULL;
    return rl_completion_matches(start, next_match);
}

// libedit takes a wide character from this, or EOF.
static int read_key(FILE *stream G_GNUC_UNUSED)
{
    mbstate_t state = {0};
    wchar_t key = 0;
    for (char byte; interrupt_wait_for_input(NULL) && read(STDIN_FILENO, &byte, 1) == 1;) {
        size_t length = mbrtowc(&key, &byte, 1, &state);
        if (length <= 1)
            return key;
        if (length == (size_t)-1)
            state = (mbstate_t){0};
    }
    return EOF;
}

static char *history_path(void)
{
    const char *state = g_getenv("XDG_STATE_HOME");
    g_autofree char *folder = state && *state ? g_build_filename(state, "atonce", NULL)
                                              : g_build_filename(g_get_home_dir(), ".local", "state", "atonce", NULL);
    g_mkdir_with_parents(folder, 0700);
    return g_build_filename(folder, "history", NULL);
}

void prompt_open(Completer *completer, void *data)
{
    prompt.edits = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    if (!prompt.edits) {
        setvbuf(stdin, NULL, _IONBF, 0); // what follows a line may be the program's input
        return;
    }
    prompt.completer = completer;
    prompt.data = data;
    prompt.history = history_path();
    if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1) // sources are UTF-8 whatever the locale
        setlocale(LC_CTYPE, "C.UTF-8");
    rl_getc_function = read_key;
    rl_readline_name = "atonce";
    rl_basic_word_break_characters = " \t()[],;`$\\+*<>=&|\"";
    rl_attempted_completion_function = complete;
    using_history();
    stifle_history(HISTORY_LINES);
    read_history(prompt.history);
}

void prompt_close(void)
{
    g_clear_pointer(&prompt.history, g_free);
    g_clear_pointer(&prompt.candidates, g_strfreev);
}

static char *read_plainly(void)
{
    g_autofree char *line = NULL;
    size_t capacity = 0;
    return interrupt_check(NULL) && getline(&line, &capacity, stdin) >= 0 ? g_steal_pointer(&line) : NULL;
}

// NULL at the end of the input, or after Ctrl-C.
static char *read_line(const char *label)
{
    fflush(stdout);
    if (!prompt.edits)
        return read_plainly();

    interrupt_forget();
    interrupt_catch();
    char *line = readline(label);
    if (!line) {
        putchar('\n');
    } else if (*line) {
        add_history(line);
        write_history(prompt.history);
    }
    return line;
}

char *prompt_read(const char *label)
{
    char *line = read_line(label);
    return !line && prompt.edits && !interrupt_check(NULL) ? g_strdup("") : line;
}

char *prompt_read_block(const char *label, const char *closer)
{
    g_autoptr(GString) block = g_string_new(NULL);
    for (;;) {
        g_autofree char *line = read_line(label);
        if (!line)
            return NULL;
        if (strcmp(g_strchomp(line) + strspn(line, " \t"), closer) == 0)
            return g_strdup(block->str);
        g_string_append_printf(block, "%s\n", line);
    }
}
