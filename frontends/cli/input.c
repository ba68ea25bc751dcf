#include "frontends/cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/spelling.h"
#include "frontends/haskell/haskell.h"
#include "rules/lower.h"

enum { GUESS_BYTES = 1 << 16 };

bool input_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

bool input_names_trace(const char *path)
{
    return input_has_extension(path, ".jsonl") || input_has_extension(path, ".json");
}

static const char *language_by_extension(const char *path)
{
    const Language *language = language_of_path(path);
    if (language)
        return language->extension + 1;
    return input_has_extension(path, ".py") ? "py" : NULL;
}

static bool has_line(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

// REC has its header, and Prolog and Python a first line or a statement that Haskell cannot have. Anything else is
// taken as Haskell.
static const char *language_by_content(int descriptor)
{
    char text[GUESS_BYTES + 1] = "";
    if (pread(descriptor, text, GUESS_BYTES, 0) < 0)
        return NULL;
    if (has_line("^(\xef\xbb\xbf)?\\s*REC-SPEC\\b", text))
        return "rec";
    if (has_line("\\A#!.*swipl|^(\xef\xbb\xbf)?(:- |[a-z]\\w*\\(.*\\)( *:-|\\.\\s*$))", text))
        return "pl";
    if (has_line("\\A#!.*python|^(\xef\xbb\xbf)?((async )?def \\w+\\(.*[(,:]\\s*$|from [\\w.]+ import |"
                 "import (?!qualified)[a-z_]|print\\(|@\\w|(class|for|if|while|with) .*:\\s*$)",
                 text))
        return "py";
    return "hs";
}

static bool fail_to_read(const char *path, GError **error)
{
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "cannot read %s: %s", path, g_strerror(errno));
    return false;
}

// Copies the file into memory and returns the copy's descriptor, or -1 with errno set. Of a source that is too long,
// enough is copied that the copy is refused too.
static int copy_of(int descriptor)
{
    int copy = fcntl(descriptor, F_GETFD) < 0 ? -1 : memfd_create("program", 0);
    char block[1 << 16];
    ssize_t count = copy < 0 ? -1 : 1;
    for (size_t total = 0; count > 0 && total <= SOURCE_MAX_BYTES; total += count) {
        count = read(descriptor, block, sizeof block);
        if (count > 0 && write(copy, block, count) != count)
            count = -1;
    }
    return count < 0 || lseek(copy, 0, SEEK_SET) < 0 ? -1 : copy;
}

static bool keep_standard_input(GError **error)
{
    int copy = copy_of(STDIN_FILENO);
    if (copy < 0 || dup2(copy, STDIN_FILENO) < 0)
        return fail_to_read("standard input", error);
    close(copy);
    return true;
}

// A pipe can be read only once, so its path becomes that of a copy.
static bool keep_file(char **path, GError **error)
{
    struct stat file;
    if (stat(*path, &file) != 0 || access(*path, R_OK) != 0)
        return fail_to_read(*path, error);
    if (S_ISREG(file.st_mode))
        return true;
    int descriptor = open(*path, O_RDONLY);
    int copy = descriptor < 0 ? -1 : copy_of(descriptor);
    if (copy < 0)
        return fail_to_read(*path, error);
    close(descriptor);
    g_free(*path);
    *path = g_strdup_printf("/dev/fd/%d", copy);
    return true;
}

static const char *language_of_file(const char *path, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    int descriptor = strchr(name, '.') ? -1 : open(path, O_RDONLY);
    const char *language = descriptor < 0 ? NULL : language_by_content(descriptor);
    if (descriptor >= 0)
        close(descriptor);
    if (!language)
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE,
                    "cannot tell the language of %s: name it .hs, .rec, .pl or .py, or give --language", path);
    return language;
}

static bool settle_language(Options *options, GError **error)
{
    char **path = &options->operands[0];
    if (options->is_module && !options->language)
        options->language = g_strdup("py");
    if (options->is_module)
        return true;
    if (g_strcmp0(*path, "/dev/stdin") == 0)
        g_strlcpy(*path, "-", sizeof "-");
    bool from_stdin = g_strcmp0(*path, "-") == 0;
    const char *language = *path ? language_by_extension(*path) : "hs";
    if (*path && !(from_stdin ? keep_standard_input(error) : keep_file(path, error)))
        return false;
    if (options->language)
        return true;
    if (!language)
        language = from_stdin ? language_by_content(STDIN_FILENO) : language_of_file(*path, error);
    options->language = g_strdup(language);
    return language;
}

