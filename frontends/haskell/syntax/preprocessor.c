#include "frontends/haskell/syntax/preprocessor.h"

#include <string.h>

#include "frontends/haskell/syntax/condition.h"

#define BLANKS " \t"

// Bounds the text of all expansions together, since a few macros can stand for exponentially much.
enum { MOST_EXPANDED_BYTES = 8 << 20 };

static const char *const predefined[][2] = {
    {"__GLASGOW_HASKELL__", "900"},
    {"__GLASGOW_HASKELL_PATCHLEVEL1__", "2"},
    {"linux_HOST_OS", "1"},
};

typedef struct {
    const char *body;
    bool is_expanding; // while this is set, the macro's own name is not expanded again
} Macro;

// An `#if` that has not met its `#endif`.
typedef struct {
    Span span;
    bool is_on;      // the present branch is kept
    bool is_settled; // no later branch can be kept
    bool has_else;
} OpenConditional;

typedef struct {
    HsContext *context;
    Arena *arena;
    Span at;
    GHashTable *macros; // by HsName
    GArray *choices;
    size_t expanded;
} Preprocessor;

static const char *end_of_word(const char *at)
{
    while (g_ascii_isalnum(*at) || *at == '_' || (guchar)*at >= 0x80)
        at++;
    return at;
}

// Passes blanks and then a word, which may be empty.
static HsName *read_word(Preprocessor *preprocessor, const char **at)
{
    const char *start = *at + strspn(*at, BLANKS);
    *at = end_of_word(start);
    return hs_intern(preprocessor->context, start, (size_t)(*at - start));
}

static HsName *read_macro_name(Preprocessor *preprocessor, const char **at)
{
    HsName *name = read_word(preprocessor, at);
    if (name->text[0] == '\0' || g_ascii_isdigit(name->text[0]))
        hs_fail(preprocessor->context, preprocessor->at, "the name of a macro is missing on this line");
    return name;
}

static bool read_is_defined(Preprocessor *preprocessor, const char **at)
{
    const HsName *name = read_macro_name(preprocessor, at);
    return g_hash_table_contains(preprocessor->macros, name) || hs_is_version_test(name->text);
}

// name | (name)
static bool read_defined_operand(Preprocessor *preprocessor, const char **at)
{
    *at += strspn(*at, BLANKS);
    bool has_brackets = **at == '(';
    *at += has_brackets;
    bool is_defined = read_is_defined(preprocessor, at);
    *at += strspn(*at, BLANKS);
    if (has_brackets && **at != ')')
        hs_fail(preprocessor->context, preprocessor->at, "a ')' is missing in this condition");
    else
        *at += has_brackets;
    return is_defined;
}

// Passes a string, a character in quotes, or else one byte.
static const char *end_of_other(const char *at)
{
    if (*at == '\'' && at[1] != '\n' && at[1] != '\0') {
        const char *letter = at + 1 + (at[1] == '\\');
        return *letter != '\n' && *letter != '\0' && letter[1] == '\'' ? letter + 2 : at + 1;
    }
    if (*at++ != '"')
        return at;
    while (*at != '"' && *at != '\n' && *at != '\0')
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\') ? 2 : 1;
    return at + (*at == '"');
}

// Appends the line that starts at `at`, with macros replaced.
static void expand(Preprocessor *preprocessor, const char *at, bool is_condition, GString *out)
{
    HsContext *context = preprocessor->context;
    while (*at != '\n' && *at != '\0' && !context->error) {
        const char *start = at;
        const HsName *word = end_of_word(at) > at ? read_word(preprocessor, &at) : NULL;
        Macro *macro = word ? g_hash_table_lookup(preprocessor->macros, word) : NULL;
        if (word && is_condition && strcmp(word->text, "defined") == 0) {
            g_string_append(out, read_defined_operand(preprocessor, &at) ? " 1 " : " 0 ");
        } else if (!macro || macro->is_expanding) {
            at = word ? at : end_of_other(at);
            g_string_append_len(out, start, at - start);
        } else if ((preprocessor->expanded += strlen(macro->body) + 1) > MOST_EXPANDED_BYTES) {
            hs_fail(context, preprocessor->at, "the macros of this file stand for more than %d MB",
                    MOST_EXPANDED_BYTES >> 20);
        } else if (hs_descend(context, preprocessor->at, 1)) {
            macro->is_expanding = true;
            expand(preprocessor, macro->body, is_condition, out);
            macro->is_expanding = false;
            hs_ascend(context, 1);
        }
    }
}

static void define(Preprocessor *preprocessor, HsName *name, const char *body)
{
    Macro *macro = ARENA_NEW(preprocessor->arena, Macro, 1);
    macro->body = g_strstrip(arena_string(preprocessor->arena, body));
    g_hash_table_insert(preprocessor->macros, name, macro);
}

static OpenConditional *innermost(const Preprocessor *preprocessor)
{
    GArray *choices = preprocessor->choices;
    return choices->len > 0 ? &g_array_index(choices, OpenConditional, choices->len - 1) : NULL;
}

