// The command `atonce`: finds the subcommand, runs it, and turns how it ended into a message and an exit status.
#include <gmp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "frontends/cli/completion.h"
#include "frontends/cli/help.h"
#include "frontends/cli/terminal.h"
#include "rules/store/address.h"

// GLib's allocators and the heap end the process with a fatal message when the system has no more to give.
static void report_exhaustion(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if ((level & G_LOG_LEVEL_ERROR) && (strstr(message, "failed to allocate") || strstr(message, "out of memory"))) {
        fflush(stdout);
        fputs(MESSAGE_PREFIX " out of memory\n", stderr);
        _exit(STATUS_LIMIT);
    }
    g_log_default_handler(domain, level, message, data);
}

// Replaces GMP's allocator, which aborts without a useful message when memory runs out.
static void *reallocate_limbs(void *block, size_t old_bytes, size_t bytes)
{
    (void)old_bytes;
    return g_realloc(block, bytes);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool run_subcommand(const char *name, char **words, GError **error)
{
    const Command *command = command_find(name, error);
    if (!command)
        return false;
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        if (asks_for_help(*word)) {
            help_command(command);
            return true;
        }
    }
    g_autoptr(Options) options = command_parse(command, words, error);
    return options && command->run(options, error);
}

static bool dispatch(char **words, GError **error)
{
    if (!words[0]) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "a command is needed, as in 'atonce run FILE'\n'atonce --help' lists the commands.");
        return false;
    }
    bool help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && words[1] && !asks_for_help(words[1]) && strcmp(words[1], "help") != 0)
        return run_subcommand(words[1], (char *[]){"--help", NULL}, error);

    if (help)
        help_overview();
    else if (g_strv_contains((const char *[]){"--version", "-V", "version", NULL}, words[0]))
        puts("atonce " ATONCE_VERSION);
    else if (strcmp(words[0], "--manual-page") == 0)
        help_manual_page();
    else if (strcmp(words[0], "--bash-completion") == 0)
        completion_print();
    else
        return run_subcommand(words[0], words + 1, error);
    return true;
}

// A message may quote any word of the command line, and a store's URL may have been put in the wrong place.
static void conceal_passwords(GError *error, char **words)
{
    GString *message = g_string_new(error->message);
    for (; *words; words++)
        address_conceal(message, *words);
    g_free(error->message);
    error->message = g_string_free(message, false);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    g_log_set_default_handler(report_exhaustion, NULL);
    mp_set_memory_functions(g_malloc, reallocate_limbs, NULL);

    GError *error = NULL;
    bool done = dispatch(argv + MIN(argc, 1), &error);
    if (error)
        conceal_passwords(error, argv);
    terminal_exit(done, error);
}