static bool check_python_options(const Options *options, GError **error)
{
    const char *path = options->operands[0] ? options->operands[0] : "the program";
    for (const Option *option = option_table; option->name; option++) {
        if (option->group == OPTIONS_PYTHON && strcmp(option->name, "pure") != 0 &&
            options_given(options, option->name)) {
            g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--%s is for Python, which %s is not", option->name, path);
            return false;
        }
    }
    if (!options->arguments[0] || g_strcmp0(options->language, "hs") == 0)
        return true;
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "arguments after -- are for Haskell and Python, which %s is not",
                path);
    return false;
}

bool input_identify(Options *options, GError **error)
{
    if (!settle_language(options, error))
        return false;
    if (!options->operands[0] && input_is_python(options)) {
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "--language py needs a FILE");
        return false;
    }
    return input_is_python(options) || check_python_options(options, error);
}

bool input_is_python(const Options *options)
{
    return strcmp(options->language, "py") == 0;
}

bool input_refuse_python(const Options *options, const char *what, GError **error)
{
    if (input_is_python(options))
        g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "%s needs a .hs or .rec program, not a Python one", what);
    return !input_is_python(options);
}

static Source *read_program(const char *path, GError **error)
{
    if (!path)
        return source_new("<input>", "", 0, error);
    if (strcmp(path, "-") == 0)
        rewind(stdin);
    return source_read(path, error);
}

// Returns the definitions as they must be written at the end of `file`. In a literate file they are marked as code, in
// the file's own style.
static char *as_code(const Source *file, const char *definitions)
{
    const char *extension = strrchr(file->name, '.');
    if (!extension || g_ascii_strcasecmp(extension, ".lhs") != 0)
        return g_strdup(definitions);
    if (strstr(file->text, "\\begin{code}"))
        return g_strdup_printf("\n\\begin{code}%s\n\\end{code}\n", definitions);
    g_autoptr(GRegex) marked = g_regex_new("^>[ \t]*(?=\\S)(?!module\\b|--|\\{-)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *shortest = NULL;
    for (g_regex_match(marked, file->text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *mark = g_match_info_fetch(match, 0);
        if (!shortest || strlen(mark) < strlen(shortest)) {
            g_free(shortest);
            shortest = g_steal_pointer(&mark);
        }
    }
    g_autofree char *line_start = g_strconcat("\n", shortest ? shortest : "> ", NULL);
    GString *text = g_string_new(definitions);
    g_string_replace(text, "\n", line_start, 0);
    return g_string_free(g_string_prepend_c(text, '\n'), false);
}

Source *input_read(const Options *options, GError **error)
{
    Source *source = read_program(options->operands[0], error);
    if (source && options->appendix) {
        g_autoptr(Source) file = source;
        g_autofree char *code = as_code(file, options->appendix);
        g_autofree char *text = g_strconcat(file->text, code, NULL);
        source = source_new(file->name, text, strlen(text), error);
    }
    return source;
}

Module *input_load(const Options *options, GError **error)
{
    g_autofree char *extension = g_strconcat(".", options->language, NULL);
    Source *source = input_read(options, error);
    const Language *language = language_of_path(extension);
    if (source && language == &haskell_language)
        return haskell_load_with(source, &(HaskellSettings){.is_untyped = options->untyped}, error);
    return source ? language->load(source, error) : NULL;
}

GPtrArray *input_functions(Program *program, const char *name, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    Spelling spelling = {.wanted = name};
    for (unsigned i = 0; i < program->functions->len; i++) {
        Function *function = program->functions->pdata[i];
        if (function->origin != ORIGIN_PROGRAM || !function->body)
            continue;
        lower_lifted(program, function);
        if (!name || function_belongs_to(function, name))
            g_ptr_array_add(chosen, function);
        else
            spelling_offer(&spelling, function->name);
    }
    if (chosen->len > 0 || !name)
        return g_steal_pointer(&chosen);
    g_autofree char *hint = spelling_hint(&spelling);
    g_set_error(error, ATONCE_ERROR, ERROR_USAGE, "the program defines no function '%s'%s", name, hint);
    return NULL;
}

bool input_check_function(Program *program, const char *name, GError **error)
{
    g_autoptr(GPtrArray) functions = name ? input_functions(program, name, error) : NULL;
    return !name || functions;
}