static bool is_on(const Preprocessor *preprocessor)
{
    return !innermost(preprocessor) || innermost(preprocessor)->is_on;
}

static bool holds(Preprocessor *preprocessor, const char *keyword, const char *rest)
{
    if (strcmp(keyword, "else") == 0)
        return true;
    if (g_str_has_suffix(keyword, "def"))
        return read_is_defined(preprocessor, &rest) == (strcmp(keyword, "ifdef") == 0);
    g_autoptr(GString) condition = g_string_new(NULL);
    expand(preprocessor, rest, true, condition);
    return hs_condition_holds(preprocessor->context, preprocessor->at, condition->str);
}

// Any of #if, #ifdef, #ifndef, #elif, #else and #endif.
static void obey_conditional(Preprocessor *preprocessor, const char *keyword, const char *rest)
{
    if (g_str_has_prefix(keyword, "if")) {
        OpenConditional opened = {.span = preprocessor->at, .is_settled = !is_on(preprocessor)};
        g_array_append_val(preprocessor->choices, opened);
    }
    OpenConditional *choice = innermost(preprocessor);
    if (!choice) {
        hs_fail(preprocessor->context, preprocessor->at, "this #%s has no #if before it", keyword);
    } else if (strcmp(keyword, "endif") == 0) {
        g_array_set_size(preprocessor->choices, preprocessor->choices->len - 1);
    } else if (choice->has_else) {
        hs_fail(preprocessor->context, preprocessor->at, "this #%s follows an #else", keyword);
    } else {
        choice->is_on = !choice->is_settled && holds(preprocessor, keyword, rest);
        choice->is_settled |= choice->is_on;
        choice->has_else = strcmp(keyword, "else") == 0;
    }
}

static void obey(Preprocessor *preprocessor, const char *rest)
{
    static const char *const conditionals[] = {"if", "ifdef", "ifndef", "elif", "else", "endif", NULL};
    static const char *const ignored[] = {"warning", "pragma", "line", NULL};
    HsContext *context = preprocessor->context;
    const char *keyword = read_word(preprocessor, &rest)->text;
    if (g_strv_contains(conditionals, keyword)) {
        obey_conditional(preprocessor, keyword, rest);
    } else if (!is_on(preprocessor) || g_strv_contains(ignored, keyword)) {
        return;
    } else if (strcmp(keyword, "define") == 0) {
        HsName *name = read_macro_name(preprocessor, &rest);
        if (*rest == '(')
            hs_fail(context, preprocessor->at, "macros with parameters are not supported; write a function");
        define(preprocessor, name, rest);
    } else if (strcmp(keyword, "undef") == 0) {
        g_hash_table_remove(preprocessor->macros, read_macro_name(preprocessor, &rest));
    } else if (strcmp(keyword, "error") == 0) {
        hs_fail(context, preprocessor->at, "the file's conditions lead to this #error");
    } else {
        hs_fail(context, preprocessor->at, "#%s is not supported; there are the conditionals, #define and #undef",
                keyword);
    }
}

// Returns the directive at `*at` as one line, without C comments. Only its line ends go to `out`, so later lines keep
// their numbers.
static char *read_directive(const char **at, GString *out, uint32_t *lines)
{
    GString *directive = g_string_new(NULL);
    const char *text = *at + strlen("#");
    for (bool in_comment = false; *text != '\0' && (*text != '\n' || in_comment);) {
        const char *end = in_comment ? text + 1 : end_of_other(text);
        if (text[0] == (in_comment ? '*' : '/') && text[1] == (in_comment ? '/' : '*')) {
            in_comment = !in_comment;
            end = text + 2;
        } else if (text[0] == '\n' || (text[0] == '\\' && text[1] == '\n')) {
            end = strchr(text, '\n') + 1;
            g_string_append_c(out, '\n');
            ++*lines;
        } else if (!in_comment) {
            g_string_append_len(directive, text, end - text);
        }
        text = end;
    }
    *at = text;
    return g_string_free(directive, false);
}

const char *hs_preprocess(HsContext *context, Arena *arena, const Source *source, const char *text)
{
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(OpenConditional));
    Preprocessor preprocessor = {context, arena, {source, 1, 1}, macros, choices, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(predefined); i++)
        define(&preprocessor, hs_name(context, predefined[i][0]), predefined[i][1]);

    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = text; *at != '\0' && !context->error;) {
        uint32_t lines = 1;
        if (*at == '#' && g_ascii_isalpha(at[1 + strspn(at + 1, BLANKS)])) {
            g_autofree char *directive = read_directive(&at, out, &lines);
            obey(&preprocessor, directive);
        } else if (is_on(&preprocessor)) {
            expand(&preprocessor, at, false, out);
        }
        at += strcspn(at, "\n");
        if (*at == '\n')
            g_string_append_c(out, *at++);
        preprocessor.at.line += lines;
    }
    if (choices->len > 0)
        hs_fail(context, innermost(&preprocessor)->span, "this #if has no #endif");
    return arena_string(arena, out->str);
}
