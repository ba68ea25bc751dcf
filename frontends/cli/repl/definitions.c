#include "frontends/cli/repl/definitions.h"

#include <string.h>

#define LITERAL "\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])'"
#define OPERATOR_CHARACTER "[-!#$%&*+./<=>?@\\\\^|~:]"
#define LONE_EQUALS "(?<!" OPERATOR_CHARACTER ")=(?!" OPERATOR_CHARACTER ")"
#define SKIP_LITERALS "(?:" LITERAL ")(*SKIP)(*FAIL)|"
#define FIXITY "infix[lr]? "

// Matches what can make a left-hand side fail: a literal, a constructor, a list, or a lone : or |.
#define REFUTABLE "(?<![\\w'])['\"0-9A-Z]|\\[|(?<!" OPERATOR_CHARACTER ")[:|](?!" OPERATOR_CHARACTER ")"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

// The match of `pattern`'s first group, or NULL.
static char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// Whether a `let` in the line lacks its `in`. In an expression each has one, except inside a comprehension or a `do`.
static bool has_open_let(const char *line)
{
    g_autoptr(GRegex) regex = g_regex_new(LITERAL "|\\[[^][]*\\]|\\b(let|in)\\b", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int open = 0;
    for (g_regex_match(regex, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        open += (strcmp(word, "let") == 0) - (strcmp(word, "in") == 0);
    }
    return open > 0;
}

const char *definition_in(const char *line)
{
    if (g_str_has_prefix(line, "let "))
        return has_open_let(line) ? line + strlen("let") + strspn(line + strlen("let"), " ") : NULL;
    g_autofree char *first = find(SKIP_LITERALS "(\\blet\\b|" LONE_EQUALS ")", line);
    return g_strcmp0(first, "=") == 0 || matches("^" FIXITY, line) ? line : NULL;
}

bool definition_is_remark(const char *line)
{
    return matches("^--+(?!" OPERATOR_CHARACTER ")|^([^ (]+|\\(" OPERATOR_CHARACTER "+\\)) *::[^;]*->[^;]*$", line);
}

// Returns the name that a declaration defines: a type, an operator between its operands or in brackets, or else the
// first word. A fixity declaration serves as its own name.
static char *name_defined(const char *declaration)
{
    return find("^(?|(?:data|newtype|type) +([^ =]+)|(" FIXITY ".*)|\\((" OPERATOR_CHARACTER "+)\\)|"
                "[\\w']+ *(?!" LONE_EQUALS "|\\| |::|@)(?|(" OPERATOR_CHARACTER "+)|`([^`]+)`)|([^\\s=]+))",
                declaration);
}

bool definitions_have(const GPtrArray *declarations, const char *name)
{
    for (unsigned i = 0; i < declarations->len; i++) {
        g_autofree char *defined = name_defined(declarations->pdata[i]);
        if (g_strcmp0(defined, name) == 0)
            return true;
    }
    return false;
}

GPtrArray *definitions_split(const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\n(?=\\S)(?!--)", text, G_REGEX_RAW, 0);
    GPtrArray *declarations = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++)
        g_ptr_array_add(declarations, g_strdup(*part));
    return declarations;
}

// Whether `next` adds to the function and does not replace `equation`. That is so if `equation` is a single equation
// with a pattern or a guard that can fail, and `next` has another left-hand side.
static bool goes_on(const char *equation, const char *next)
{
    static const char left_side[] = "^((?:" LITERAL "|.)*?) *" LONE_EQUALS;
    g_autofree char *left = find(left_side, equation);
    g_autofree char *next_left = find(left_side, next);
    return left && g_strcmp0(left, next_left) != 0 && matches(REFUTABLE, left) &&
           !matches(SKIP_LITERALS "^(data|newtype|type) |;|\\botherwise\\b", equation);
}

GPtrArray *definitions_with(const GPtrArray *earlier, const GPtrArray *added, bool adjacent)
{
    g_autofree char *last = adjacent ? name_defined(earlier->pdata[earlier->len - 1]) : NULL;
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < earlier->len; i++) {
        const char *declaration = earlier->pdata[i];
        g_autofree char *name = name_defined(declaration);
        if (!definitions_have(added, name) ||
            (last && g_strcmp0(name, last) == 0 && goes_on(declaration, added->pdata[0])))
            g_ptr_array_add(kept, g_strdup(declaration));
    }
    for (unsigned i = 0; i < added->len; i++)
        g_ptr_array_add(kept, g_strdup(added->pdata[i]));
    return kept;
}

char *definitions_text(const GPtrArray *declarations)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < declarations->len; i++)
        g_string_append_printf(text, "\n%s", (const char *)declarations->pdata[i]);
    return g_string_free(text, FALSE);
}
