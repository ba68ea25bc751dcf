#include "frontends/cli/command.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/spelling.h"
#include "frontends/cli/input.h"

const Command *const command_table[] = {
#define X(name) &name##_command,
    COMMANDS(X)
#undef X
        NULL,
};

bool command_refuse(const char *message, GError **error)
{
    g_set_error_literal(error, ATONCE_ERROR, ERROR_USAGE, message);
    return false;
}

const Command *command_find(const char *name, GError **error)
{
    Spelling spelling = {.wanted = name};
    for (const Command *const *command = command_table; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        spelling_offer(&spelling, (*command)->name);
    }
    g_autofree char *hint = g_file_test(name, G_FILE_TEST_IS_REGULAR)
                                ? g_strdup_printf("; did you mean 'atonce run %s'?", name)
                                : spelling_hint(&spelling);
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "there is no command '%s'%s\n'atonce --help' lists the commands.",
                name, hint);
    return NULL;
}

static gboolean take_option(const char *written, const char *text, void *options, GError **error)
{
    return options_set(options, written + strspn(written, "-"), text, error);
}

static bool has_own(const Command *command, const char *name)
{
    for (const GOptionEntry *entry = command->entries; entry && entry->long_name; entry++) {
        if (strcmp(entry->long_name, name) == 0)
            return true;
    }
    return false;
}

GArray *command_entries(const Command *command)
{
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (const GOptionEntry *entry = command->entries; entry && entry->long_name; entry++)
        g_array_append_val(entries, *entry);
    for (const Option *option = option_table; option->name; option++) {
        GOptionEntry entry = {
            .long_name = option->name,
            .short_name = option->letter,
            .flags = option->kind == TAKES_NOTHING ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME,
            .arg = G_OPTION_ARG_CALLBACK,
            .arg_data = (void *)take_option,
            .description = option->help,
            .arg_description = option->placeholder,
        };
        if ((option->group & command->groups) && !has_own(command, option->name))
            g_array_append_val(entries, entry);
    }
    return entries;
}

// Removes from `words` the options that the command knows, and leaves the others there.
static bool take_options(const GArray *entries, char ***words, Options *options, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    GOptionGroup *group = g_option_group_new("", "", "", options, NULL);
    g_option_group_add_entries(group, (const GOptionEntry *)entries->data);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);

    g_autoptr(GError) failure = NULL;
    if (g_option_context_parse_strv(context, words, &failure))
        return true;
    failure->message[0] = g_ascii_tolower(failure->message[0]);
    g_set_error_literal(error, ATONCE_ERROR, ERROR_USAGE, failure->message);
    return false;
}

static bool refuse_option(const Command *command, const GArray *entries, const char *word, GError **error)
{
    g_autofree char *written = g_strndup(word, strcspn(word, "="));
    Spelling spelling = {.wanted = written + strspn(written, "-")};
    for (unsigned i = 0; i < entries->len; i++)
        spelling_offer(&spelling, g_array_index(entries, GOptionEntry, i).long_name);
    g_autofree char *hint = spelling.best ? g_strdup_printf("; did you mean --%s?", spelling.best) : g_strdup("");
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s has no option %s%s", command->name, written, hint);
    return false;
}

static bool check_operands(const Command *command, const Options *options, GError **error)
{
    unsigned count = g_strv_length(options->operands);
    bool takes_arguments = command->groups & OPTIONS_ARGUMENTS;
    bool needs_no_file = command->most == 1 && options->expression;
    if (count < command->fewest && !needs_no_file) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s needs %s", command->name, command->operands);
    } else if (count > command->most) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "'%s' is one operand too many%s",
                    options->operands[command->most], takes_arguments ? "; a program's arguments go after --" : "");
    } else if (options->arguments[0] && !takes_arguments) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s takes nothing after --", command->name);
    } else if (options->resume && !options->store) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--resume needs the --store to resume from");
    } else if (g_strcmp0(options->trace, "-") == 0) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--trace needs a file: the standard streams are the program's");
    } else {
        return true;
    }
    return false;
}

