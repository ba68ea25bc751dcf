// The steps of a script that state a law and that use one.
#include <string.h>

#include "core/spelling.h"
#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/laws.h"
#include "frontends/haskell/target/reader.h"

static Law *find_law(const ScriptReader *reader, const char *name, Spelling *spelling)
{
    const GPtrArray *laws = derivation_laws(reader->derivation);
    for (guint i = 0; i < laws->len; i++) {
        Law *law = laws->pdata[i];
        if (strcmp(law->name, name) == 0)
            return law;
        if (spelling)
            spelling_offer(spelling, law->name);
    }
    return NULL;
}

// The `=` between a law's sides is the first that is outside brackets, quotes, comments and longer operators, and that
// belongs to no `let`.
static const char *find_equals_sign(const char *text)
{
    return find_text(
        text, "(?x) (?<skipped> \\(( [^()\"'] | (?&quoted) | ' | (?&skipped) )*+ \\) | \\blet\\b (?s:.)*? \\bin\\b"
              " | (?<quoted> \" (\\\\. | [^\"\\\\])*+ \" | (?<![\\w']) ' (\\\\. | [^'\\\\])++ ' ) | --.* )"
              " (*SKIP)(*FAIL) | (?<![-!\\#$%&*+./<=>?@\\\\^|~:]) = (?![!\\#$%&*+./<=>?@^|~:])");
}

// The text on one line, without its comments.
static const char *on_one_line(Arena *arena, const char *text)
{
    g_autoptr(GRegex) gaps = g_regex_new("\"(\\\\.|[^\"\\\\])*+\"(*SKIP)(*FAIL)|(\\s|--(?=[\\s\\w]|$).*)+", 0, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(gaps, text, -1, 0, " ", 0, NULL);
    return arena_string(arena, line ? g_strstrip(line) : "");
}

static bool read_law_variables(ScriptReader *reader, GString *variables)
{
    if (!read_keyword(reader, "forall", BLANKS))
        return true;
    for (skip_blanks(reader); *reader->at != '.' || variables->len == 0; skip_blanks(reader)) {
        g_autofree char *variable = read_word(reader, BLANKS ".");
        if (!is_variable_name(variable))
            return script_fail(reader, "'forall' is followed by one or more variables and then '.'");
        g_string_append_printf(variables, " %s", variable);
    }
    reader->at++;
    return true;
}

static bool check_side(ScriptReader *reader, const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, (gsize)(end - start));
    g_autoptr(GError) error = NULL;
    if (!hs_check_side(reader->module, text, &error))
        blame_source(reader, error, start, 0, 0);
    return !error;
}

// Adds to a law's refusal that one of its variables has the name of a function of the script, if that is so.
static void explain_variables(ScriptReader *reader, const LawCase *refused)
{
    for (uint32_t i = 0; i < refused->count; i++) {
        const Function *function = derivation_find(reader->derivation, refused->variables[i]->name, NULL);
        if (!function || function->origin != ORIGIN_PROGRAM || function->span.source)
            continue;
        g_autoptr(GError) cause = g_steal_pointer(&reader->error);
        script_fail(reader, "%s. A law is about the source's functions, so '%s' is a variable here", cause->message,
                    function->name);
    }
}

