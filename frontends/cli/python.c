#include "frontends/cli/python.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "frontends/cli/python_places.h" // made by the build

static char *command_folder(void)
{
    g_autofree char *command = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(command ? command : ".");
}

// Finds the interpreter: the one that the user named, else the active virtual environment's, else that of the
// environment which holds the command.
static char *find_interpreter(const char *folder)
{
    const char *asked = g_getenv("ATONCE_PYTHON");
    if (asked && *asked)
        return g_strdup(asked);

    const char *active = g_getenv("VIRTUAL_ENV");
    g_autofree char *of_active = active && *active ? g_build_filename(active, "bin", "python3", NULL) : NULL;
    if (of_active && g_file_test(of_active, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer(&of_active);

    g_autofree char *marker = g_build_filename(folder, "..", "pyvenv.cfg", NULL);
    return g_file_test(marker, G_FILE_TEST_EXISTS) ? g_build_filename(folder, "python3", NULL) : g_strdup("python3");
}

// The launcher of the package that was built with this command: in a build tree, or under the same prefix.
static char *find_launcher(const char *folder)
{
    static const char *const places[] = {
        "python",
        "../lib/python" PYTHON_VERSION "/site-packages",
        "../lib/python" PYTHON_VERSION "/dist-packages",
        "../lib64/python" PYTHON_VERSION "/site-packages",
        "../lib/python3/dist-packages",
        PYTHON_PACKAGES,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *packages = g_canonicalize_filename(places[i], folder);
        g_autofree char *launcher = g_build_filename(packages, "atonce", "_launch.py", NULL);
        if (g_file_test(launcher, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&launcher);
    }
    return NULL;
}

static void add_setting(GStrvBuilder *words, const char *name, const char *text)
{
    g_autofree char *word = g_strconcat(name, "=", text, NULL);
    g_strv_builder_add(words, word);
}

static void add_list(GStrvBuilder *words, const char *name, char *const *items)
{
    for (; *items; items++)
        add_setting(words, name, *items);
}

static void add_option(GStrvBuilder *words, const Option *option, const void *field)
{
    char number[sizeof "18446744073709551615"];
    switch (option->kind) {
    case TAKES_NOTHING:
        add_setting(words, option->name, "1");
        break;
    case TAKES_LIST:
        add_list(words, option->name, *(char **const *)field);
        break;
    case TAKES_COUNT:
    case TAKES_SIZE:
        g_snprintf(number, sizeof number, "%" PRIu64, *(const uint64_t *)field);
        add_setting(words, option->name, number);
        break;
    case TAKES_STRATEGY:
        add_setting(words, option->name, strategy_name(*(const StrategyKind *)field));
        break;
    default:
        add_setting(words, option->name, *(char *const *)field);
    }
}

static char **interpreter_words(const char *command, const Options *options, const char *const *extra)
{
    g_autofree char *folder = command_folder();
    g_autofree char *interpreter = find_interpreter(folder);
    g_autofree char *launcher = find_launcher(folder);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, interpreter);
    g_strv_builder_add(words, launcher ? launcher : "-matonce._launch");
    g_strv_builder_add(words, command);
    g_strv_builder_add(words, options->operands[0]);
    for (const Option *option = option_table; option->name; option++) {
        if (option->group != OPTIONS_LANGUAGE && options_given(options, option->name))
            add_option(words, option, options_field(options, option));
    }
    for (; extra && *extra; extra += 2)
        add_setting(words, extra[0], extra[1]);
    g_strv_builder_add(words, "--");
    for (char **argument = options->arguments; *argument; argument++)
        g_strv_builder_add(words, *argument);
    return g_strv_builder_end(words);
}

bool python_exec(const char *command, const Options *options, const char *const *extra, GError **error)
{
    g_auto(GStrv) words = interpreter_words(command, options, extra);
    fflush(stdout);
    execvp(words[0], words);
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot start %s: %s; set ATONCE_PYTHON to the interpreter to use",
                words[0], g_strerror(errno));
    return false;
}

const char *python_schedule(const Options *options, const char *strategy)
{
    if (options->schedule)
        return options->schedule;
    strategy = strategy                             ? strategy
               : options_given(options, "strategy") ? strategy_name(options->strategy.kind)
                                                    : "auto";
    bool has_positions = false;
    for (const char *const *item = options->strategy.share; item && *item; item++)
        has_positions |= strchr(*item, ':') != NULL;
    return g_str_equal(strategy, "memo") || (g_str_equal(strategy, "auto") && !has_positions) ? "ahead" : "dataflow";
}