static bool is_regular_file(const char *path, const struct stat *file)
{
    struct stat found;
    return S_ISREG(file->st_mode) && stat(path, &found) == 0 && found.st_dev == file->st_dev &&
           found.st_ino == file->st_ino;
}

// Whether writing to `path` would destroy `other`, which may be NULL. Neither need exist yet.
static bool overwrites(const char *path, const char *other)
{
    struct stat file;
    if (!other)
        return false;
    if (stat(path, &file) == 0)
        return is_regular_file(other, &file);
    g_autofree char *full = g_canonicalize_filename(path, NULL);
    g_autofree char *other_full = g_canonicalize_filename(other, NULL);
    return strcmp(full, other_full) == 0;
}

static bool overwrites_input(const Command *command, const Options *options, const char *path)
{
    unsigned files = command->has_words ? 1 : command->most;
    for (unsigned i = 0; i < files && options->operands[i]; i++) {
        if (overwrites(path, options->operands[i]))
            return true;
    }
    for (char **argument = options->arguments; *argument; argument++) {
        if (g_file_test(*argument, G_FILE_TEST_EXISTS) && overwrites(path, *argument))
            return true;
    }
    struct stat standard_input;
    return fstat(STDIN_FILENO, &standard_input) == 0 && is_regular_file(path, &standard_input);
}

// Which files a program imports or includes is known only once it runs. So a source file is written over only by a
// command that makes one.
static bool overwrites_source(const char *path)
{
    return (language_of_path(path) || input_has_extension(path, ".py")) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

// Returns why `path` must not be written, or NULL if it may be.
static const char *objection_to(const Command *command, const Options *options, const char *path)
{
    bool is_record = path == options->stats || path == options->trace || path == options->store;
    if (overwrites_input(command, options, path))
        return "it is the input";
    if ((is_record || !command->writes_programs) && overwrites_source(path))
        return "it is a source file";
    // A store that cannot be written can still be read, so that is no reason to refuse it.
    if (path == options->store)
        return NULL;
    if (overwrites(path, options->store))
        return "it is the store";
    if (path != options->trace && overwrites(path, options->trace))
        return "it is the trace";
    if (!is_record && overwrites(path, options->stats))
        return "it is the file for --stats";
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strerror(EISDIR);
    g_autofree char *folder = g_path_get_dirname(path);
    return access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0 ? NULL : g_strerror(errno);
}

bool command_check_destination(const Command *command, const Options *options, const char *path, GError **error)
{
    const char *reason = path && strcmp(path, "-") != 0 ? objection_to(command, options, path) : NULL;
    if (reason)
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot write %s: %s", path, reason);
    return !reason;
}

static void replace_list(char ***list, char **items)
{
    g_strfreev(*list);
    *list = g_strdupv(items);
}

static bool parse(const Command *command, char **words, Options *options, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, command->name);
    for (; *words && strcmp(*words, "--") != 0; words++)
        g_strv_builder_add(builder, *words);
    if (*words)
        replace_list(&options->arguments, words + 1);

    g_auto(GStrv) rest = g_strv_builder_end(builder);
    g_autoptr(GArray) entries = command_entries(command);
    if (!take_options(entries, &rest, options, error))
        return false;
    for (char **word = rest + 1; *word; word++) {
        if ((*word)[0] == '-' && (*word)[1])
            return refuse_option(command, entries, *word, error);
    }
    replace_list(&options->operands, rest + 1);
    return check_operands(command, options, error);
}

Options *command_parse(const Command *command, char **words, GError **error)
{
    g_autoptr(Options) options = options_new();
    g_autoptr(GError) failure = NULL;
    if (!parse(command, words, options, &failure)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s\n'atonce %s --help' lists what it takes.", failure->message,
                    command->name);
        return NULL;
    }
    bool writable = command_check_destination(command, options, options->stats, error) &&
                    command_check_destination(command, options, options->trace, error) &&
                    command_check_destination(command, options, options->store, error);
    return writable ? g_steal_pointer(&options) : NULL;
}
