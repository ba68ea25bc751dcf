#include "frontends/haskell/target/script.h"

#include <string.h>

#include "core/spelling.h"
#include "frontends/haskell/haskell.h"
#include "frontends/haskell/syntax/token.h"
#include "frontends/haskell/target/laws.h"
#include "rules/variables.h"
#include "strategies/transform/unfold/derivation.h"

#define BLANKS " \t\n"

enum { MOST_STEPS = 10 * 1000 };

typedef struct {
    Module *module;
    const HsOutline *outline;
    const Source *script;
    HsVocabulary *vocabulary;
    Unfolding *derivation;
    const Function *selected; // the current function, if it is the source's
    char *step;               // its text
    uint32_t line;
    const char *at;    // in `step`: what is still to be read
    const char *blame; // in `step`: where an error is reported
    GError *error;     // without its place
} Reader;

static bool fail(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

static bool fail(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reader->error = g_error_new_valist(ATONCE_ERROR, ERROR_SOURCE, format, arguments);
    va_end(arguments);
    return false;
}

static void skip_blanks(Reader *reader)
{
    while (g_str_has_prefix(reader->at += strspn(reader->at, BLANKS), "--"))
        reader->at = strchrnul(reader->at, '\n');
    reader->blame = reader->at;
}

// The next word, which ends at any of `stops`, without the brackets of an operator. It is empty at the end.
static char *read_word(Reader *reader, const char *stops)
{
    skip_blanks(reader);
    const char *start = reader->at;
    size_t length = strcspn(start, stops);
    reader->at += length;
    bool bracketed = length > 2 && *start == '(' && start[length - 1] == ')';
    return g_strndup(start + bracketed, length - (bracketed ? 2 : 0));
}

// Reads `keyword NUMBER` if that stands here.
static bool read_option(Reader *reader, const char *keyword, uint64_t *number)
{
    const char *start = reader->at;
    g_autofree char *word = read_word(reader, BLANKS);
    if (strcmp(word, keyword) != 0) {
        reader->at = start;
        return true;
    }
    g_autofree char *digits = read_word(reader, BLANKS);
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 1, G_MAXUINT32, &value, NULL))
        return fail(reader, "'%s' takes a number from 1 on", keyword);
    *number = value;
    return true;
}

static bool read_keyword(Reader *reader, const char *keyword, const char *stops)
{
    const char *start = reader->at;
    g_autofree char *word = read_word(reader, stops);
    if (strcmp(word, keyword) != 0)
        reader->at = start;
    return reader->at != start;
}

// Reads the options that say where a step acts, in either order.
static bool read_place(Reader *reader, uint64_t *position, uint64_t *rule)
{
    return read_option(reader, "at", position) && read_option(reader, "in", rule) &&
           (*position > 0 || read_option(reader, "at", position));
}

static bool read_end(Reader *reader, const char *form)
{
    skip_blanks(reader);
    if (*reader->at != '\0')
        return fail(reader, "this does not belong here; the step is written '%s'", form);
    reader->blame = reader->step;
    return true;
}

static Function *read_function(Reader *reader, const char *form)
{
    g_autofree char *name = read_word(reader, BLANKS);
    if (*name == '\0')
        fail(reader, "a function's name is missing; the step is written '%s'", form);
    return *name == '\0' ? NULL : derivation_find(reader->derivation, name, &reader->error);
}

// Moves the blame to the place that the front end's message starts with, and keeps the rest of its first line.
// The front end has seen `added_lines` lines and `added` characters before the text at `start`.
static void take_error(Reader *reader, const GError *error, const char *start, size_t added_lines, size_t added)
{
    char *rest = NULL;
    guint64 line = g_ascii_strtoull(error->message + (*error->message == ':'), &rest, 10);
    guint64 column = *rest == ':' ? g_ascii_strtoull(rest + 1, &rest, 10) : 0;
    line -= MIN(line, added_lines);
    column -= line == 1 ? MIN(column, added) : 0;
    for (; line > 1 && strchr(start, '\n'); line--)
        start = strchr(start, '\n') + 1;
    for (; column > 1 && *start != '\0' && *start != '\n'; column--)
        start = g_utf8_next_char(start);
    reader->blame = start;
    rest += strspn(rest, ": ");
    fail(reader, "%.*s", (int)strcspn(rest, "\n"), rest);
}

