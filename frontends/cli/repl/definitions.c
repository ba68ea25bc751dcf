#include "frontends/cli/repl/definitions.h"

#include <string.h>

#define LITERAL "\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])'"
#define OPERATOR_CHARACTER "[-!#$%&*+./<=>?@\\\\^|~:]"
#define LONE_EQUALS "(?<!" OPERATOR_CHARACTER ")=(?!" OPERATOR_CHARACTER ")"

// The match of `pattern`'s first group, or NULL.
static char *find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

// Each `let` of an expression has its `in`, but in a comprehension or a `do`.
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
    g_autofree char *first = find("(?:" LITERAL ")(*SKIP)(*FAIL)|(\\blet\\b|" LONE_EQUALS ")", line);
    return g_strcmp0(first, "=") == 0 ? line : NULL;
}

// A type, an operator between its operands, or the first word.
static char *name_defined(const char *definition)
{
    return find("^(?|(?:data|newtype|type) +([^ =]+)|[\\w']+ *(?!" LONE_EQUALS "|\\| |::|@)(" OPERATOR_CHARACTER
                "+|`[^`]+`)|([^ =]+))",
                definition);
}

GPtrArray *definitions_with(const GPtrArray *lines, const char *definition)
{
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = name_defined(definition);
    for (unsigned i = 0; i < lines->len; i++) {
        g_autofree char *other = name_defined(lines->pdata[i]);
        if (g_strcmp0(name, other) != 0)
            g_ptr_array_add(kept, g_strdup(lines->pdata[i]));
    }
    g_ptr_array_add(kept, g_strdup(definition));
    return kept;
}

char *definitions_text(const GPtrArray *lines)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < lines->len; i++)
        g_string_append_printf(text, "\n%s", (const char *)lines->pdata[i]);
    return g_string_free(text, FALSE);
}
