#include "frontends/haskell/target/script.h"

#include <string.h>

#include "core/spelling.h"
#include "frontends/haskell/haskell.h"
#include "frontends/haskell/target/reader.h"
#include "rules/variables.h"

enum { MOST_STEPS = 10 * 1000 };

static Function *read_function(ScriptReader *reader, const char *form)
{
    g_autofree char *name = read_word(reader, BLANKS);
    if (*name == '\0')
        script_fail(reader, "a function's name is missing; the step is written '%s'", form);
    return *name == '\0' ? NULL : derivation_find(reader->derivation, name, &reader->error);
}

// Translates `before`, the text from `start` to `end`, and `after`. Unknown names are what the script has defined.
static Expr *translate(ScriptReader *reader, const char *before, const char *start, const char *end, const char *after)
{
    g_autofree char *text = g_strdup_printf("%s%.*s%s", before, (int)(end - start), start, after);
    g_autoptr(GError) error = NULL;
    Source *source = source_new("", text, strlen(text), &error);
    const Function *function = source ? haskell_language.expression(reader->module, source, true, &error) : NULL;
    if (!function) {
        blame_source(reader, error, start, 0, (size_t)g_utf8_strlen(before, -1));
        return NULL;
    }
    Program *program = reader->module->program;
    Expr *body = function->body;
    reader->blame = start + strspn(start, BLANKS);
    for (uint32_t i = 0; i < function->arity; i++) {
        Function *defined = derivation_find(reader->derivation, function->parameters[i]->name, &reader->error);
        if (!defined)
            return NULL;
        body = expr_substitute(program, body, function->parameters[i], expr_function(program, defined));
    }
    return body;
}

static bool define(ScriptReader *reader)
{
    g_autofree char *name = read_word(reader, BLANKS "=");
    if (!is_variable_name(name))
        return script_fail(reader, "a new function's name must stand here; the step is written 'define g x = f (f x)'");
    g_autoptr(GPtrArray) names = haskell_language.names(reader->module);
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        return script_fail(reader, "there is a function '%s' already; give the new one another name", name);
    const char *place = reader->blame;
    g_autoptr(GString) lambda = g_string_new("\\");
    for (skip_blanks(reader); *reader->at != '=' || lambda->len == 1; skip_blanks(reader)) {
        g_autofree char *parameter = read_word(reader, BLANKS "=");
        if (!is_variable_name(parameter))
            return script_fail(reader,
                               "a definition has one or more variables and then '='; patterns come from 'instantiate'");
        g_string_append_printf(lambda, " %s", parameter);
    }
    const Expr *expr =
        translate(reader, g_string_append(lambda, " ->  ")->str, reader->at + 1, strchr(reader->at, '\0'), "");
    if (!expr)
        return false;
    reader->blame = place;
    reader->selected = NULL;
    if (expr->kind != EXPR_LAMBDA)
        return script_fail(reader, "this is not the definition of a function");
    return derivation_define(reader->derivation, name, expr->count, expr->lambda.parameters, expr->lambda.body,
                             &reader->error);
}

static bool select_function(ScriptReader *reader)
{
    Function *function = read_function(reader, "select NAME");
    if (function && !function->parent && hs_outline_find(reader->outline, PART_PATTERN, function->name))
        return script_fail(reader, "'%s' is bound by a pattern, and has no rules of its own", function->name);
    if (function && function->parent)
        return script_fail(reader, "'%s' is local; select the function that it is in, or define one that calls it",
                           function->name);
    reader->selected = function && function->span.source ? function : NULL;
    return function && read_end(reader, "select NAME") &&
           derivation_select(reader->derivation, function, &reader->error);
}

// Where the pattern that starts at `at` ends: at a bar that is not in quotes or in a comment.
static const char *end_of_pattern(const char *at)
{
    for (bool in_string = false; *at != '\0' && (*at != '|' || in_string); at++) {
        if (*at == '\\' && at[1] != '\0')
            at++;
        else if (*at == '"')
            in_string = !in_string;
        else if (!in_string && *at == '\'' && at[1] != '\0' && at[2] == '\'')
            at += 2;
        else if (!in_string && g_str_has_prefix(at, "--"))
            at = strchrnul(at, '\n') - 1;
    }
    return at;
}