// Translates `before`, the text from `start` to `end`, and `after`. Unknown names are what the script has defined.
static Expr *translate(Reader *reader, const char *before, const char *start, const char *end, const char *after)
{
    g_autofree char *text = g_strdup_printf("%s%.*s%s", before, (int)(end - start), start, after);
    g_autoptr(GError) error = NULL;
    Source *source = source_new("", text, strlen(text), &error);
    const Function *function = source ? haskell_language.expression(reader->module, source, true, &error) : NULL;
    if (!function) {
        take_error(reader, error, start, 0, (size_t)g_utf8_strlen(before, -1));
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

static bool is_variable_name(const char *word)
{
    static const char *const reserved[] = {
#define X(name, text) text,
        HS_RESERVED(X)
#undef X
            NULL};
    return g_regex_match_simple("^[\\p{Ll}_][\\p{L}\\p{Nd}_']*$", word, 0, 0) && !g_strv_contains(reserved, word);
}

static bool define(Reader *reader)
{
    g_autofree char *name = read_word(reader, BLANKS "=");
    if (!is_variable_name(name))
        return fail(reader, "a new function's name must stand here; the step is written 'define g x = f (f x)'");
    g_autoptr(GPtrArray) names = haskell_language.names(reader->module);
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        return fail(reader, "there is a function '%s' already; give the new one another name", name);
    const char *place = reader->blame;
    g_autoptr(GString) lambda = g_string_new("\\");
    for (skip_blanks(reader); *reader->at != '=' || lambda->len == 1; skip_blanks(reader)) {
        g_autofree char *parameter = read_word(reader, BLANKS "=");
        if (!is_variable_name(parameter))
            return fail(reader,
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
        return fail(reader, "this is not the definition of a function");
    return derivation_define(reader->derivation, name, expr->count, expr->lambda.parameters, expr->lambda.body,
                             &reader->error);
}

static bool select_function(Reader *reader)
{
    Function *function = read_function(reader, "select NAME");
    if (function && !function->parent && hs_outline_find(reader->outline, PART_PATTERN, function->name))
        return fail(reader, "'%s' is bound by a pattern, and has no rules of its own", function->name);
    if (function && function->parent)
        return fail(reader, "'%s' is local; select the function that it is in, or define one that calls it",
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

static Pattern *read_pattern(Reader *reader, const char *last)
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
    fail(reader,
         "a pattern here has a constructor or a small literal at its top; a rule for all other values is kept anyway");
    return NULL;
}

// Where a regular expression first matches in `text`, or the end of that.
static const char *find_text(const char *text, const char *expression)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = (int)strlen(text);
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return text + start;
}

static bool instantiate(Reader *reader)
{
    uint64_t rule = EVERY_RULE;
    if (!read_option(reader, "in", &rule))
        return false;
    g_autofree char *variable = read_word(reader, BLANKS "=");
    skip_blanks(reader);
    if (!is_variable_name(variable) || *reader->at != '=')
        return fail(reader, "the step is written 'instantiate xs = [] | x : rest', or 'instantiate in 2 xs = ...'");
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
    return derivation_instantiate(reader->derivation, variable, patterns, rule, *last != '\0', &reader->error);
}

static bool unfold(Reader *reader)
{
    static const char form[] = "unfold NAME [at CALL] [in RULE]";
    uint64_t call = 0;
    uint64_t rule = EVERY_RULE;
    Function *function = read_function(reader, form);
    return function && read_place(reader, &call, &rule) && read_end(reader, form) &&
           derivation_unfold(reader->derivation, function, call, rule, &reader->error);
}

static bool fold(Reader *reader)
{
    static const char form[] = "fold NAME [using unit] [in RULE]";
    uint64_t rule = EVERY_RULE;
    Function *function = read_function(reader, form);
    if (!function || !read_option(reader, "in", &rule))
        return false;
    bool adds_unit = read_keyword(reader, "using", BLANKS);
    if (adds_unit && !read_keyword(reader, "unit", BLANKS))
        return fail(reader, "only 'unit' can stand here; apply any other law with 'use' before the fold");
    return (rule != EVERY_RULE || read_option(reader, "in", &rule)) && read_end(reader, form) &&
           derivation_fold(reader->derivation, function, rule, adds_unit, &reader->error);
}

static Law *find_law(const Reader *reader, const char *name, Spelling *spelling)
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

static bool read_law_variables(Reader *reader, GString *variables)
{
    if (!read_keyword(reader, "forall", BLANKS))
        return true;
    for (skip_blanks(reader); *reader->at != '.' || variables->len == 0; skip_blanks(reader)) {
        g_autofree char *variable = read_word(reader, BLANKS ".");
        if (!is_variable_name(variable))
            return fail(reader, "'forall' is followed by one or more variables and then '.'");
        g_string_append_printf(variables, " %s", variable);
    }
    reader->at++;
    return true;
}

static bool state_law(Reader *reader)
{
    static const char form[] = "the step is written 'law twice: rev (rev xs) = xs'";
    Arena *arena = reader->module->program->arena;
    g_autofree char *name = read_word(reader, BLANKS ":");
    if (!is_variable_name(name))
        return fail(reader, "a name for the law must stand here; %s", form);
    if (find_law(reader, name, NULL) || g_strv_contains(law_names, name))
        return fail(reader, "there is a law '%s' already; give the new one another name", name);
    Law *law = ARENA_NEW(arena, Law, 1);
    *law = (Law){arena_string(arena, name), .line = reader->line,
                 .is_for_total = read_keyword(reader, "total", BLANKS ":")};
    skip_blanks(reader);
    if (*reader->at != ':')
        return fail(reader, "a ':' must follow the law's name; %s", form);
    reader->at++;
    g_autoptr(GString) variables = g_string_new(NULL);
    if (!read_law_variables(reader, variables))
        return false;
    skip_blanks(reader);
    const char *start = reader->at;
    const char *sign = find_equals_sign(start);
    if (*sign == '\0')
        return fail(reader, "a law has two sides with '=' between them; %s", form);
    if (!haskell_is_typed(reader->module))
        return fail(reader, "a law is tested on values of its types, and this program runs without types");

    // A comma in the place of the sign leaves each side at its columns.
    g_autofree char *sides = g_strdup_printf("[%.*s,%s\n ]", (int)(sign - start), start, sign + 1);
    g_autoptr(GError) error = NULL;
    law->cases = hs_law_cases(reader->module, reader->vocabulary, law->name, variables->str, sides, &error);
    for (LawCase *each = law->cases; each; each = each->next)
        each->text = on_one_line(arena, start);
    if (!law->cases && *error->message == ':')
        take_error(reader, error, start, 1, strlen("["));
    else if (!law->cases)
        reader->error = g_steal_pointer(&error);
    return law->cases && derivation_state(reader->derivation, law, &reader->error);
}

static Law *read_built_in(Reader *reader, LawKind kind)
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
        fail(reader, "'%s' is built in for %s, as in 'use %s *'; state any other law with 'law'", law_names[kind],
             kind == LAW_DISTRIBUTION    ? "'*' over '+'"
             : kind == LAW_COMMUTATIVITY ? "'+' and '*'"
                                         : "'++', '+' and '*'",
             law_names[kind]);
    return law;
}

static Law *read_law(Reader *reader)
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
        fail(reader,
             "'%s' is neither a law stated above nor a built-in one (associativity, commutativity, unit, "
             "distribution)%s",
             name, hint);
    return law;
}

static bool use(Reader *reader)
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
        return fail(reader, "'%s' holds for Int and Integer, and without types any number may be a Double", law->name);
    if (law->cases->type && reader->selected && !hs_vocabulary_defined_name(reader->vocabulary, reader->selected))
        return fail(reader,
                    "'%s' depends on the type, and nothing says at which '%s' is used; give that a plain signature",
                    law->name, reader->selected->name);
    return derivation_use(reader->derivation, law, direction, instance, rule, &reader->error);
}

static bool run_step(Reader *reader)
{
    static const struct {
        const char *name;
        bool (*run)(Reader *reader);
    } steps[] = {{"define", define},
                 {"select", select_function},
                 {"instantiate", instantiate},
                 {"unfold", unfold},
                 {"fold", fold},
                 {"law", state_law},
                 {"use", use}};
    g_autofree char *word = read_word(reader, BLANKS);
    Spelling spelling = {.wanted = word};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        if (strcmp(word, steps[i].name) == 0)
            return steps[i].run(reader) && derivation_check_ending(reader->derivation, &reader->error);
        spelling_offer(&spelling, steps[i].name);
    }
    g_autofree char *hint = spelling_hint(&spelling);
    return fail(reader, "'%s' is not a step (define, select, instantiate, unfold, fold, law, use)%s", word, hint);
}

static void report(const Reader *reader, GError **error)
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

static void log_step(const Reader *reader, GString *log)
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
                           haskell_is_typed(module)};
    g_autoptr(Unfolding) derivation = derivation_new(module->program, hs_vocabulary_naming(vocabulary), library);
    Reader reader = {.module = module,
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
        if (!is_blank &&
            !(++steps > MOST_STEPS ? fail(&reader, "a script has at most %d steps", MOST_STEPS) : run_step(&reader))) {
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