bool state_law(ScriptReader *reader)
{
    static const char form[] = "the step is written 'law twice: rev (rev xs) = xs'";
    Arena *arena = reader->module->program->arena;
    g_autofree char *name = read_word(reader, BLANKS ":");
    if (!is_variable_name(name))
        return script_fail(reader, "a name for the law must stand here; %s", form);
    if (find_law(reader, name, NULL) || g_strv_contains(law_names, name))
        return script_fail(reader, "there is a law '%s' already; give the new one another name", name);
    Law *law = ARENA_NEW(arena, Law, 1);
    *law = (Law){arena_string(arena, name), .line = reader->line,
                 .is_for_total = read_keyword(reader, "total", BLANKS ":")};
    skip_blanks(reader);
    if (*reader->at != ':')
        return script_fail(reader, "a ':' must follow the law's name; %s", form);
    reader->at++;
    g_autoptr(GString) variables = g_string_new(NULL);
    if (!read_law_variables(reader, variables))
        return false;
    skip_blanks(reader);
    const char *start = reader->at;
    const char *sign = find_equals_sign(start);
    if (*sign == '\0')
        return script_fail(reader, "a law has two sides with '=' between them; %s", form);
    if (!haskell_is_typed(reader->module))
        return script_fail(reader, "a law is tested on values of its types, and this program runs without types");
    if (!check_side(reader, start, sign) || !check_side(reader, sign + 1, strchr(sign, '\0')))
        return false;

    // The two sides are read as a list. The comma replaces the `=`, so errors in either side keep their columns.
    g_autofree char *sides = g_strdup_printf("[%.*s,%s\n ]", (int)(sign - start), start, sign + 1);
    g_autoptr(GError) error = NULL;
    law->cases = hs_law_cases(reader->module, reader->vocabulary, law->name, variables->str, sides, &error);
    for (LawCase *each = law->cases; each; each = each->next)
        each->text = on_one_line(arena, start);
    if (!law->cases && *error->message == ':')
        blame_source(reader, error, start, 1, strlen("["));
    else if (!law->cases)
        reader->error = g_steal_pointer(&error);
    else if (!derivation_state(reader->derivation, law, &reader->error))
        explain_variables(reader, law->cases);
    return !reader->error;
}

static Law *read_built_in(ScriptReader *reader, LawKind kind)
{
    const char *start = reader->at;
    read_keyword(reader, "of", BLANKS);
    g_autofree char *operation = read_word(reader, BLANKS);
    if (kind == LAW_DISTRIBUTION && (*operation == '\0' || g_ascii_isalpha(*operation))) {
        reader->at = start;
        return derivation_built_in(reader->derivation, kind, "*");
    }
    Law *law = derivation_built_in(reader->derivation, kind, operation);
    if (!law)
        script_fail(reader, "'%s' is built in for %s, as in 'use %s *'; state any other law with 'law'",
                    law_names[kind],
                    kind == LAW_DISTRIBUTION    ? "'*' over '+'"
                    : kind == LAW_COMMUTATIVITY ? "'+' and '*'"
                                                : "'++', '+' and '*'",
                    law_names[kind]);
    return law;
}

static Law *read_law(ScriptReader *reader)
{
    g_autofree char *name = read_word(reader, BLANKS);
    Spelling spelling = {.wanted = name};
    for (LawKind kind = 0; kind < LAW_KINDS; kind++) {
        if (strcmp(name, law_names[kind]) == 0)
            return read_built_in(reader, kind);
        spelling_offer(&spelling, law_names[kind]);
    }
    Law *law = find_law(reader, name, &spelling);
    g_autofree char *hint = spelling_hint(&spelling);
    if (!law)
        script_fail(reader,
                    "'%s' is neither a law stated above nor a built-in one (associativity, commutativity, unit, "
                    "distribution)%s",
                    name, hint);
    return law;
}

bool use_law(ScriptReader *reader)
{
    uint64_t instance = 0;
    uint64_t rule = EVERY_RULE;
    Law *law = read_law(reader);
    if (!law)
        return false;
    Direction direction = read_keyword(reader, "backwards", BLANKS) ? BACKWARDS : FORWARDS;
    if (!read_place(reader, &instance, &rule) || !read_end(reader, "use LAW [backwards] [at INSTANCE] [in RULE]"))
        return false;
    if (law->cases->type && !haskell_is_typed(reader->module))
        return script_fail(reader, "'%s' holds for Int and Integer, and without types any number may be a Double",
                           law->name);
    if (law->cases->type && reader->selected && !hs_vocabulary_defined_name(reader->vocabulary, reader->selected))
        return script_fail(
            reader, "'%s' depends on the type, and nothing says at which '%s' is used; give that a plain signature",
            law->name, reader->selected->name);
    return derivation_use(reader->derivation, law, direction, instance, rule, &reader->error);
}