static bool is_testable(const Pattern *pattern)
{
    for (uint32_t i = 0; pattern->kind == PATTERN_CONSTRUCTOR && i < pattern->symbol->arity; i++) {
        if (!is_testable(pattern->fields[i]))
            return false;
    }
    return pattern->kind != PATTERN_CONSTANT || !value_is_node(pattern->constant);
}

static Pattern *read_pattern(ScriptReader *reader, const char *last)
{
    const char *end = MIN(end_of_pattern(reader->at), last);
    const Expr *lambda = translate(reader, "\\(", reader->at, end, "\n  ) -> ()");
    reader->at = end;
    if (!lambda)
        return NULL;
    const Expr *match = lambda->kind == EXPR_LAMBDA ? lambda->lambda.body : lambda;
    Pattern *pattern = match->kind == EXPR_MATCH && match->count == 1 ? match->match.clauses->patterns[0] : NULL;
    if (pattern && pattern->kind != PATTERN_ANY && is_testable(pattern))
        return pattern;
    script_fail(
        reader,
        "a pattern here has a constructor or a small literal at its top; a rule for all other values is kept anyway");
    return NULL;
}

static bool instantiate(ScriptReader *reader)
{
    uint64_t rule = EVERY_RULE;
    if (!read_option(reader, "in", &rule))
        return false;
    g_autofree char *variable = read_word(reader, BLANKS "=");
    skip_blanks(reader);
    if (!is_variable_name(variable) || *reader->at != '=')
        return script_fail(reader,
                           "the step is written 'instantiate xs = [] | x : rest', or 'instantiate in 2 xs = ...'");
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    const char *last = find_text(reader->at, "\\susing\\s+commutativity\\s*(--.*\\s*)*$");
    while (reader->at < last) {
        reader->at++;
        Pattern *pattern = read_pattern(reader, last);
        if (!pattern)
            return false;
        g_ptr_array_add(patterns, pattern);
    }
    reader->blame = reader->step;
    return (*last == '\0' || derivation_commute(reader->derivation, &reader->error)) &&
           derivation_instantiate(reader->derivation, variable, patterns, rule, &reader->error);
}

static bool unfold(ScriptReader *reader)
{
    static const char form[] = "unfold NAME [at CALL] [in RULE] [using commutativity]";
    uint64_t call = 0;
    uint64_t rule = EVERY_RULE;
    Function *function = read_function(reader, form);
    if (!function || !read_place(reader, &call, &rule))
        return false;
    bool commutes = read_keyword(reader, "using", BLANKS);
    if (commutes && !read_keyword(reader, "commutativity", BLANKS))
        return script_fail(reader, "only 'commutativity' can stand here; apply any other law with 'use'");
    return read_end(reader, form) && (!commutes || derivation_commute(reader->derivation, &reader->error)) &&
           derivation_unfold(reader->derivation, function, call, rule, &reader->error);
}

static bool fold(ScriptReader *reader)
{
    static const char form[] = "fold NAME [using unit] [in RULE]";
    uint64_t rule = EVERY_RULE;
    Function *function = read_function(reader, form);
    if (!function || !read_option(reader, "in", &rule))
        return false;
    bool adds_unit = read_keyword(reader, "using", BLANKS);
    if (adds_unit && !read_keyword(reader, "unit", BLANKS))
        return script_fail(reader, "only 'unit' can stand here; apply any other law with 'use' before the fold");
    return (rule != EVERY_RULE || read_option(reader, "in", &rule)) && read_end(reader, form) &&
           derivation_fold(reader->derivation, function, rule, adds_unit, &reader->error);
}

static bool run_step(ScriptReader *reader)
{
    static const struct {
        const char *name;
        bool (*run)(ScriptReader *reader);
    } steps[] = {{"define", define},
                 {"select", select_function},
                 {"instantiate", instantiate},
                 {"unfold", unfold},
                 {"fold", fold},
                 {"law", state_law},
                 {"use", use_law}};
    g_autofree char *word = read_word(reader, BLANKS);
    Spelling spelling = {.wanted = word};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        if (strcmp(word, steps[i].name) == 0)
            return steps[i].run(reader) && derivation_check_ending(reader->derivation, &reader->error);
        spelling_offer(&spelling, steps[i].name);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    return script_fail(reader, "'%s' is not a step (define, select, instantiate, unfold, fold, law, use)%s", word,
                       hint);
}

static void report(const ScriptReader *reader, GError **error)
{
    Span at = {reader->script, reader->line, 1};
    for (const char *letter = reader->step; letter < reader->blame; letter = g_utf8_next_char(letter)) {
        at.line += *letter == '\n';
        at.column = *letter == '\n' ? 1 : at.column + 1;
    }
    g_autoptr(GError) placed = NULL;
    span_error(&placed, ERROR_SOURCE, at, "%s", reader->error->message);
    g_autofree char *rules = g_strchomp(derivation_rules(reader->derivation));
    g_set_error(error, ATONCE_ERROR, ERROR_SOURCE, "%s%s%s", placed->message, *rules ? "\nThe current rules:\n" : "",
                rules);
}

// The length of the step that starts at `text`, with the indented lines that follow.
static size_t step_length(const char *text)
{
    const char *end = strchrnul(text, '\n');
    while (*end != '\0' && (end[1] == ' ' || end[1] == '\t'))
        end = strchrnul(end + 1, '\n');
    return (size_t)(end - text);
}

static void log_step(const ScriptReader *reader, GString *log)
{
    g_autofree char *rules = derivation_rules(reader->derivation);
    g_string_append_printf(log, "%s\n%s", reader->step, rules);
}

bool hs_script_has_laws(const Source *script)
{
    return g_regex_match_simple("^[ \\t]*(law|use)\\s+[^\\s=]|--.*(*SKIP)(*FAIL)|\\susing\\s+(unit|commutativity)\\b",
                                script->text, G_REGEX_MULTILINE, 0);
}

Target *hs_run_script(Module *module, const HsOutline *outline, const Source *script, GString *log, GError **error)
{
    g_autoptr(HsVocabulary) vocabulary = hs_vocabulary_new(module, outline);
    HsReading *reading = haskell_reading(module);
    ListLibrary library = {hs_translate_value(reading->translator, hs_base_value(reading->world, "++")),
                           haskell_is_typed(module),
                           g_regex_match_simple("^\\s*unfold\\s+toList\\b", script->text, G_REGEX_MULTILINE, 0)};
    g_autoptr(Unfolding) derivation = derivation_new(module->program, hs_vocabulary_naming(vocabulary), library);
    ScriptReader reader = {.module = module,
                           .outline = outline,
                           .script = script,
                           .vocabulary = vocabulary,
                           .derivation = derivation,
                           .line = 1};
    unsigned steps = 0;
    for (const char *text = script->text; *text != '\0';) {
        const char *first = text + strspn(text, " \t");
        bool is_blank = *first == '\n' || *first == '\0' || g_str_has_prefix(first, "--");
        size_t length = is_blank ? strcspn(text, "\n") : step_length(text);
        g_autofree char *step = reader.step = g_strndup(text, length);
        reader.at = reader.blame = step;
        if (!is_blank && !(++steps > MOST_STEPS ? script_fail(&reader, "a script has at most %d steps", MOST_STEPS)
                                                : run_step(&reader))) {
            report(&reader, error);
            g_error_free(reader.error);
            return NULL;
        }
        if (!is_blank && log)
            log_step(&reader, log);
        for (const char *end = text + length + (text[length] == '\n'); text < end; text++)
            reader.line += *text == '\n';
    }
    return derivation_target(derivation);
}
